#pragma once

#include <utility>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/math/cholesky.hpp"
#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/simd/triangular.hpp"

namespace conjugacy::detail {

/// Averages a matrix with its transpose. Returns the first pair of entries that differ by more than
/// the rounding of a `float` computation, if any, and leaves those as they are.
template <Scalar T, int D>
std::pair<Index, Index> symmetrise(Matrix<T, D>& matrix) {
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index i = j + 1; i < matrix.rows(); ++i) {
      if (matrix(i, j) != matrix(j, i)) {
        const T size = sqrt(abs(matrix(i, i))) * sqrt(abs(matrix(j, j)));
        if (!(abs(matrix(i, j) - matrix(j, i)) <= 64 * static_cast<T>(epsilon<float>) * size)) {
          return {i, j};
        }
        matrix(j, i) = matrix(i, j) = matrix(i, j) / 2 + matrix(j, i) / 2;
      }
    }
  }
  return {0, 0};
}

/// Scaling the diagonal of a computed L L' by this outweighs its rounding, and that of factorising.
template <Scalar T>
T diagonal_nudge(Index size) {
  return 1 + 4 * static_cast<T>(size) * epsilon<T>;
}

template <EigenDense M>
void require_finite_entries(Parameter parameter, const M& matrix) {
  for (Index k = 0; k < matrix.size(); ++k) {
    if (!is_finite(matrix.data()[k])) {
      fail(ErrorKind::domain_error, parameter, "(", k % matrix.rows(), ", ", k / matrix.rows(),
           ") is ", matrix.data()[k], ", but must be finite");
    }
  }
}

/// Checks that a user's matrix is finite and symmetric, and makes it exactly so.
template <Scalar T, int D>
void require_symmetric(Parameter parameter, Matrix<T, D>& matrix, const char* rule) {
  require_finite_entries(parameter, matrix);
  if (const auto [i, j] = symmetrise(matrix); i != j) {
    fail(ErrorKind::domain_error, parameter, " has ", matrix(i, j), " at (", i, ", ", j, ") and ",
         matrix(j, i), " at (", j, ", ", i, "), but must be ", rule);
  }
}

/// The same, and that it is positive semidefinite to the precision of `float`.
template <Scalar T, int D>
void require_semidefinite(Parameter parameter, Matrix<T, D>& matrix) {
  constexpr const char* rule = "symmetric positive semidefinite";
  require_symmetric(parameter, matrix, rule);
  Matrix<T, D> lifted = matrix;
  lifted.diagonal() =
      lifted.diagonal().array() * static_cast<T>(diagonal_nudge<float>(matrix.rows())) +
      smallest_normal<T>;
  if (!factorise(lifted)) {
    fail(ErrorKind::domain_error, parameter, " has a negative eigenvalue, but must be ", rule);
  }
}

/// Checks that a user's matrix is finite and lower triangular, with a positive diagonal.
template <Scalar T, int D>
void require_cholesky_factor(Parameter parameter, const Matrix<T, D>& factor) {
  require_finite_entries(parameter, factor);
  for (Index j = 0; j < factor.cols(); ++j) {
    for (Index i = 0; i <= j; ++i) {
      if (i == j ? factor(i, j) <= 0 : factor(i, j) != 0) {
        fail(ErrorKind::domain_error, parameter, " has ", factor(i, j), " at (", i, ", ", j,
             "), but must be lower triangular, with a diagonal above 0");
      }
    }
  }
}

/// A symmetric positive definite matrix, kept with its lower Cholesky factor.
template <Scalar Real, int D>
class PositiveDefinite {
 public:
  using Work = Matrix<Wide<Real>, D>;

  /// Reads and checks a user's matrix.
  template <MatrixLike From>
  PositiveDefinite(Parameter parameter, const From& x, Index size)
      : matrix_(to_matrix<Real, D>(parameter, x, size)) {
    validate(parameter);
  }

  /// Takes one that is already checked.
  PositiveDefinite(Parameter parameter, PositiveDefinite checked, Index size)
      : PositiveDefinite(std::move(checked)) {
    require_size(parameter, this->size(), size);
  }

  /// The same, where only one of the two has a fixed size.
  template <int E>
    requires(E != D)
  PositiveDefinite(Parameter parameter, const PositiveDefinite<Real, E>& checked, Index size)
      : matrix_(to_matrix<Real, D>(parameter, checked.matrix(), size)),
        factor_(to_matrix<Real, D>(parameter, checked.factor(), size)) {}

  /// Takes a matrix and its factor, both computed by the library. Where rounding has cost the
  /// matrix its definiteness, it is nudged back, so that it passes the check above.
  PositiveDefinite(Parameter parameter, Work matrix, Work factor)
      : matrix_(rounded(std::move(matrix))), factor_(rounded(std::move(factor))) {
    require_finite_entries(parameter, matrix_);
    Real determinant = 1;  // after scaling; a lower bound on the least eigenvalue, up to a factor e
    for (Index j = 0; j < size(); ++j) {
      determinant *= factor_(j, j) / require_positive(parameter, matrix_(j, j)) * factor_(j, j);
    }
    if (determinant < 4 * static_cast<Real>(size()) * (diagonal_nudge<Real>(size()) - 1)) {
      nudged_factor(parameter, matrix_);
    }
  }

