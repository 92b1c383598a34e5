#pragma once

#include <optional>
#include <span>

#include "conjugacy/inference/scorers/plain_scorer.hpp"
#include "conjugacy/inference/statistics.hpp"

// In each verb, `data` is many observations in any form, one observation, or a `Statistics<L>`.

namespace conjugacy {
namespace detail {

/// Statistics, and not observations.
template <class Data, class L>
concept Summarised = std::derived_from<std::remove_cvref_t<Data>, StatisticsOf<L>> ||
                     protocol::Summarising<std::remove_cvref_t<Data>>;

/// Bare numbers, for a pair that must know something of each.
template <class Data, class L>
concept Untagged = HasAccumulator<StatisticsOf<L>> && observation_shape<L> == Shape::other &&
                   VectorLike<std::remove_const_t<Data>>;

/// The statistics of some data, checked against the size of the prior.
template <Likelihood L, class Prior, class Data>
decltype(auto) summarise(const Prior& prior, Data& data) {
  if constexpr (Summarised<Data, L>) {
    if constexpr (HasAccumulator<StatisticsOf<L>>) {
      static_assert(std::string_view{Data::owner} == Adapter<L>::owner,
                    "these are the Statistics of another likelihood");
    }
    if constexpr (requires { prior.dimension() == data.dimension(); }) {
      require_size({Adapter<L>::owner, "Statistics"}, data.dimension(), prior.dimension());
    }
    return std::as_const(data);
  } else if constexpr (Untagged<Data, L>) {
    static_assert(never<Data>,
                  "pair each value with its known part, such as Trials{n} or Variance{v}, or write "
                  "observations(values, known_parts)");
    return no_statistics<L>(prior);
  } else {
    StatisticsOf<L> statistics = no_statistics<L>(prior);
    absorb<L>(statistics, data, NoWeights{}, false);
    return statistics;
  }
}

/// The errors in what a prior and some statistics give. It refuses if the posterior's are too
/// large.
template <Likelihood L, class S>
Errors<Wide<RealOfPair<L>>> checked_errors(const conjugate_prior_t<L>& prior, const S& data) {
  if constexpr (HasAccumulator<StatisticsOf<L>>) {
    if (protocol::held(data).history.removed != 0) {
      const auto errors = ScorerOf<L>::errors(prior, data);
      errors.refusal(reading_tolerance).raise_if_any({Adapter<L>::owner, "the posterior"});
      return errors;
    }
  }
  return {};
}

/// The log evidence, if it has 6 digits. Each of the few sums is moved by its error, to see.
template <Likelihood L, class S>
auto checked_evidence(const conjugate_prior_t<L>& prior, const S& data) {
  auto error = checked_errors<L>(prior, data).evidence;
  auto evidence = conjugate_traits<L>::log_evidence(prior, data);
  if constexpr (HasAccumulator<StatisticsOf<L>>) {
    const auto& held = protocol::held(data);
    for (std::size_t k = 0; k < held.sums.size && held.history.removed != 0; ++k) {
      if (held.sums[k].error > epsilon<decltype(error)> / steepest_log) {
        S moved = data;
        Access::accumulator(moved).sums[k].sum += held.sums[k].error;
        error += abs(conjugate_traits<L>::log_evidence(prior, moved) - evidence);
      }
    }
    Refusal{error > reading_tolerance * (1 + abs(evidence)) ? Fault::digits : Fault::none}
        .raise_if_any({Adapter<L>::owner, "the evidence"});
  }
  return evidence;
}

/// The size of the statistics that would suit an observation.
template <Likelihood L, class X>
Index size_of_observation(const X& x) {
  if constexpr (requires { StatisticsOf<L>::size_of(x); }) {
    return StatisticsOf<L>::size_of(x);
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
  const auto& statistics = detail::summarise<M>(belief, data);
  if constexpr (detail::Summarised<Data, M>) {
    detail::checked_errors<M>(belief, statistics);
  }
  return conjugate_traits<M>::posterior(belief, statistics);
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
  return detail::checked_evidence<M>(belief, detail::summarise<M>(belief, data));
}

/// The L at the joint mode of the posterior.
template <Likelihood L, class Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto fit_map(const Prior& prior, Data&& data) {
  static_assert(
      requires { prior.mode(); }, "fit_map needs a prior with a mode(), which a Mixture lacks");
  using Traits = conjugate_traits<L>;
  const auto after = posterior<L>(prior, data);
  if constexpr (requires { Traits::fit_map(after); }) {
    return Traits::fit_map(after);
  } else if constexpr (std::constructible_from<L, decltype(after.mode())>) {
    return L(after.mode());
  } else {
    return after.mode();  // L needs something known as well, or is a mere tag
  }
}

/// The L of greatest likelihood, where the size of an observation or the number of labels is given.
template <Likelihood L, class Data = detail::BracedData<L>, std::integral Size>
[[nodiscard]] auto fit_mle(Data&& data, Size size) {
  detail::StatisticsOf<L> statistics(static_cast<Index>(size));
  detail::absorb<L>(statistics, data, detail::NoWeights{}, false);
  return detail::fit_summary<L>(statistics);
}

/// The L of greatest likelihood. It is an error if that is not a valid distribution.
template <Likelihood L, class Data = detail::BracedData<L>>
[[nodiscard]] auto fit_mle(Data&& data) {
  using A = detail::StatisticsOf<L>;
  if constexpr (detail::Summarised<Data, L>) {
    return detail::fit_summary<L>(data);
  } else if constexpr (std::default_initializable<A>) {
    A statistics{};
    detail::absorb<L>(statistics, data, detail::NoWeights{}, false);
    return detail::fit_summary<L>(statistics);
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
    std::optional<A> statistics;
    detail::for_each_value<detail::observation_shape<L>>(
        {"fit_mle", 0}, data, [&](const auto& x, Index i) {
          A& sized =
              statistics ? *statistics : statistics.emplace(detail::size_of_observation<L>(x));
          const detail::Parameter subject{detail::Adapter<L>::owner, "data", i};
          detail::Adapter<L>::try_add(sized, x, detail::Adapter<L>::change_by(sized, 1), subject)
              .raise_if_any(subject);
        });
    return detail::fit_summary<L>(statistics ? *statistics : A(1));
  }
}

}  // namespace conjugacy
