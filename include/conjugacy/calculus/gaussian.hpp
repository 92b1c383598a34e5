// The algebra of normal and t distributions. Every result is built from Cholesky factors by
// rotations, with no subtraction of covariances, so it stays positive definite.
#pragma once

#include <utility>

#include "conjugacy/core/indices.hpp"
#include "conjugacy/distributions/multivariate_normal.hpp"
#include "conjugacy/distributions/multivariate_student_t.hpp"
#include "conjugacy/distributions/normal.hpp"
#include "conjugacy/inference/verbs.hpp"
#include "conjugacy/pairs/linear_gaussian.hpp"
#include "conjugacy/pairs/normal_known_variance.hpp"

namespace conjugacy {

namespace detail {

/// A location and a factor, with the coordinates in another order.
template <Scalar Real, int D>
struct Reordered {
  using T = Wide<Real>;

  Index count;  // of the chosen coordinates, which come first
  Vector<T, D> location;
  Matrix<T, D> factor;

  template <VectorLike Indices>
  Reordered(const char* owner, const Vector<Real, D>& centre, const Matrix<Real, D>& lower,
            const Indices& indices)
      : count(length({owner, "indices"}, indices)),
        factor(Matrix<T, D>::Zero(centre.size(), centre.size())) {
    const auto order = chosen_first<D>({owner, "indices"}, indices, centre.size());
    location = make_vector<T, D>(order.size(), [&](Index i) { return centre[order[i]]; });
    for (Index j = 0; j < order.size(); ++j) {
      auto column = make_vector<T, D>(order.size(), [&](Index i) { return lower(order[i], j); });
      add_outer_product(factor, column.data());
    }
  }

  /// Moves the rest by the values of the chosen, and returns the squared distance of those.
  template <VectorLike Values>
  T observe(const Values& values) {
    const Index rest = require_some_left(count, location.size());
    Vector<T, D> z = Vector<T, D>::Zero(location.size());
    read_vector({"conditional", "values"}, values, count, z.data());
    for (Index i = 0; i < count; ++i) {
      z[i] = require_finite({"conditional", "values", i}, z[i]) - location[i];
    }
    solve_lower(factor.topLeftCorner(count, count), z.data());
    location.tail(rest) += factor.bottomRows(rest).lazyProduct(z);
    return z.squaredNorm();
  }

