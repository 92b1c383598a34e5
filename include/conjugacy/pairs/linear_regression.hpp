#pragma once

#include "conjugacy/distributions/student_t.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"
#include "conjugacy/pairs/detail/regression_scorer.hpp"

namespace conjugacy {

/// The likelihood of response = features' weights + normal noise of variance sigma2.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct LinearRegression {
  static constexpr const char* name = "LinearRegression";
};

/// LinearRegression with a MultivariateNormInvGamma prior. For n rows X and responses y:
///   alpha + n / 2,  beta + (the least |y - X w|^2 + (w - delta)' precision (w - delta)) / 2,
///   precision + X' X,  and the w that reaches that least.
template <Scalar Real, int D>
struct conjugate_traits<LinearRegression<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Rows = detail::LinearRows<Work, Size, detail::Noise::unknown>;
  using prior_type = MultivariateNormInvGamma<Real, D>;
  using observation_type = RegressionRow<Real, D>;
  using statistics_type = Rows<D>;
  using scorer_type = detail::RegressionScorer<LinearRegression<Real, D>, Real, D>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>,
                  "the prior of LinearRegression<Real, D> is MultivariateNormInvGamma<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Rows<Size>& data) {
    if (data.count() == 0) {
      return prior;
    }
    const detail::RegressionUpdate<Real, D> update(prior, data);
    const Index size = prior.dimension();
    return {prior.alpha() + data.count() / 2, prior.beta() + update.residual() / 2,
            detail::PositiveDefinite<Real, D>::from_factor({prior_type::name, "precision"},
                                                           update.factor.topLeftCorner(size, size)),
            prior.delta().template cast<Work>() + update.solution()};
  }

  /// The distribution of the response to these features.
  template <detail::VectorLike X>
  static StudentT<Real> predictive(const prior_type& prior, const X& features) {
    constexpr detail::Parameter parameter{"LinearRegression", "the features"};
    auto x = detail::vector_parameter<Work, D, detail::require_finite>(parameter, features);
    detail::require_size(parameter, x.size(), prior.dimension());
    const Work location = x.dot(prior.delta().template cast<Work>());
    detail::solve_lower(prior.precision_cholesky(), x.data());
    return {2 * prior.alpha(), location,
            sqrt(Work{prior.beta()}) * sqrt((1 + x.squaredNorm()) / prior.alpha())};
  }

  template <int Size>
  static Work log_evidence(const prior_type& prior, const Rows<Size>& data) {
    if (data.count() == 0) {
      return 0;
    }
    const detail::RegressionUpdate<Real, D> update(prior, data);
    const auto growth = [&](Index j) {
      return update.factor(j, j) / prior.precision_cholesky()(j, j);
    };
    return detail::variance_log_evidence<Work>(prior.alpha(), prior.beta(), data.count() / 2,
                                               update.residual() / 2, prior.alpha()) -
           detail::log_of_product<Work>(prior.dimension(), growth);
  }

  /// The weights of least squares, and the mean squared residual.
  template <int Size>
  static WeightsVariance<Real, D> fit_mle(const Rows<Size>& data) {
    const detail::LeastSquares<Work, D> fit(data);
    const auto variance = detail::narrow<Real>(fit.residual() / data.count());
    return {fit.solution().template cast<Real>(),
            detail::require_positive({"fit_mle", "the variance of the residuals"}, variance)};
  }
};

}  // namespace conjugacy
