#pragma once

#include <optional>
#include <span>

#include "conjugacy/inference/statistics.hpp"

// In each verb, `data` is many observations in any form, one observation, or a `Statistics<L>`.

namespace conjugacy {
namespace detail {

template <class T>
inline constexpr bool is_statistics = OwnAccumulator<T>;
template <Likelihood L>
inline constexpr bool is_statistics<Statistics<L>> = true;

template <class Data, class L>
concept Summary = is_statistics<std::remove_cvref_t<Data>> ||
                  std::same_as<std::remove_cvref_t<Data>, AccumulatorOf<L>>;

/// Statistics with no observations, of the size that suits a prior.
template <Likelihood L, class Prior>
AccumulatorOf<L> no_statistics(const Prior& prior) {
  using A = AccumulatorOf<L>;
  constexpr bool sized = requires { prior.dimension(); } && std::constructible_from<A, Index> &&
                         !std::is_aggregate_v<A>;
  if constexpr (sized) {
    return A(prior.dimension());
  } else {
    return A{};
  }
}

/// The statistics of some data, checked against the size of the prior.
template <Likelihood L, class Prior, class Data>
decltype(auto) summarise(const Prior& prior, Data& data) {
  if constexpr (Summary<Data, L>) {
    if constexpr (requires {
                    prior.dimension() == data.dimension();
                    Data::owner;
                  }) {
      require_size({Data::owner, "Statistics"}, data.dimension(), prior.dimension());
    }
    return std::as_const(data);
  } else if constexpr (requires(typename conjugate_traits<L>::template WrongData<Data>* e) { e; }) {
    const typename conjugate_traits<L>::template WrongData<Data> error [[maybe_unused]];
    return no_statistics<L>(prior);
  } else {
    AccumulatorOf<L> accumulator = no_statistics<L>(prior);
    absorb<L>(accumulator, data, false);
    return accumulator;
  }
}

/// The size of a vector, or of the features or the state that an observation speaks of.
template <class X>
Index size_of_observation(const X& x) {
  if constexpr (requires { x.first; }) {
    return size_of_observation(x.first);
  } else if constexpr (requires { x.features; }) {
    return size_of_observation(x.features);
  } else if constexpr (requires { x.factor(); }) {
    return std::max<Index>(x.factor().rows() - 1, 1);
  } else if constexpr (VectorLike<X>) {
    return length({"fit_mle", "the first observation"}, x);
  } else if constexpr (EigenSparse<X>) {
    return x.size();
  } else {
    return 1;
  }
}

template <Likelihood L, class S>
auto fit_summary(const S& statistics) {
  if constexpr (requires { statistics.count(); }) {
    if (statistics.count() == 0) {
      fail(ErrorKind::domain_error, "fit_mle: there is no data, so there is no estimate");
    }
  }
  return conjugate_traits<L>::fit_mle(statistics);
}

}  // namespace detail

/// The belief about L's parameters after the data. It has the type of the prior.
template <Likelihood L, class Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto posterior(const Prior& prior, Data&& data) {
  using M = detail::Matched<L, Prior>;
  const auto& belief = detail::checked_prior<L>(prior);
  return conjugate_traits<M>::posterior(belief, detail::summarise<M>(belief, data));
}

/// Does not compile: the type in angle brackets has no conjugate prior.
template <class L, class Prior, class Data = detail::BracedVector<>>
  requires(!Likelihood<L>)
Prior posterior(const Prior& prior, Data&& /*data*/) {
  static_assert(detail::never<L>,
                "name the likelihood of the data, as in posterior<Bernoulli<>>(prior, data)");
  return prior;
}

/// The distribution of the next observation, with L's parameters integrated out.
template <Likelihood L, class Prior, class... Known>
[[nodiscard]] auto predictive(const Prior& prior, const Known&... known) {
  using Traits = conjugate_traits<detail::Matched<L, Prior>>;
  const auto& belief = detail::checked_prior<L>(prior);
  if constexpr (requires { Traits::predictive(belief, known...); }) {
    return Traits::predictive(belief, known...);
  } else {
    static_assert(detail::never<L>,
                  "after the prior, pass what is known of the next observation, if anything: "
                  "Trials{n}, Exposure{t}, Variance{v}, the features, or H and R");
    return belief;
  }
}

/// The same, for features in braces.
template <Likelihood L, class Prior,
          class Features = detail::BracedVector<typename Prior::scalar_type>>
  requires std::same_as<Features, detail::BracedVector<typename Prior::scalar_type>>
[[nodiscard]] auto predictive(const Prior& prior, const Features& features) {
  return predictive<L>(prior, std::span{features});
}

/// The same, for H and R in braces.
template <Likelihood L, class Prior, class H = detail::BracedMatrix<typename Prior::scalar_type>,
          class R = H>
  requires std::same_as<H, detail::BracedMatrix<typename Prior::scalar_type>>
[[nodiscard]] auto predictive(const Prior& prior, const H& h, const R& r) {
  if constexpr (std::same_as<R, H>) {
    return predictive<L>(prior, std::span{h}, std::span{r});
  } else {
    return predictive<L>(prior, std::span{h}, r);
  }
}

/// log p(data), for the observations in the order given, with every constant included.
template <Likelihood L, class Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto log_evidence(const Prior& prior, Data&& data) {
  using M = detail::Matched<L, Prior>;
  const auto& belief = detail::checked_prior<L>(prior);
  return conjugate_traits<M>::log_evidence(belief, detail::summarise<M>(belief, data));
}

/// The L at the joint mode of the posterior.
template <Likelihood L, class Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto fit_map(const Prior& prior, Data&& data) {
  static_assert(
      requires { prior.mode(); }, "fit_map needs a prior with a mode(), which a Mixture lacks");
  auto mode = posterior<L>(prior, data).mode();
  if constexpr (std::constructible_from<L, decltype(mode)>) {
    return L(mode);
  } else {
    return mode;  // L needs something known as well, or is a mere tag
  }
}

/// The L of greatest likelihood, where the size of an observation or the number of labels is given.
template <Likelihood L, class Data = detail::BracedData<L>, std::integral Size>
[[nodiscard]] auto fit_mle(Data&& data, Size size) {
  detail::AccumulatorOf<L> accumulator(static_cast<Index>(size));
  detail::absorb<L>(accumulator, data, false);
  return detail::fit_summary<L>(accumulator);
}

/// The L of greatest likelihood. It is an error if that is not a valid distribution.
template <Likelihood L, class Data = detail::BracedData<L>>
[[nodiscard]] auto fit_mle(Data&& data) {
  using A = detail::AccumulatorOf<L>;
  if constexpr (detail::Summary<Data, L>) {
    return detail::fit_summary<L>(data);
  } else if constexpr (std::default_initializable<A>) {
    A accumulator{};
    detail::absorb<L>(accumulator, data, false);
    return detail::fit_summary<L>(accumulator);
  } else if constexpr (detail::observation_shape<L> == detail::Shape::scalar) {
    static_assert(detail::never<L>,
                  "write fit_mle<L>(data, size): labels do not tell how many there are");
    return fit_mle<L>(data, 1);
  } else if constexpr (detail::EigenDense<Data> || detail::EigenSparse<Data>) {
    return fit_mle<L>(
        data,
        std::max<Index>(
            detail::table_of<detail::Shape::vector>({"fit_mle", 0}, "data", data).columns, 1));
  } else {  // the first observation tells the size
    std::optional<A> accumulator;
    detail::for_each_value<detail::observation_shape<L>>(
        {"fit_mle", 0}, data, [&](const auto& x, Index i) {
          A& sized =
              accumulator ? *accumulator : accumulator.emplace(detail::size_of_observation(x));
          detail::add_indexed<L>(sized, detail::expected_of<L>(sized), x, i);
        });
    return detail::fit_summary<L>(accumulator ? *accumulator : A(1));
  }
}

}  // namespace conjugacy