  /// The matrix of `size` coordinates from `first`, given those before them.
  template <int Size>
  [[nodiscard]] PositiveDefinite<Real, Size> matrix(const char* owner, Index first, Index size,
                                                    T stretch = 1) const {
    checked_size<Size>({owner, "indices"}, size);
    return PositiveDefinite<Real, Size>::from_factor(
        {owner, "the result"}, factor.block(first, first, size, size) * stretch);
  }
};

/// The sizes of a marginal and of a conditional: fixed if D and the number of indices both are.
template <int D, class Indices>
inline constexpr int chosen_size = D > 0 ? size_of<Indices> : Eigen::Dynamic;
template <int D, class Indices>
inline constexpr int rest_size =
    chosen_size<D, Indices> >= 0 && size_of<Indices> < D ? D - size_of<Indices> : Eigen::Dynamic;

}  // namespace detail

/// The distribution of the coordinates at `indices`, in that order. Its size is fixed where D is
/// and the indices are a `std::array`.
template <Scalar Real, int D, detail::VectorLike Indices = detail::BracedVector<>>
[[nodiscard]] auto marginal(const MultivariateNormal<Real, D>& d, const Indices& indices) {
  constexpr int size = detail::chosen_size<D, Indices>;
  const detail::Reordered<Real, D> x("marginal", d.mean(), d.cholesky(), indices);
  return MultivariateNormal<Real, size>(x.location.head(x.count),
                                        x.template matrix<size>("marginal", 0, x.count));
}

/// The same, for a t distribution.
template <Scalar Real, int D, detail::VectorLike Indices = detail::BracedVector<>>
[[nodiscard]] auto marginal(const MultivariateStudentT<Real, D>& d, const Indices& indices) {
  constexpr int size = detail::chosen_size<D, Indices>;
  const detail::Reordered<Real, D> x("marginal", d.location(), d.shape_cholesky(), indices);
  return MultivariateStudentT<Real, size>(d.dof(), x.location.head(x.count),
                                          x.template matrix<size>("marginal", 0, x.count));
}

/// The distribution of the other coordinates, given that those at `indices` have these values.
template <Scalar Real, int D, detail::VectorLike Indices = detail::BracedVector<>,
          detail::VectorLike Values = detail::BracedVector<Real>>
[[nodiscard]] auto conditional(const MultivariateNormal<Real, D>& d, const Indices& indices,
                               const Values& values) {
  constexpr int size = detail::rest_size<D, Indices>;
  detail::Reordered<Real, D> x("conditional", d.mean(), d.cholesky(), indices);
  x.observe(values);
  const Index rest = d.dimension() - x.count;
  return MultivariateNormal<Real, size>(x.location.tail(rest),
                                        x.template matrix<size>("conditional", x.count, rest));
}

/// The same, for a t distribution. Each given coordinate adds a degree of freedom.
template <Scalar Real, int D, detail::VectorLike Indices = detail::BracedVector<>,
          detail::VectorLike Values = detail::BracedVector<Real>>
[[nodiscard]] auto conditional(const MultivariateStudentT<Real, D>& d, const Indices& indices,
                               const Values& values) {
  constexpr int size = detail::rest_size<D, Indices>;
  detail::Reordered<Real, D> x("conditional", d.location(), d.shape_cholesky(), indices);
  const Wide<Real> distance = x.observe(values);
  const Wide<Real> dof = d.dof() + static_cast<Wide<Real>>(x.count);
  const Index rest = d.dimension() - x.count;
  return MultivariateStudentT<Real, size>(
      dof, x.location.tail(rest),
      x.template matrix<size>("conditional", x.count, rest, sqrt((d.dof() + distance) / dof)));
}

/// The distribution of A x + b + noise. The noise's covariance may be singular, but the result's
/// must not be.
template <Scalar Real, int D, detail::MatrixLike A = detail::BracedMatrix<Real>,
          detail::VectorLike B = detail::BracedVector<Real>,
          detail::MatrixLike Q = detail::BracedMatrix<Real>>
[[nodiscard]] auto affine(const MultivariateNormal<Real, D>& d, const A& a, const B& b,
                          const Q& noise_covariance) {
  using T = Wide<Real>;
  constexpr int size = detail::rows_of<A>;
  const detail::LinearImage<Real, D, size> image({"affine", "A"}, d, a);
  auto noise = detail::to_matrix<T, size>({"affine", "noise_covariance"}, noise_covariance,
                                          image.mean.size());
  detail::require_semidefinite({"affine", "noise_covariance"}, noise);
  const auto shift = detail::to_vector<T, size>({"affine", "b"}, b, image.mean.size());
  return image.plus(shift, noise);
}

/// The distribution of A x + b.
template <Scalar Real, int D, detail::MatrixLike A = detail::BracedMatrix<Real>,
          detail::VectorLike B = detail::BracedVector<Real>>
[[nodiscard]] auto affine(const MultivariateNormal<Real, D>& d, const A& a, const B& b) {
  return affine(d, a, b,
                Matrix<Real, detail::rows_of<A>>::Zero(detail::row_count(a), detail::row_count(a)));
}

/// a(x) b(x) = exp(log_constant) density(x).
template <Distribution D>
struct DensityProduct {
  D density;
  Wide<typename D::scalar_type> log_constant;
};

/// The product of two normal densities: what two independent estimates of one thing say together.
template <Scalar Real, int D, int E>
[[nodiscard]] DensityProduct<MultivariateNormal<Real, D>> product(
    const MultivariateNormal<Real, D>& a, const MultivariateNormal<Real, E>& b) {
  detail::require_size({"product", "the second density"}, b.dimension(), a.dimension());
  using L = LinearGaussian<Real, D>;
  Statistics<L> seen(a.dimension());
  seen.add(Measurement<Real, D>::of_state(b));
  return {posterior<L>(a, seen), log_evidence<L>(a, seen)};
}

/// The same, for one number.
template <Scalar Real>
[[nodiscard]] DensityProduct<Normal<Real>> product(const Normal<Real>& a, const Normal<Real>& b) {
  const NoisyValue<Real> seen{b.mean(), Variance{b.variance()}};
  return {posterior<NormalKnownVariance<Real>>(a, seen),
          log_evidence<NormalKnownVariance<Real>>(a, seen)};
}

}  // namespace conjugacy
