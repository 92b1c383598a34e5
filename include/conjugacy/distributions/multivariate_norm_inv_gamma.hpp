#pragma once

#include "conjugacy/distributions/detail/vector_point.hpp"
#include "conjugacy/distributions/inv_gamma.hpp"
#include "conjugacy/distributions/multivariate_student_t.hpp"

// MultivariateNormInvGamma(alpha, beta, precision, delta):
//   sigma2 ~ InvGamma(alpha, beta),  weights ~ MultivariateNormal(delta, sigma2 precision^-1)

namespace conjugacy {

/// The parameters of a linear regression, and one value of a `MultivariateNormInvGamma`.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct WeightsVariance {
  Vector<Real, D> weights;
  Real sigma2;

  static constexpr const char* name = "WeightsVariance";
  /// The members, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"weights">(weights), field<"sigma2">(sigma2)};
  }
};

/// A belief about the weights of a linear regression, and about the variance of its noise.
template <Scalar Real = double, int D = Eigen::Dynamic>
class MultivariateNormInvGamma {
  using Work = Wide<Real>;

 public:
  using value_type = WeightsVariance<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "MultivariateNormInvGamma";

  /// `alpha` and `beta` are above 0, and `precision` is symmetric positive definite.
  template <Number A, Number B, detail::CovarianceLike P = detail::BracedMatrix<Real>,
            detail::VectorLike M = detail::BracedVector<Real>>
  MultivariateNormInvGamma(A alpha, B beta, P&& precision, const M& delta)
      : noise_(detail::require_positive({name, "alpha"}, static_cast<Real>(alpha)),
               detail::require_positive({name, "beta"}, static_cast<Real>(beta))),
        delta_(detail::vector_parameter<Real, D, detail::require_finite>({name, "delta"}, delta)),
        precision_({name, "precision"}, std::forward<P>(precision), dimension()) {}

  /// The variance's shape: half the observations that the belief about it is worth.
  [[nodiscard]] Real alpha() const { return noise_.shape(); }
  /// The variance's scale: half their squared residuals.
  [[nodiscard]] Real beta() const { return noise_.scale(); }
  /// The precision of the weights, in units of 1 / sigma2.
  [[nodiscard]] const Matrix<Real, D>& precision() const { return precision_.matrix(); }
  /// Its lower Cholesky factor, which holds digits that an ill-conditioned precision has lost.
  [[nodiscard]] const Matrix<Real, D>& precision_cholesky() const { return precision_.factor(); }
  /// The centre of the weights.
  [[nodiscard]] const Vector<Real, D>& delta() const { return delta_; }
  /// The number of weights.
  [[nodiscard]] Index dimension() const { return delta_.size(); }

  /// The distribution of sigma2 alone.
  [[nodiscard]] InvGamma<Real> sigma_marginal() const { return noise_; }
  /// The distribution of the weights alone.
  [[nodiscard]] MultivariateStudentT<Real, D> weights_marginal() const {
    const Matrix<Work, D> factor =
        precision_.factor_of_inverse() * (sqrt(Work{beta()}) / sqrt(Work{alpha()}));
    return {
        2 * alpha(), delta_,
        detail::PositiveDefinite<Real, D>::from_factor({name, "the shape of the weights"}, factor)};
  }

  /// The log density, with respect to (weights, sigma2).
  [[nodiscard]] Real log_pdf(const value_type& x) const {
    detail::VectorPoint<Work, D> w(name, x.weights, dimension());
    if (!(x.sigma2 > 0 && detail::is_finite(x.sigma2)) || !w.is_all_finite()) {
      return w.has_nan() ? detail::not_a_number<Real> : detail::outside_support(x.sigma2);
    }
    const Work inverse_stddev = 1 / sqrt(Work{x.sigma2});
    const Vector<Work, D> gap =
        (Vector<Work, D>::Map(w.data(), dimension()) - delta_.template cast<Work>()) *
        inverse_stddev;
    const Work distance =
        precision_cholesky().template cast<Work>().transpose().lazyProduct(gap).squaredNorm();
    const Work height = detail::log_of_product<Work>(2 * dimension(), [&](Index k) {
      return k % 2 == 0 ? Work{precision_cholesky()(k / 2, k / 2)}
                        : inverse_stddev / sqrt(detail::two_pi<Work>);
    });
    return detail::narrow<Real>(InvGamma<Work>(alpha(), beta()).log_pdf(x.sigma2) + height -
                                (detail::is_nan(distance) ? detail::infinity<Work> : distance / 2));
  }
  /// The density.
  [[nodiscard]] Real pdf(const value_type& x) const { return exp(log_pdf(x)); }

  /// The mean of each part. That of the weights is undefined up to alpha = 1/2.
  [[nodiscard]] value_type mean() const {
    detail::require_student_moment({name, "mean"}, 2 * alpha(), 1);
    return {delta_, noise_.mean()};
  }
  /// The variance of each entry of each part.
  [[nodiscard]] value_type variance() const {
    return {(precision_.factor_of_inverse().rowwise().squaredNorm() * Work{mean().sigma2})
                .template cast<Real>(),
            noise_.variance()};
  }
  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The joint mode, whose sigma2 is below the marginal's.
  [[nodiscard]] value_type mode() const {
    return {delta_, beta() / (alpha() + static_cast<Real>(dimension() + 2) / 2)};
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    const Work a = alpha();
    return detail::narrow<Real>(InvGamma<Work>(alpha(), beta()).entropy() +
                                static_cast<Work>(dimension()) / 2 *
                                    (1 + detail::digamma_deficit(a)) -
                                precision_.log_determinant(a / beta() / detail::two_pi<Work>) / 2);
  }

  /// One draw, always finite.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    const Real sigma2 = noise_.sample(rng);
    auto z = detail::make_vector<Work, D>(dimension(),
                                          [&](Index) { return detail::standard_normal(rng); });
    detail::solve_transposed(precision_cholesky(), z.data(), dimension());
    const auto weight = [&](Index i) {
      return detail::inside_finite(detail::narrow<Real>(delta_[i] + sqrt(Work{sigma2}) * z[i]));
    };
    return {detail::make_vector<Real, D>(dimension(), weight), sigma2};
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"alpha">(alpha()), field<"beta">(beta()),
                      field<"precision">(precision_), field<"delta">(delta_)};
  }

 private:
  InvGamma<Real> noise_;
  Vector<Real, D> delta_;
  detail::PositiveDefinite<Real, D> precision_;
};

template <Number A, Number B, detail::CovarianceLike P = detail::BracedMatrix<>,
          detail::VectorLike M = detail::BracedVector<>>
MultivariateNormInvGamma(A, B, P&&, const M&)
    -> MultivariateNormInvGamma<detail::RealOf<P, M>, detail::size_of<P, M>>;

}  // namespace conjugacy
