#pragma once

#include "conjugacy/inference/accumulators/linear_rows.hpp"
#include "conjugacy/math/cholesky.hpp"

namespace conjugacy::detail {

/// A least-squares problem in square-root form: a lower triangular F, with F F' the sum of z z'
/// over its rows z = (features, response). Rows are rotated in. It stays off the heap up to D = 64.
template <Scalar T, int D>
class LeastSquares {
  static constexpr int wide = with_response<D>;
  Scratch<T, vector_capacity<wide> * vector_capacity<wide>> memory_;

 public:
  Eigen::Map<Matrix<T, wide>> factor;

  /// With no rows.
  explicit LeastSquares(Index size)
      : memory_((size + 1) * (size + 1)), factor(memory_.data(), size + 1, size + 1) {
    factor.setZero();
  }

  /// With the rows of some statistics alone, which must determine the solution.
  template <class Rows>
    requires(!std::integral<Rows>)
  explicit LeastSquares(const Rows& rows) : LeastSquares(rows.dimension()) {
    rows.for_each_root([&](T* row) { add(row); });
    for (Index j = 0; j < size(); ++j) {
      if (!(factor(j, j) > 16 * epsilon<T> * factor.row(j).norm())) {
        fail(ErrorKind::domain_error, "fit_mle: the observations do not determine coordinate ", j,
             ", which depends on those before it");
      }
    }
  }

  [[nodiscard]] Index size() const { return factor.rows() - 1; }
  /// Overwrites the row.
  void add(T* row) { add_outer_product(factor, row); }
  /// The least sum of squares.
  [[nodiscard]] T residual() const { return factor(size(), size()) * factor(size(), size()); }

  /// The weights that reach it.
  [[nodiscard]] Vector<T, D> solution() const {
    Vector<T, D> weights = factor.row(size()).head(size());
    solve_transposed(factor, weights.data(), size());
    return weights;
  }
};

}  // namespace conjugacy::detail
