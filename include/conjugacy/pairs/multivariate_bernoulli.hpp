#pragma once

#include "conjugacy/distributions/independent_beta.hpp"
#include "conjugacy/distributions/multivariate_bernoulli.hpp"
#include "conjugacy/inference/accumulators/bits.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/count_evidence.hpp"
#include "conjugacy/pairs/detail/count_scorers.hpp"

namespace conjugacy {

/// MultivariateBernoulli with an IndependentBeta prior: the Bernoulli update in each place.
template <Scalar Real, int D>
struct conjugate_traits<MultivariateBernoulli<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Counts = detail::BitCounts<Work, Size, detail::Shape::vector>;
  using prior_type = IndependentBeta<Real, D>;
  using observation_type = Vector<int, D>;
  using statistics_type = Counts<D>;
  using scorer_type = detail::BitScorer<MultivariateBernoulli<Real, D>, Real, D>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>,
                  "the prior of MultivariateBernoulli<Real, D> is IndependentBeta<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Counts<Size>& data) {
    return {prior.alpha().template cast<Work>() + data.successes(),
            prior.beta().template cast<Work>() + data.failures()};
  }

  static MultivariateBernoulli<Real, D> predictive(const prior_type& prior) {
    return MultivariateBernoulli<Real, D>(prior.mean());
  }

  template <int Size>
  static Work log_evidence(const prior_type& prior, const Counts<Size>& data) {
    return detail::accurate_sum<Work>(prior.dimension(), [&](Index j) {
      return detail::bit_log_evidence<Work>(prior.alpha()[j], prior.beta()[j], data.weight_of(1, j),
                                            data.weight_of(0, j));
    });
  }

  template <int Size>
  static MultivariateBernoulli<Real, D> fit_mle(const Counts<Size>& data) {
    return MultivariateBernoulli<Real, D>(
        detail::make_vector<Real, Size>(data.dimension(), [&](Index j) {
          return data.weight_of(1, j) / (data.weight_of(1, j) + data.weight_of(0, j));
        }));
  }
};

}  // namespace conjugacy
