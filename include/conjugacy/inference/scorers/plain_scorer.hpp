#pragma once

#include "conjugacy/inference/adapter.hpp"

namespace conjugacy {
namespace detail {

/// A pair that states its posterior and its predictive density over a number or a pack of lanes.
template <class L>
concept HasUpdateFormula =
    requires(const conjugate_prior_t<L>& prior, const StatisticsOf<L>& data) {
      conjugate_traits<L>::update(prior, conjugate_traits<L>::totals(data));
    };

}  // namespace detail

namespace protocol {

/// How a `Belief` keeps up with its statistics, and scores observations. This one suits any pair
/// whose statistics are cheap to copy. Another names a `scorer_type` that is derived from it.
template <Likelihood L>
struct PlainScorer {
  using Traits = conjugate_traits<L>;
  using Prior = conjugate_prior_t<L>;
  using Data = detail::StatisticsOf<L>;
  using Real = detail::RealOfPair<L>;
  using T = Wide<Real>;
  using Change = detail::Change<T>;
  static constexpr detail::Parameter subject{detail::Adapter<L>::owner, "the observation"};

  PlainScorer(const Prior& /*prior*/, const Data& /*data*/) {}

  /// Follows a change that was not made through `try_add`.
  void refresh(const Prior& /*prior*/, const Data& /*data*/) {}

  /// What the rounding in the statistics does to the posterior. Unless the pair says, it is what
  /// moving each sum by its error does; or, for plain statistics, what any `Statistics` inside say.
  template <class S>
  CONJUGACY_INLINE static detail::Errors<T> errors(const Prior& prior, const S& data) {
    if constexpr (requires { Traits::errors(prior, data); }) {
      return Traits::errors(prior, data);
    } else if constexpr (detail::HasUpdateFormula<L>) {
      auto totals = Traits::totals(data);
      const auto exact = Traits::update(prior, totals);
      for (std::size_t k = 0; k < totals.size(); ++k) {
        totals[k] += held(data).sums[k].error;
      }
      const auto moved = Traits::update(prior, totals);
      T most = 0;
      for (std::size_t k = 0; k < exact.size(); ++k) {
        most = moved[k] == exact[k] ? most : std::max<T>(most, abs(moved[k] / exact[k] - 1));
      }
      return {most};
    } else {
      bool kept = true;
      detail::succeeds([&] {
        kept = detail::succeeds<detail::LostDigits>([&] { (void)Traits::posterior(prior, data); });
      });
      return {kept ? T{0} : detail::infinity<T>};
    }
  }

  /// Makes a change, unless it is refused.
  template <class X>
  CONJUGACY_INLINE Refusal try_add(const Prior& prior, Data& data, const X& x,
                                   const Change& change) {
    if constexpr (detail::HasAccumulator<Data>) {  // most changes need no judging, and so no copy
      const auto doubt = [](const auto&...) { return detail::Fault::digits; };
      const Refusal refusal = detail::Access::accumulator(data).try_add(x, change, doubt);
      return refusal.kind == detail::Fault::digits ? remove_from_copy(prior, data, x, change)
                                                   : refusal;
    } else {
      return change.removes() ? remove_from_copy(prior, data, x, change)
                              : detail::Adapter<L>::try_add(data, x, change);
    }
  }

  /// The log density of x as the next observation.
  template <class X>
  [[nodiscard]] auto log_predictive(const Prior& prior, const Data& data, const X& x) const {
    if constexpr (detail::HasUpdateFormula<L>) {
      const auto point = Data::read(x, 1);
      const T score = Data::check(point) ? detail::not_a_number<T>
                                         : Traits::log_predictive(
                                               Traits::update(prior, Traits::totals(data)), point);
      return detail::is_finite(score) ? detail::narrow<Real>(score)
                                      : static_cast<Real>(by_distribution(prior, data, point));
    } else {
      return by_distribution(prior, data, detail::Adapter<L>::keep(data, x));
    }
  }

  /// The same as if x were forgotten first.
  template <class X>
  [[nodiscard]] auto log_predictive_without(const Prior& prior, Data data, const X& x) const {
    PlainScorer(prior, data)
        .try_add(prior, data, x, detail::Adapter<L>::change_by(data, -1))
        .raise_if_any(subject);
    return log_predictive(prior, data, x);
  }

  /// The distribution of the next observation.
  template <class... Known>
  [[nodiscard]] auto predictive(const Prior& prior, const Data& data, const Known&... known) const {
    return Traits::predictive(Traits::posterior(prior, data), known...);
  }

  /// One draw from the posterior.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE auto sample(const Prior& prior, const Data& data, G& rng) const {
    return Traits::posterior(prior, data).sample(rng);
  }

 private:
  template <class X>
  CONJUGACY_NOINLINE static Refusal remove_from_copy(const Prior& prior, Data& data, const X& x,
                                                     Change change) {
    Data next = data;
    Refusal refusal = detail::Adapter<L>::try_add(next, x, change);
    refusal = refusal ? refusal : errors(prior, next).refusal(change.tolerance);
    if (!refusal) {
      data = std::move(next);
    }
    return refusal;
  }

  /// The long way, which covers every edge.
  template <class Point>
  CONJUGACY_NOINLINE static auto by_distribution(const Prior& prior, const Data& data,
                                                 const Point& x) {
    const auto posterior = Traits::posterior(prior, data);
    if constexpr (requires { Traits::log_predictive(posterior, x); }) {
      return Traits::log_predictive(posterior, x);
    } else if constexpr (requires { x.known(); }) {
      return Traits::predictive(posterior, x.known()).log_pdf(x.outcome());
    } else {
      return Traits::predictive(posterior).log_pdf(x);
    }
  }
};

}  // namespace protocol

namespace detail {

template <Likelihood L>
struct ScorerChoice {
  using type = protocol::PlainScorer<L>;
};
template <Likelihood L>
  requires requires { typename conjugate_traits<L>::scorer_type; }
struct ScorerChoice<L> {
  using type = typename conjugate_traits<L>::scorer_type;
};

template <Likelihood L>
using ScorerOf = typename ScorerChoice<L>::type;

}  // namespace detail
}  // namespace conjugacy
