#pragma once

#include <Eigen/Core>
#include <algorithm>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/concepts.hpp"
#include "conjugacy/simd/dispatch.hpp"

// Operations on a lower triangular factor L, stored column by column.

namespace conjugacy::detail {

/// Takes from column j of a matrix, below row j, what the factor's earlier columns account for.
template <Lanes V>
CONJUGACY_INLINE void eliminate_column(Lane<V>* matrix, Index size, Index j) {
  const auto take = [&]<Lanes U>(Index i) CONJUGACY_INLINE_LAMBDA {
    U rest = load<U>(matrix + i + j * size);
    for (Index k = 0; k < j; ++k) {
      rest = mul_add(load<U>(matrix + i + k * size), -matrix[j + k * size], rest);
    }
    store(matrix + i + j * size, rest);
  };
  Index end = size;
  for (; end > j && end >= width<V>; end -= width<V>) {  // the last may reach above the diagonal
    take.template operator()<V>(end - width<V>);
  }
  for (; end > j; --end) {
    take.template operator()<Lane<V>>(end - 1);
  }
}

/// Replaces a symmetric matrix, of which it reads the lower triangle, with its lower Cholesky
/// factor. False if it has none. Eigen's LLT lets NaN through, and does not compile for autodiff
/// types.
template <EigenDense M, Scalar T = typename M::Scalar>
bool factorise(M& matrix) {
  const Index size = matrix.cols();
  for (Index j = 0; j < size; ++j) {
    if (size < granule) {
      eliminate_column<T>(matrix.data(), size, j);
    } else if constexpr (M::ColsAtCompileTime < 0 || M::ColsAtCompileTime >= granule) {
      dispatch<T>([numbers = matrix.data(), size, j]<Lanes V>()
                      CONJUGACY_INLINE_LAMBDA { eliminate_column<V>(numbers, size, j); });
    }
    if (!(matrix(j, j) > 0 && is_finite(matrix(j, j)))) {
      return false;
    }
    const T pivot = matrix(j, j) = sqrt(matrix(j, j));
    for (Index i = 0; i < size; ++i) {
      matrix(i, j) = i < j ? T{0} : i == j ? pivot : T{matrix(i, j) / pivot};
    }
  }
  return true;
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

/// Calls `visit(v)` for vectors whose outer products sum to a positive semidefinite matrix, to its
/// rounding. The largest share of a diagonal entry goes first, so a singular matrix does no harm.
template <EigenDense M, Scalar T = typename M::Scalar, std::invocable<T*> Visit>
void for_each_root(M matrix, T rounding, const Visit& visit) {
  const auto diagonal = matrix.diagonal().cwiseMax(smallest_normal<T>).eval();
  for (Index round = 0, j = 0; round < matrix.rows(); ++round) {
    if (!(matrix.diagonal().cwiseQuotient(diagonal).maxCoeff(&j) > rounding)) {
      return;
    }
    auto root = (matrix.col(j) / sqrt(matrix(j, j))).eval();
    matrix -= root.lazyProduct(root.transpose());
    matrix.row(j).setZero();
    matrix.col(j).setZero();
    visit(root.data());
  }
}

/// Turns the factor of A into that of A + v v', by Givens rotations. Overwrites v.
template <EigenDense M, Scalar T>
void add_outer_product(M& factor, T* v) {
  for (Index j = 0; j < factor.cols(); ++j) {
    const T square = factor(j, j) * factor(j, j) + v[j] * v[j];
    T pivot = sqrt(square);
    if constexpr (std::floating_point<T>) {
      pivot = is_positive_normal(square) ? pivot : std::hypot(factor(j, j), v[j]);
    }
    if (pivot == 0) {
      continue;
    }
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

/// Replaces v with the transpose of L^-1 times v, over the leading `size` rows of L.
template <EigenDense M, Scalar T>
void solve_transposed(const M& factor, T* v, Index size) {
  for (Index j = size - 1; j >= 0; --j) {
    T rest = v[j];
    for (Index i = j + 1; i < size; ++i) {
      rest -= static_cast<T>(factor(i, j)) * v[i];
    }
    v[j] = rest / static_cast<T>(factor(j, j));
  }
}

/// The lower factor of (L L')^-1, which is the sum of the outer products of the rows of L^-1.
template <Scalar T, int D, EigenDense M>
Eigen::Matrix<T, D, D> factor_of_inverse(const M& factor) {
  const Index size = factor.rows();
  Eigen::Matrix<T, D, D> result = Eigen::Matrix<T, D, D>::Zero(size, size);
  for (Index j = 0; j < size; ++j) {
    Eigen::Matrix<T, D, 1> row = Eigen::Matrix<T, D, 1>::Unit(size, j);
    solve_transposed(factor, row.data(), j + 1);
    add_outer_product(result, row.data());
  }
  return result;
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
