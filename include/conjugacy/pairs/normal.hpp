#pragma once

#include "conjugacy/distributions/norm_inv_gamma.hpp"
#include "conjugacy/inference/accumulators/moments.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy {

/// Normal with a NormInvGamma prior. For n observations with mean m and scatter S:
///   alpha + n / 2,  beta + (S + gamma n (m - delta)^2 / (gamma + n)) / 2,
///   gamma + n,  (gamma delta + n m) / (gamma + n).
template <Scalar Real>
struct conjugate_traits<Normal<Real>> {
  using Work = Wide<Real>;
  using prior_type = NormInvGamma<Real>;
  using observation_type = Real;
  using statistics_type = detail::MeanScatter<Work, 1, detail::Shape::scalar>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Normal<Real> is NormInvGamma<Real>");
  };

  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    const Work n = data.count();
    if (n == 0) {
      return prior;
    }
    const Work gap = data.mean_less(prior.delta(), 0);
    return {prior.alpha() + n / 2, prior.beta() + beta_growth(prior, data, gap), prior.gamma() + n,
            detail::MeanUpdate<Work>{prior.gamma(), n}.mean(prior.delta(), gap, data, 0)};
  }

  static StudentT<Real> predictive(const prior_type& prior) {
    const Work gamma = prior.gamma();
    const Work scale = sqrt(Work{prior.beta()}) / sqrt(prior.alpha() * (gamma / (gamma + 1)));
    return {2 * prior.alpha(), prior.delta(), scale};
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    const Work n = data.count();
    if (n == 0) {
      return 0;
    }
    const Work growth = beta_growth(prior, data, data.mean_less(prior.delta(), 0));
    return detail::variance_log_evidence<Work>(prior.alpha(), prior.beta(), n / 2, growth,
                                               prior.alpha()) -
           detail::log1p_quotient<Work>(n, prior.gamma()) / 2;
  }

  static Normal<Real> fit_mle(const statistics_type& data) {
    const Work variance = data.scatter() / data.count();
    if (variance == 0) {
      detail::fail(ErrorKind::domain_error, "fit_mle: every observation is ", data.mean(),
                   ", so the variance of the Normal would be 0");
    }
    return {data.mean(), Variance{variance}};
  }

 private:
  static Work beta_growth(const prior_type& prior, const statistics_type& data, Work gap) {
    const detail::MeanUpdate<Work> update{prior.gamma(), data.count()};
    return (data.scatter() + update.gap_weight() * gap * gap) / 2;
  }
};

}  // namespace conjugacy
