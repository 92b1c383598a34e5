#pragma once

#include "conjugacy/distributions/multivariate_normal.hpp"

namespace conjugacy::detail {

/// A x, for a normal x: its mean, and a lower triangular factor of its covariance, which may be
/// singular.
template <Scalar Real, int D, int Size>
struct LinearImage {
  using T = Wide<Real>;

  const char* owner;
  Vector<T, Size> mean;
  Matrix<T, Size> factor;

  template <MatrixLike A>
  LinearImage(Parameter parameter, const MultivariateNormal<Real, D>& x, const A& a)
      : owner(parameter.owner) {
    const Index rows = checked_size<Size>(parameter, row_count(a));
    const auto map = to_rectangle<T, Size, D>(parameter, a, rows, x.dimension());
    require_finite_entries(parameter, map);
    mean = map.lazyProduct(x.mean().template cast<T>());
    factor.setZero(rows, rows);
    for (Index j = 0; j < x.dimension(); ++j) {
      Vector<T, Size> column = map.lazyProduct(x.cholesky().col(j).template cast<T>());
      add_outer_product(factor, column.data());
    }
  }

  /// The distribution of that plus a normal whose covariance is positive semidefinite.
  [[nodiscard]] MultivariateNormal<Real, Size> plus(const Vector<T, Size>& shift,
                                                    const Matrix<T, Size>& covariance) const {
    const T rounding = 4 * static_cast<T>(mean.size()) * epsilon<T>;
    Matrix<T, Size> sum = factor;
    for_each_root(covariance, rounding, [&](T* root) { add_outer_product(sum, root); });
    for (Index j = 0; j < mean.size(); ++j) {
      if (!(sum(j, j) > rounding * sum.row(j).cwiseAbs().maxCoeff())) {
        fail(ErrorKind::domain_error, owner, ": coordinate ", j,
             " of the result follows from those before it, so its covariance is singular");
      }
    }
    return {mean + shift, PositiveDefinite<Real, Size>::from_factor({owner, "the result"}, sum)};
  }
};

}  // namespace conjugacy::detail
