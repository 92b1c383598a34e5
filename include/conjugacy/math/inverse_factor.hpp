#pragma once

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/math/padded.hpp"

namespace conjugacy::detail {

/// Writes the rows of the unit lower triangular W with (L L')^-1 = W' diag(L)^-2 W, as padded
/// vectors that were all 0.
template <int D, EigenDense M, Scalar T>
void invert_factor(const M& lower, T* rows) {
  const Index size = lower.rows();
  const Index stride = padded_size(size);
  PaddedScratch<T, D, 2> memory(2 * stride);
  T* const scales = memory.data();
  T* const multiples = scales + stride;
  across_coordinates<T, D>(size, [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    for (Index i = 0; i < size; ++i) {
      scales[i] = -1 / lower(i, i);
      for (Index k = 0; k < i; ++k) {
        multiples[k] = lower(i, k) * scales[k];
      }
      for (Index j = 0; j < i; j += width<V>) {
        store(rows + i * stride + j, combine<V>(rows + j, stride, multiples, j, i));
      }
      rows[i * stride + i] = 1;
    }
  });
}

/// A positive definite A, held as A^-1 = W' diag(r) W with W unit lower triangular. Unlike a
/// Cholesky factor it needs no solve, so no step of a distance or of a rank-one change waits for
/// the one before. The change is method C1 of Gill, Golub, Murray and Saunders ("Methods for
/// modifying matrix factorizations", 1974), applied to the inverse.
///
/// A fresh factor has a relative error near epsilon sqrt(k), where k is the sum of A_jj (A^-1)_jj:
/// a condition number that no choice of units changes. Each change rounds as much again. The `wear`
/// of a pivot is the sum of the squares of those errors, in units of epsilon and of that pivot.
template <Scalar T, int D>
class InverseFactor {
 public:
  /// Everything that the factor holds.
  struct Saved {
    Matrix<T, D> rows;
    Vector<T, D> precisions;
    Vector<T, D> diagonal;
    Vector<T, D> wear;

    [[nodiscard]] auto fields() const {
      return std::tuple{field<"rows">(rows), field<"precisions">(precisions),
                        field<"diagonal">(diagonal), field<"wear">(wear)};
    }
  };

