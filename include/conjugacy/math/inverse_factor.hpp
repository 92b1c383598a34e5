#pragma once

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/math/compensated_arrays.hpp"
#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/simd/elementary.hpp"

namespace conjugacy::detail {

/// A positive definite A, held as A^-1 = W' diag(r) W with W unit lower triangular. Unlike a
/// Cholesky factor it needs no solve, so no step of a distance or of a rank-one change waits for
/// the one before. The change is method C1 of Gill, Golub, Murray and Saunders ("Methods for
/// modifying matrix factorizations", 1974), applied to the inverse.
template <Scalar T, int D>
class InverseFactor {
 public:
  /// Everything that the factor holds.
  struct Saved {
    Matrix<T, D> rows;
    Vector<T, D> precisions;
    Vector<T, D> wear;
    T log_determinant;
    T growth;

    [[nodiscard]] auto fields() const {
      return std::tuple{field<"rows">(rows), field<"precisions">(precisions), field<"wear">(wear),
                        field<"log_determinant">(log_determinant), field<"growth">(growth)};
    }
  };

  /// The roundings that may build up, in units of the matrix, before it has to be factorised anew.
  static constexpr T most_wear = 4096;

  explicit InverseFactor(Index size) : pivots_(size), rows_(size, size) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return pivots_.size(); }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return padded_size(size()); }
  [[nodiscard]] T precision(Index i) const { return pivots_[i].precision; }
  [[nodiscard]] T log_determinant() const { return log_determinant_ + growth_; }

  /// Starts again from the lower Cholesky factor of A.
  template <EigenDense M>
  void assign(const M& lower) {
    rows_.clear();
    for (Index i = 0; i < size(); ++i) {
      row(i)[i] = 1;
      for (Index k = 0; k < i; ++k) {
        Vector<T>::Map(row(i), k + 1) -= lower(i, k) / lower(k, k) * Vector<T>::Map(row(k), k + 1);
      }
      pivots_[i] = {1 / lower(i, i) / lower(i, i), 0};
    }
    log_determinant_ = 2 * log_of_product<T>(size(), [&](Index j) { return lower(j, j); });
    growth_ = 0;
  }

  /// Writes p = W v, and returns v' A^-1 v, for a padded vector v.
  template <Lanes V>
  CONJUGACY_INLINE T whiten(const T* v, T* p) const {
    const Index step = stride();
    const T* w = row(0);
    T distance = 0;
    for (Index i = 0, count = size(); i < count; ++i, w += step) {
      V sum = load<V>(w) * load<V>(v);
      for (Index j = width<V>; j <= i; j += width<V>) {
        sum = mul_add(load<V>(w + j), load<V>(v + j), sum);
      }
      const T entry = p[i] = lane_sum(sum);
      distance += entry * pivots_[i].precision * entry;
    }
    return distance;
  }

  /// Adds c v v' to A, given p = W v, which it overwrites. False if the result has lost too many
  /// digits, and must be assigned anew.
  template <Lanes V>
  CONJUGACY_INLINE bool add_outer(T c, T* p) {
    const Index count = size();
    const Index step = stride();
    PaddedScratch<T, D> memory(count);
    T* const gains = memory.data();
    T ratio = 1;  // of the determinants of the leading rows, after and before
    T inverse = 1;
    bool sound = true;
    for (Index i = 0; i < count; ++i) {
      Pivot& pivot = pivots_[i];
      gains[i] = c * pivot.precision * p[i];
      const T before = std::exchange(ratio, ratio + gains[i] * p[i]);
      p[i] *= -std::exchange(inverse, 1 / ratio);
      pivot = {pivot.precision * (before * inverse), (pivot.wear + 1) * (before * inverse)};
      sound = sound && pivot.wear < most_wear && pivot.precision >= smallest_normal<T>;
    }
    growth_ += log_ratio(ratio, T{1});
    for (Index j = 0; j < count; j += width<V>) {
      V sum = T{0};
      T* w = row(j) + j;
      for (Index i = j; i < count; ++i, w += step) {
        const V old = load<V>(w);
        store(w, mul_add(sum, p[i], old));
        sum = mul_add(old, gains[i], sum);
      }
    }
    return sound;
  }

  [[nodiscard]] Saved saved() const {
    return {Rows(row(0), size(), size(), Eigen::OuterStride<>(stride())),
            make_vector<T, D>(size(), [&](Index i) { return pivots_[i].precision; }),
            make_vector<T, D>(size(), [&](Index i) { return pivots_[i].wear; }), log_determinant_,
            growth_};
  }

  /// Takes a saved factor, which must be one of `matrix`, to within `tolerance`.
  void restore(Parameter parameter, const Saved& from, const Matrix<T, D>& matrix, T tolerance) {
    const auto w = to_matrix<T, D>(parameter, from.rows, size());
    require_size(parameter, from.precisions.size(), size());
    require_size(parameter, from.wear.size(), size());
    const Vector<T, D> reach = w.cwiseAbs().lazyProduct(matrix.diagonal().cwiseSqrt());
    const Matrix<T, D> half = w.lazyProduct(matrix);
    const T logs = accurate_sum<T>(size(), [&](Index i) { return log(from.precisions[i]); });
    bool matches = abs(from.log_determinant + from.growth + logs) <= tolerance * (1 + abs(logs));
    for (Index i = 0; i < size(); ++i) {
      matches = matches && w(i, i) == 1 && from.wear[i] >= 0;
      for (Index j = 0; j < size(); ++j) {
        const T error = half.row(i).dot(w.row(j)) - (i == j ? 1 / from.precisions[i] : 0);
        matches =
            matches && abs(error) <= tolerance * reach[i] * reach[j] && (j <= i || w(i, j) == 0);
        row(i)[j] = w(i, j);
      }
      pivots_[i] = {from.precisions[i], from.wear[i]};
    }
    if (!matches) {
      fail(ErrorKind::domain_error, parameter, " does not match the prior and the statistics");
    }
    log_determinant_ = from.log_determinant;
    growth_ = from.growth;
  }

 private:
  using Rows = Eigen::Map<const Eigen::Matrix<T, D, D, Eigen::RowMajor>, 0, Eigen::OuterStride<>>;

  struct Pivot {
    T precision;
    T wear;  // each rounding stays as large as it was, while the pivot may shrink
  };

  [[nodiscard]] CONJUGACY_INLINE const T* row(Index i) const { return rows_[i]; }
  [[nodiscard]] CONJUGACY_INLINE T* row(Index i) { return rows_[i]; }

  PerCoordinate<Pivot, D> pivots_;
  PaddedVectors<T, D, D> rows_;
  T log_determinant_ = 0;
  T growth_ = 0;  // in the log determinant since `assign`, kept apart to keep its digits
};

}  // namespace conjugacy::detail
