#pragma once

#include <optional>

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
  } else {
    AccumulatorOf<L> accumulator = no_statistics<L>(prior);
    absorb<L>(accumulator, data, false);
    return accumulator;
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

/// The distribution of the next observation, with L's parameters integrated out.
template <Likelihood L, class Prior, class... Known>
[[nodiscard]] auto predictive(const Prior& prior, const Known&... known) {
  return conjugate_traits<detail::Matched<L, Prior>>::predictive(detail::checked_prior<L>(prior),
                                                                 known...);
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
  const auto mode = posterior<L>(prior, data).mode();
  if constexpr (std::constructible_from<L, decltype(mode)>) {
    return L(mode);
  } else {
    return mode;  // L is a mere tag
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
  } else if constexpr (detail::observation_shape<L> != detail::Shape::vector) {
    static_assert(detail::never<L>,
                  "write fit_mle<L>(data, size): labels do not tell how many there are");
    return fit_mle<L>(data, 1);
  } else if constexpr (detail::EigenDense<Data>) {
    return fit_mle<L>(
        data,
        std::max<Index>(
            detail::table_of<detail::Shape::vector>({"fit_mle", 0}, "data", data).columns, 1));
  } else {  // the first observation tells the size
    std::optional<A> accumulator;
    detail::for_each_value<detail::Shape::vector>(
        {"fit_mle", 0}, data, [&](const auto& x, Index i) {
          A& sized = accumulator ? *accumulator
                                 : accumulator.emplace(detail::length({"fit_mle", "data", i}, x));
          detail::add_indexed<L>(sized, detail::expected_of<L>(sized), x, i);
        });
    return detail::fit_summary<L>(accumulator ? *accumulator : A(1));
  }
}

}  // namespace conjugacy
