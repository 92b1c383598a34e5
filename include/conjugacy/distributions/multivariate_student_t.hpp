#pragma once

#include "conjugacy/distributions/detail/elliptical.hpp"
#include "conjugacy/distributions/detail/student.hpp"

// MultivariateStudentT(dof, location, shape), with q = (x - location)' shape^-1 (x - location):
//   p(x) = Gamma((dof + D) / 2) / (Gamma(dof / 2) sqrt(det(pi dof shape))) (1 + q / dof)^(-(dof +
//   D) / 2)

namespace conjugacy {
namespace detail {

/// Its one column is the squared distance under `map`.
template <Scalar T>
struct MultivariateStudentKernel {
  T constant;
  T exponent;
  Divisor<T> dof;
  AffineMap<T> map;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return exponent *
           rows.sum_log1p([&](const Row<V>& q) CONJUGACY_INLINE_LAMBDA { return q[0] / dof; });
  }
};

template <Scalar T>
struct MultivariateStudentSampler {
  StudentFactor<T> factor;
  T limit;  // on the factor, so that the draw is finite
  AffineMap<T> map;

  [[nodiscard]] Index variates() const { return map.size + 2; }
  void draw(VariateSource auto& source) const {
    source.normals(0, map.size);
    factor.draw(source);
  }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    const V stretch = detail::min(factor.times(V(T{1}), in), limit);
    for (Index j = 0; j < map.size; ++j) {
      out.set(j, in[j] * stretch);
    }
  }
};

}  // namespace detail

/// The multivariate t distribution: the predictive of a normal whose covariance is unknown.
template <Scalar Real = double, int D = Eigen::Dynamic>
class MultivariateStudentT {
 public:
  using value_type = Vector<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "MultivariateStudentT";

  /// `dof` is above 0, and `shape` is symmetric positive definite. At D = 1 it is the scale
  /// squared.
  template <Number N, detail::VectorLike M = detail::BracedVector<Real>,
            detail::CovarianceLike S = detail::BracedMatrix<Real>>
  MultivariateStudentT(N dof, const M& location, S&& shape)
      : dof_(detail::require_positive({name, "dof"}, static_cast<Real>(dof))),
        location_(detail::vector_parameter<Real, D, detail::require_finite>({name, "location"},
                                                                            location)),
        shape_({name, "shape"}, std::forward<S>(shape), dimension()) {}

  /// The degrees of freedom.
  [[nodiscard]] Real dof() const { return dof_; }
  /// The centre.
  [[nodiscard]] const value_type& location() const { return location_; }
  /// The shape matrix, which the covariance tends to as `dof` grows.
  [[nodiscard]] const Matrix<Real, D>& shape() const { return shape_.matrix(); }
  /// The lower Cholesky factor of `shape`.
  [[nodiscard]] const Matrix<Real, D>& shape_cholesky() const { return shape_.factor(); }
  /// The number of coordinates.
  [[nodiscard]] Index dimension() const { return location_.size(); }

  /// The log density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    detail::VectorPoint<Real, D> point(name, x, dimension());
    const Work q = detail::squared_distance<D>(shape_.about(location_), point.data());
    const Work log_base =
        detail::is_finite(q) || !point.is_all_finite()
            ? detail::log1p_quotient(q, v())
            : detail::log_squared_distance(location_, shape_.factor(), point.data()) - log(v());
    return detail::narrow<Real>(density()(shape_.log_determinant(), log_base));
  }

  /// The density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean; undefined up to 1 degree of freedom.
  [[nodiscard]] const value_type& mean() const {
    detail::require_student_moment({name, "mean"}, dof_, 1);
    return location_;
  }

  /// The variance of each coordinate; infinite up to 2 degrees of freedom, and undefined up to 1.
  [[nodiscard]] value_type variance() const {
    return shape().diagonal() * detail::student_variance({name, "variance"}, dof_);
  }

  /// The covariance matrix. Where the variances are infinite, so is every entry.
  [[nodiscard]] Matrix<Real, D> covariance() const {
    const Real factor = detail::student_variance({name, "covariance"}, dof_);
    return detail::make_symmetric<Real, D>(
        dimension(), [&](Index i, Index j) { return dof_ > 2 ? factor * shape()(i, j) : factor; });
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The most probable value.
  [[nodiscard]] const value_type& mode() const { return location_; }
  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::student_entropy(v(), dimension()) +
                                shape_.log_determinant() / 2);
  }

  /// One draw, always finite.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    auto x = detail::sized_vector<Real, D>(dimension());
    detail::draw_one<detail::vector_capacity<D> + 2>(sampler(), rng, x.data());
    return x;
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"dof">(dof_), field<"location">(location_), field<"shape">(shape_)};
  }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const {
    return detail::sized_kernel<D>(detail::MultivariateStudentKernel<Real>{
        detail::narrow<Real>(density()(shape_.log_determinant(), 0)),
        detail::narrow<Real>(density().exponent),
        {dof_},
        shape_.about(location_)});
  }
  /// What the batch draws run.
  [[nodiscard]] detail::MultivariateStudentSampler<Real> sampler() const {
    const Real reach =
        sqrt(std::max(shape().diagonal().maxCoeff(), Real{1})) * static_cast<Real>(dimension());
    return {{dof_ / 2, dimension()}, detail::largest<Real> / 32 / reach, shape_.about(location_)};
  }

 private:
  using Work = Wide<Real>;

  [[nodiscard]] Work v() const { return dof_; }
  [[nodiscard]] auto density() const { return detail::StudentDensity<Work>::of(v(), dimension()); }

  Real dof_;
  value_type location_;
  detail::PositiveDefinite<Real, D> shape_;
};

template <Number N, detail::VectorLike M = detail::BracedVector<>,
          detail::CovarianceLike S = detail::BracedMatrix<>>
MultivariateStudentT(N, const M&, S&&)
    -> MultivariateStudentT<detail::RealOf<M, S>, detail::size_of<M, S>>;

}  // namespace conjugacy
