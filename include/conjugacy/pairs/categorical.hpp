#pragma once

#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/distributions/dirichlet.hpp"
#include "conjugacy/inference/accumulators/labels.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/count_evidence.hpp"
#include "conjugacy/pairs/detail/count_scorers.hpp"

namespace conjugacy {

/// Categorical with a Dirichlet prior: each label's count adds to its alpha.
template <Scalar Real, int D>
struct conjugate_traits<Categorical<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Counts = detail::LabelCounts<Work, Size>;
  using prior_type = Dirichlet<Real, D>;
  using observation_type = int;
  using statistics_type = Counts<D>;
  using scorer_type = detail::LabelScorer<Categorical<Real, D>, Real>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Categorical<Real, D> is Dirichlet<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Counts<Size>& data) {
    const auto shape = [&](Index k) { return prior.alpha()[k] + data.weight_of(k); };
    return prior_type(Vector<Work, D>::NullaryExpr(prior.dimension(), shape));
  }

  static Categorical<Real, D> predictive(const prior_type& prior) {
    return Categorical<Real, D>::from_weights(prior.alpha());
  }

  template <int Size>
  static Work log_evidence(const prior_type& prior, const Counts<Size>& data) {
    return detail::count_log_evidence<Work>(
        prior.dimension(), [&](Index k) -> Work { return prior.alpha()[k]; },
        [&](Index k) { return data.weight_of(k); });
  }

  template <int Size>
  static Categorical<Real, D> fit_mle(const Counts<Size>& data) {
    return Categorical<Real, D>::from_weights(data.counts());
  }
};

}  // namespace conjugacy