  explicit InverseFactor(Index size) : vectors_(size), rows_(size, size) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return rows_.size(); }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return rows_.stride(); }
  /// Row i of W.
  [[nodiscard]] CONJUGACY_INLINE const T* row(Index i) const { return rows_[i]; }
  /// Entry i of r.
  [[nodiscard]] CONJUGACY_INLINE T precision(Index i) const { return vectors_[precisions][i]; }
  /// The diagonal of A^-1, padded.
  [[nodiscard]] CONJUGACY_INLINE const T* inverse_diagonal() const { return vectors_[inverses]; }
  /// The condition number k.
  [[nodiscard]] CONJUGACY_INLINE T condition() const { return condition_; }
  /// Whether what is computed from the factor has 9 right digits, in `double`.
  [[nodiscard]] bool keeps_nine_digits() const { return most_wear_ + condition_ <= nine_digits; }

  /// Starts again from the lower Cholesky factor of A.
  template <EigenDense M>
  void assign(const M& lower) {
    rows_.clear();
    vectors_.clear();
    invert_factor<D>(lower, rows_[0]);
    for (Index j = 0; j < size(); ++j) {
      vectors_[precisions][j] = 1 / lower(j, j) / lower(j, j);
      Vector<T>::Map(vectors_[diagonal] + j, size() - j) +=
          lower.col(j).tail(size() - j).cwiseAbs2();
    }
    most_wear_ = 0;
    measure_anywhere();
  }

  /// Writes p = W v for a padded v, and returns v' A^-1 v, which is the sum of r p^2; or that sum
  /// without its last term.
  template <Lanes V, bool WithLast = true>
  CONJUGACY_INLINE T whiten(const T* v, T* p) const {
    const Index step = stride();
    const T* w = row(0);
    const T* const r = vectors_[precisions];
    T distance = 0;
    for (Index i = 0, end = size(); i < end; ++i, w += step) {
      V sum = load<V>(w) * load<V>(v);
      for (Index j = width<V>; j <= i; j += width<V>) {
        sum = mul_add(load<V>(w + j), load<V>(v + j), sum);
      }
      const T entry = p[i] = lane_sum(sum);
      if (WithLast || i + 1 < end) {
        distance += entry * r[i] * entry;
      }
    }
    return distance;
  }

  /// Adds c v v' to A, given p = W v, which it overwrites. False if the result is much less
  /// accurate than a fresh factor, and must be assigned anew.
  template <Lanes V>
  CONJUGACY_INLINE bool add_outer(T c, const T* v, T* p) {
    const Index count = size();
    PaddedScratch<T, D> memory(count);
    T* const gains = memory.data();
    T* const r = vectors_[precisions];
    T* const worn = vectors_[wear];
    T ratio = 1;  // of the determinants of the leading rows, after and before
    T inverse = 1;
    T most = 0;
    V mixed = T{0};  // the old W rounds, and is then applied to the new A
    for (Index j = 0; j < count; j += width<V>) {
      const V entry = load<V>(v + j);
      const V own = mul_add(V(entry * c), entry, load<V>(vectors_[diagonal] + j));
      store(vectors_[diagonal] + j, own);
      mixed = mul_add(own, load<V>(vectors_[inverses] + j), mixed);
    }
    const T rounding = detail::max(condition_, lane_sum(mixed));
    for (Index i = 0; i < count; ++i) {
      gains[i] = c * r[i] * p[i];
      const T before = std::exchange(ratio, ratio + gains[i] * p[i]);
      p[i] *= -std::exchange(inverse, 1 / ratio);
      const T shrinkage = before * inverse;
      r[i] *= shrinkage;
      worn[i] = (worn[i] + rounding) * (shrinkage * shrinkage);
      most = detail::max(most, r[i] >= smallest_normal<T> ? worn[i] : infinity<T>);
    }
    V sum = T{0};
    measure<V>([&](Index i, Index j, T* w) CONJUGACY_INLINE_LAMBDA {
      const V old = load<V>(w);
      const V before = i == j ? V(T{0}) : sum;
      sum = mul_add(old, gains[i], before);
      store(w, mul_add(before, p[i], old));
    });
    most_wear_ = most;
    return most < std::clamp<T>(nine_digits, 16 * abs(condition_), 0x1p16 * abs(condition_));
  }

  [[nodiscard]] Saved saved() const {
    const auto each = [&](Index k) { return Vector<T, D>::Map(vectors_[k], size()); };
    return {Rows(row(0), size(), size(), Eigen::OuterStride<>(stride())), each(precisions),
            each(diagonal), each(wear)};
  }

  /// Takes a saved factor in place of this fresh one, if the two agree to rounding.
  void restore(const Saved& from) {
    const Index n = size();
    if (from.rows.rows() != n || from.rows.cols() != n || from.precisions.size() != n ||
        from.diagonal.size() != n || from.wear.size() != n) {
      return;
    }
    const Saved own = saved();
    const T tolerance = 4096 * epsilon<T> * sqrt(condition_);
    const auto agree = [&](T a, T b, T scale) { return abs(a - b) * scale <= tolerance; };
    for (Index i = 0; i < n; ++i) {
      bool same = agree(from.precisions[i], own.precisions[i], 1 / own.precisions[i]) &&
                  agree(from.diagonal[i], own.diagonal[i], 0x1p-8 / own.diagonal[i]) &&
                  from.precisions[i] > 0 && from.wear[i] >= 0;
      for (Index j = 0; j < n; ++j) {
        same = same && (j < i ? agree(from.rows(i, j), own.rows(i, j),
                                      sqrt(own.precisions[i]) * sqrt(own.diagonal[j]))
                              : from.rows(i, j) == own.rows(i, j));
      }
      if (!same) {
        return;
      }
    }
    for (Index i = 0; i < n; ++i) {
      Vector<T, D>::Map(rows_[i], n) = from.rows.row(i);
      vectors_[precisions][i] = from.precisions[i];
      vectors_[diagonal][i] = from.diagonal[i];
      vectors_[wear][i] = from.wear[i];
    }
    most_wear_ = from.wear.maxCoeff();
    measure_anywhere();
  }

 private:
  using Rows = Eigen::Map<const Eigen::Matrix<T, D, D, Eigen::RowMajor>, 0, Eigen::OuterStride<>>;
  enum Place : std::uint8_t { precisions, diagonal, inverses, wear, places };
  static constexpr double nine_digits = 0x1p40;  // epsilon times its root is 2e-10

  /// Finds the diagonal of A^-1, and the condition number. It goes down each pack of columns of W,
  /// and first lets `change(i, j, place)` alter each entry.
  template <Lanes V, class Change>
  CONJUGACY_INLINE void measure(const Change& change) {
    const Index count = size();
    const Index step = stride();
    const T* const r = vectors_[precisions];
    V total = T{0};
    for (Index j = 0; j < count; j += width<V>) {
      V sum = T{0};
      T* w = rows_[j] + j;
      for (Index i = j; i < count; ++i, w += step) {
        change(i, j, w);
        sum = mul_add(V(load<V>(w) * r[i]), load<V>(w), sum);
      }
      store(vectors_[inverses] + j, sum);
      total = mul_add(sum, load<V>(vectors_[diagonal] + j), total);
    }
    condition_ = lane_sum(total);
  }
  void measure_anywhere() {
    across_coordinates<T, D>(
        size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA { measure<V>([](Index, Index, T*) {}); });
  }

  PaddedVectors<T, D, places> vectors_;
  PaddedVectors<T, D, D> rows_;
  T condition_ = 0;
  T most_wear_ = 0;
};

}  // namespace conjugacy::detail