  /// L L', for a lower triangular L.
  static PositiveDefinite from_factor(Parameter parameter, const Work& factor) {
    const auto entry = [&](Index i, Index j) {
      return factor.row(i).head(j + 1).dot(factor.row(j).head(j + 1));
    };
    return {parameter, make_symmetric<Wide<Real>, D>(factor.rows(), entry), factor};
  }

  /// The factor of a computed matrix that would be positive definite but for rounding, which is
  /// nudged if it has to be.
  template <Scalar T>
  static Work nudged_factor(Parameter parameter, Matrix<T, D>& matrix) {
    require_finite_entries(parameter, matrix);
    Work factor = matrix.template cast<Wide<Real>>();
    const auto refill = [&](T step) {
      matrix.diagonal() *= 1 + step;
      factor = matrix.template cast<Wide<Real>>();
    };
    if (!factorise_nudged<T>(factor, refill)) {
      fail(ErrorKind::domain_error, parameter, " is not positive definite");
    }
    return factor;
  }

  [[nodiscard]] Index size() const { return matrix_.rows(); }
  [[nodiscard]] const Matrix<Real, D>& matrix() const { return matrix_; }
  [[nodiscard]] const Matrix<Real, D>& factor() const { return factor_; }

  /// The map z -> location + L z.
  [[nodiscard]] AffineMap<Real> about(const Vector<Real, D>& location) const {
    return {location.data(), factor_.data(), size()};
  }

  /// The logarithm of the determinant of (scale * matrix).
  [[nodiscard]] Wide<Real> log_determinant(Wide<Real> scale = 1) const {
    const auto root = sqrt(scale);
    return 2 *
           log_of_product<Wide<Real>>(size(), [&](Index j) { return widen(factor_(j, j)) * root; });
  }

  /// The lower factor of the inverse.
  [[nodiscard]] Work factor_of_inverse() const {
    return detail::factor_of_inverse<Wide<Real>, D>(factor_);
  }

  /// scale * matrix.
  [[nodiscard]] PositiveDefinite scaled(Parameter parameter, Wide<Real> scale) const {
    return {parameter, matrix_.template cast<Wide<Real>>() * scale,
            factor_.template cast<Wide<Real>>() * sqrt(scale)};
  }

  /// The factor is saved too, since it can hold digits that the matrix has lost.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"matrix">(matrix_), hidden_field<"factor">(factor_)};
  }
  static PositiveDefinite from_fields(const Matrix<Real, D>& matrix,
                                      const Matrix<Real, D>& factor) {
    constexpr Parameter saved{"saved state", "the matrix"};
    constexpr Parameter saved_factor{"saved state", "the factor"};
    PositiveDefinite result(saved, matrix, checked_size<D>(saved, matrix.rows()));
    result.factor_ = to_matrix<Real, D>(saved_factor, factor, matrix.rows());
    require_cholesky_factor(saved_factor, result.factor_);
    for (Index j = 0; j < matrix.cols(); ++j) {
      for (Index i = j; i < matrix.rows(); ++i) {
        const Real error = abs(factor.row(i).dot(factor.row(j)) - matrix(i, j));
        // The most that nudging can have moved the matrix.
        if (!(error <= 4 * sqrt(epsilon<Real>) * sqrt(matrix(i, i)) * sqrt(matrix(j, j)))) {
          fail(ErrorKind::domain_error, saved, " has ", matrix(i, j), " at (", i, ", ", j,
               "), which does not match its factor");
        }
      }
    }
    return result;
  }

 private:
  static Matrix<Real, D> rounded(Work matrix) {
    if constexpr (std::same_as<Real, Wide<Real>>) {
      return matrix;
    } else {
      return matrix.template cast<Real>();
    }
  }

  void validate(Parameter parameter) {
    constexpr const char* rule = "symmetric positive definite";
    require_symmetric(parameter, matrix_, rule);
    Work factor = matrix_.template cast<Wide<Real>>();
    if (!factorise(factor)) {
      fail(ErrorKind::domain_error, parameter, " has an eigenvalue of 0 or less, but must be ",
           rule);
    }
    factor_ = rounded(std::move(factor));
  }

  Matrix<Real, D> matrix_;
  Matrix<Real, D> factor_;
};

/// A user's matrix, or one that the library has already factorised.
template <class T>
concept CovarianceLike =
    MatrixLike<std::remove_cvref_t<T>> || requires(T x) { x.log_determinant(); };

template <Scalar Real, int D>
Index row_count(const PositiveDefinite<Real, D>& x) {
  return x.size();
}

}  // namespace conjugacy::detail
