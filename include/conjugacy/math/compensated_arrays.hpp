// Vectors and symmetric matrices of compensated numbers, with high and low parts apart so that
// updates run on lanes.
#pragma once

#include <algorithm>

#include "conjugacy/math/compensated.hpp"
#include "conjugacy/math/padded.hpp"

namespace conjugacy::detail {

template <Lanes V>
CONJUGACY_INLINE Compensated<V> load_parts(const Lane<V>* high, Index stride) {
  return {load<V>(high), load<V>(high + stride)};
}

template <Lanes V>
CONJUGACY_INLINE void store_parts(Lane<V>* high, Index stride, const Compensated<V>& x) {
  store(high, x.high);
  store(high + stride, x.low);
}

/// A temporary vector.
template <Scalar T, int D>
class CompensatedColumn {
 public:
  /// With every entry still to be set, the padding included.
  CONJUGACY_INLINE explicit CompensatedColumn(Index size)
      : stride_(padded_size(size)), parts_(2 * stride_) {}

  template <std::invocable<Index> F>
  CONJUGACY_INLINE CompensatedColumn(Index size, const F& entry) : CompensatedColumn(size) {
    for (Index j = 0; j < stride_; ++j) {
      set(j, j < size ? entry(j) : Compensated<T>{});
    }
  }

  template <Lanes V>
  CONJUGACY_INLINE void set(Index j, const Compensated<V>& x) {
    store_parts(parts_.data() + j, stride_, x);
  }

  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> at(Index j) const {
    return load_parts<V>(parts_.data() + j, stride_);
  }

  CONJUGACY_INLINE Compensated<T> operator[](Index j) const { return at(j); }

 private:
  Index stride_;
  PaddedScratch<T, D, 2> parts_;
};

/// The matrix a b'.
template <Scalar T, int D>
struct Outer {
  const CompensatedColumn<T, D>& a;
  const CompensatedColumn<T, D>& b;

  /// A function of the row.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE auto column(Index j) const {
    return [&left = a, right = Compensated<V>{b[j].high, b[j].low}](Index i)
               CONJUGACY_INLINE_LAMBDA { return left.template at<V>(i) * right; };
  }
};

/// A symmetric matrix, of which only entries with i >= j mean anything.
template <Scalar T, int D>
class CompensatedTriangle {
 public:
  explicit CompensatedTriangle(Index size) : parts_(size, 2 * size) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return parts_.size(); }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return parts_.stride(); }

  /// The entries from (i, j) down.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> at(Index i, Index j) const {
    return load_parts<V>(parts_[2 * j] + i, stride());
  }
  CONJUGACY_INLINE Compensated<T> operator()(Index i, Index j) const { return at<T>(i, j); }

  void clear() { parts_.clear(); }

  /// Sets each entry to `entry(i, j)`.
  template <std::invocable<Index, Index> F>
  void update(const F& entry) {
    for (Index j = 0; j < size(); ++j) {
      for (Index i = 0; i < size(); ++i) {
        store_parts(parts_[2 * j] + i, stride(), i >= j ? entry(i, j) : Compensated<T>{});
      }
    }
  }

  /// Adds a b'.
  template <Lanes V>
  CONJUGACY_INLINE void add_outer(const CompensatedColumn<T, D>& a,
                                  const CompensatedColumn<T, D>& b) {
    add_columns<V>([&](Index j)
                       CONJUGACY_INLINE_LAMBDA { return Outer<T, D>{a, b}.template column<V>(j); });
  }

  /// Adds the matrix whose entries from (i, j) down are `entries.operator()<V>(i, j)`.
  template <class Entries>
  void add(const Entries& entries) {
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      add_columns<V>([&](Index j) CONJUGACY_INLINE_LAMBDA {
        return [&, j](Index i)
                   CONJUGACY_INLINE_LAMBDA { return entries.template operator()<V>(i, j); };
      });
    });
  }

  /// Multiplies every entry.
  void scale(T factor) {
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0; j < size(); ++j) {
        for (Index i = j & -width<V>; i < size(); i += width<V>) {
          store_parts(parts_[2 * j] + i, stride(), at<V>(i, j).scaled(factor));
        }
      }
    });
  }

  /// Writes the lower triangle of this plus an outer product, rounded, to a square matrix.
  void write_sum(T* matrix, const Outer<T, D>& term) const {
    PaddedScratch<T, D> column(stride());
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0, count = size(); j < count; ++j) {
        T* const out = Packed<V> ? column.data() : matrix + j * count;
        for (Index i = j / width<V> * width<V>; i < count; i += width<V>) {
          store(out + i, (at<V>(i, j) + term.template column<V>(j)(i)).value());
        }
        if constexpr (Packed<V>) {
          std::copy(out + j, out + count, matrix + j * count + j);
        }
      }
    });
  }

 private:
  template <Lanes V, std::invocable<Index> Columns>
  CONJUGACY_INLINE void add_columns(const Columns& column_of) {
    const Index count = size();
    const Index step = stride();
    T* high = parts_[0];
    for (Index j = 0; j < count; ++j, high += 2 * step) {
      const auto term = column_of(j);
      for (Index i = j & -width<V>; i < count; i += width<V>) {
        store_parts(high + i, step, load_parts<V>(high + i, step) + term(i));
      }
    }
  }

  PaddedVectors<T, D, 2 * D> parts_;  // each column's high parts, then its low ones
};

}  // namespace conjugacy::detail
