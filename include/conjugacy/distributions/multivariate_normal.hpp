#pragma once

#include "conjugacy/distributions/detail/elliptical.hpp"
#include "conjugacy/math/gamma.hpp"
#include "conjugacy/random/sampler.hpp"

// MultivariateNormal(mean, covariance), with q = (x - mean)' covariance^-1 (x - mean):
//   p(x) = exp(-q / 2) / sqrt(det(2 pi covariance))

namespace conjugacy {

/// The parameters of a `MultivariateNormal`, and one value of a `NormInvWishart`.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct MeanCovariance {
  Vector<Real, D> mu;
  Matrix<Real, D> sigma;

  static constexpr const char* name = "MeanCovariance";
  /// The members, by name.
  [[nodiscard]] auto fields() const { return std::tuple{field<"mu">(mu), field<"sigma">(sigma)}; }
};
template <detail::EigenDense M, detail::EigenDense S>
MeanCovariance(M, S) -> MeanCovariance<detail::RealOf<M, S>, detail::size_of<M, S>>;

namespace detail {

/// A kernel with a `map` is given one column: the squared distances under that map.
template <Scalar T>
struct MultivariateNormalKernel {
  T constant;
  AffineMap<T> map;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return rows.sum([](const Row<V>& q) CONJUGACY_INLINE_LAMBDA { return q[0]; }) * T{-0.5};
  }
};

template <Scalar T>
struct MultivariateNormalSampler {
  AffineMap<T> map;

  [[nodiscard]] Index variates() const { return map.size; }
  void draw(VariateSource auto& source) const { source.normals(0, map.size); }
};

}  // namespace detail

/// The multivariate normal distribution.
template <Scalar Real = double, int D = Eigen::Dynamic>
class MultivariateNormal {
  using Covariance = detail::PositiveDefinite<Real, D>;

 public:
  using value_type = Vector<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "MultivariateNormal";

  /// The covariance is positive definite, and symmetric to the precision of `float` at least.
  template <detail::VectorLike M = detail::BracedVector<Real>,
            detail::CovarianceLike C = detail::BracedMatrix<Real>>
  MultivariateNormal(const M& mean, C&& covariance)
      : mean_(detail::vector_parameter<Real, D, detail::require_finite>({name, "mean"}, mean)),
        covariance_({name, "covariance"}, std::forward<C>(covariance), dimension()) {}

  /// From a draw of the prior.
  template <int E>
  explicit MultivariateNormal(const MeanCovariance<Real, E>& parameters)
      : MultivariateNormal(parameters.mu, parameters.sigma) {}

  /// The covariance is L L', for a lower triangular L with a positive diagonal.
  template <detail::VectorLike M = detail::BracedVector<Real>,
            detail::MatrixLike L = detail::BracedMatrix<Real>>
  static MultivariateNormal from_cholesky(const M& mean, const L& lower) {
    const detail::Parameter factor{name, "the Cholesky factor"};
    const auto l = detail::to_matrix<Work, D>(factor, lower, size_of(mean));
    detail::require_cholesky_factor(factor, l);
    return {mean, Covariance::from_factor({name, "covariance"}, l)};
  }

  /// The covariance is the inverse of `precision`.
  template <detail::VectorLike M = detail::BracedVector<Real>,
            detail::MatrixLike P = detail::BracedMatrix<Real>>
  static MultivariateNormal from_precision(const M& mean, const P& precision) {
    const detail::PositiveDefinite<Work, D> checked({name, "precision"}, precision, size_of(mean));
    return {mean, Covariance::from_factor({name, "covariance"}, checked.factor_of_inverse())};
  }

  /// The mean.
  [[nodiscard]] const value_type& mean() const { return mean_; }
  /// The covariance matrix.
  [[nodiscard]] const Matrix<Real, D>& covariance() const { return covariance_.matrix(); }
  /// The lower Cholesky factor of the covariance.
  [[nodiscard]] const Matrix<Real, D>& cholesky() const { return covariance_.factor(); }
  /// The number of coordinates.
  [[nodiscard]] Index dimension() const { return mean_.size(); }

  /// (x - mean)' covariance^-1 (x - mean).
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real mahalanobis_squared(const X& x) const {
    detail::VectorPoint<Real, D> point(name, x, dimension());
    return detail::squared_distance<D>(covariance_.about(mean_), point.data());
  }

  /// The log density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    return detail::narrow<Real>(log_peak() - mahalanobis_squared(x) / 2);
  }

  /// The density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The variance of each coordinate.
  [[nodiscard]] value_type variance() const { return covariance().diagonal(); }
  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The most probable value.
  [[nodiscard]] const value_type& mode() const { return mean_; }
  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(static_cast<Work>(dimension()) / 2 - log_peak());
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    auto x = detail::sized_vector<Real, D>(dimension());
    detail::draw_one<detail::vector_capacity<D>>(sampler(), rng, x.data());
    return x;
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"mean">(mean_), field<"covariance">(covariance_)};
  }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const {
    return detail::sized_kernel<D>(detail::MultivariateNormalKernel<Real>{
        detail::narrow<Real>(log_peak()), covariance_.about(mean_)});
  }
  /// What the batch draws run.
  [[nodiscard]] detail::MultivariateNormalSampler<Real> sampler() const {
    return {covariance_.about(mean_)};
  }

 private:
  using Work = Wide<Real>;

  template <detail::VectorLike M>
  static Index size_of(const M& mean) {
    return detail::checked_size<D>({name, "mean"}, detail::length({name, "mean"}, mean));
  }

  [[nodiscard]] Work log_peak() const {
    return -covariance_.log_determinant(detail::two_pi<Work>) / 2;
  }

  value_type mean_;
  Covariance covariance_;
};

template <detail::VectorLike M = detail::BracedVector<>,
          detail::CovarianceLike C = detail::BracedMatrix<>>
MultivariateNormal(const M&, C&&)
    -> MultivariateNormal<detail::RealOf<M, C>, detail::size_of<M, C>>;
template <Scalar Real, int D>
MultivariateNormal(const MeanCovariance<Real, D>&) -> MultivariateNormal<Real, D>;

}  // namespace conjugacy
