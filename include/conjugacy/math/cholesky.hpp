#pragma once

#include <Eigen/Cholesky>
#include <algorithm>

#include "conjugacy/core/concepts.hpp"

// Operations on a lower triangular factor L, stored column by column.

namespace conjugacy::detail {

/// Replaces a symmetric matrix with its lower Cholesky factor. False if it has none.
template <EigenDense M, Scalar T = typename M::Scalar>
bool factorise(M& matrix) {
  const Eigen::LLT<Eigen::Ref<typename M::PlainObject>> in_place(matrix);
  bool valid = in_place.info() == Eigen::Success;
  for (Index j = 0; j < matrix.cols(); ++j) {
    valid = valid && matrix(j, j) > 0 && is_finite(matrix(j, j));  // LLT lets NaN through
    std::fill_n(&matrix(0, j), j, T{0});
  }
  return valid;
}

/// The same, for a computed matrix that would be positive definite but for rounding. After each
/// failure, `refill(step)` writes it again with its diagonal larger by that share.
template <Scalar T, EigenDense M, std::invocable<T> Refill>
bool factorise_nudged(M& matrix, const Refill& refill) {
  for (T step = epsilon<T>; !factorise(matrix); step *= 2) {
    if (step > sqrt(epsilon<T>)) {
      return false;
    }
    refill(step);
  }
  return true;
}

/// Turns the factor of A into that of A + v v', by Givens rotations. Overwrites v.
template <EigenDense M, Scalar T>
void add_outer_product(M& factor, T* v) {
  for (Index j = 0; j < factor.cols(); ++j) {
    const T pivot = sqrt(factor(j, j) * factor(j, j) + v[j] * v[j]);
    const T cosine = factor(j, j) / pivot;
    const T sine = v[j] / pivot;
    factor(j, j) = pivot;
    for (Index i = j + 1; i < factor.rows(); ++i) {
      const T entry = factor(i, j);
      factor(i, j) = cosine * entry + sine * v[i];
      v[i] = cosine * v[i] - sine * entry;
    }
  }
}

/// Replaces v with L^-1 v, where the entries of v before `first` are 0.
template <EigenDense M, Scalar U>
void solve_lower(const M& factor, U* v, Index first = 0) {
  for (Index j = first; j < factor.cols(); ++j) {
    const U solved = v[j] /= static_cast<U>(factor(j, j));
    for (Index i = j + 1; i < factor.rows(); ++i) {
      v[i] -= static_cast<U>(factor(i, j)) * solved;
    }
  }
}

/// log |L^-1 v|^2, however large or small that norm is. Overwrites v, which is finite.
template <EigenDense M, Scalar T>
T log_squared_norm(const M& factor, T* v) {
  auto z = Eigen::Matrix<T, Eigen::Dynamic, 1>::Map(v, factor.cols());
  const T size = z.cwiseAbs().maxCoeff();
  if (size == 0) {
    return -infinity<T>;
  }
  z /= size;
  solve_lower(factor, v);
  const T top = z.cwiseAbs().maxCoeff();
  return 2 * (log(size) + log(top)) + log((z / top).squaredNorm());
}

}  // namespace conjugacy::detail
