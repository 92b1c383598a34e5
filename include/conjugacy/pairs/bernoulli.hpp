#pragma once

#include "conjugacy/distributions/bernoulli.hpp"
#include "conjugacy/distributions/beta.hpp"
#include "conjugacy/inference/accumulators/bits.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/count_evidence.hpp"
#include "conjugacy/pairs/detail/count_scorers.hpp"

namespace conjugacy {

/// Bernoulli with a Beta prior: the ones add to alpha, and the zeros to beta.
template <Scalar Real>
struct conjugate_traits<Bernoulli<Real>> {
  using Work = Wide<Real>;
  using prior_type = Beta<Real>;
  using observation_type = int;
  using statistics_type = detail::BitCounts<Work, 1, detail::Shape::scalar>;
  using scorer_type = detail::BitScorer<Bernoulli<Real>, Real, 1>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Bernoulli<Real> is Beta<Real>");
  };

  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    return {prior.alpha() + data.successes(), prior.beta() + data.failures()};
  }

  static Bernoulli<Real> predictive(const prior_type& prior) {
    return Bernoulli<Real>(prior.mean());
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    return detail::bit_log_evidence<Work>(prior.alpha(), prior.beta(), data.successes(),
                                          data.failures());
  }

  static Bernoulli<Real> fit_mle(const statistics_type& data) {
    return Bernoulli<Real>(data.successes() / data.count());
  }
};

}  // namespace conjugacy
