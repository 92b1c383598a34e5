#pragma once

#include "conjugacy/distributions/dirichlet.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/inference/scorers/tally_scorer.hpp"
#include "conjugacy/pairs/detail/count_evidence.hpp"

namespace conjugacy::detail {

/// What the pairs of Categorical and Multinomial share: each label's count adds to its alpha.
template <Scalar Real, int D>
struct DirichletTraits {
  using Work = Wide<Real>;
  using prior_type = Dirichlet<Real, D>;

  static Work shape(const prior_type& prior, Index k) { return prior.alpha()[k]; }

  template <protocol::Summarising S>
  static prior_type posterior(const prior_type& prior, const S& data) {
    const auto updated = [&](Index k) {
      return shape(prior, k) + protocol::held(data).store[k].value();
    };
    return prior_type(Vector<Work, D>::NullaryExpr(prior.dimension(), updated));
  }

  template <protocol::Summarising S>
  static Work log_evidence(const prior_type& prior, const S& data) {
    const auto& held = protocol::held(data);
    return dirichlet_log_evidence<Work>(
        prior.dimension(), [&](Index k) { return shape(prior, k); },
        [&](Index k) { return held.store[k].sum; }, held.sums.constant());
  }
};

}  // namespace conjugacy::detail
