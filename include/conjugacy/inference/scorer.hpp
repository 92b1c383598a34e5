#pragma once

#include "conjugacy/inference/verbs.hpp"

namespace conjugacy::detail {

/// How a `Belief` scores observations and keeps up with its statistics. This one works for any
/// pair, straight from the traits. A pair that can do better names a `scorer_type` derived from it.
template <Likelihood L>
struct PlainScorer {
  using Traits = conjugate_traits<L>;
  using Prior = conjugate_prior_t<L>;
  using Data = AccumulatorOf<L>;

  PlainScorer(const Prior& /*prior*/, const Data& /*data*/) {}

  /// Follows a change that was not made through `try_add`.
  void refresh(const Prior& /*prior*/, const Data& /*data*/) {}

  template <class X, Scalar T>
  CONJUGACY_INLINE auto try_add(const Prior& /*prior*/, Data& data, const X& x, T weight) {
    return data.try_add(x, weight);
  }

  template <class X>
  [[nodiscard]] auto log_predictive(const Prior& prior, const Data& data, const X& x) const {
    const auto posterior = Traits::posterior(prior, data);
    if constexpr (requires { Traits::log_predictive(posterior, x); }) {
      return Traits::log_predictive(posterior, x);
    } else {
      return Traits::predictive(posterior).log_pdf(x);
    }
  }

  template <class X>
  [[nodiscard]] auto log_predictive_without(const Prior& prior, Data data, const X& x) const {
    data.remove(x);
    return log_predictive(prior, data, x);
  }
};

template <Likelihood L>
struct ScorerChoice {
  using type = PlainScorer<L>;
};
template <Likelihood L>
  requires requires { typename conjugate_traits<L>::scorer_type; }
struct ScorerChoice<L> {
  using type = typename conjugate_traits<L>::scorer_type;
};

}  // namespace conjugacy::detail
