#pragma once

#include <algorithm>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/simd/dispatch.hpp"

// Vectors and symmetric matrices of compensated numbers, with high and low parts apart so that
// updates run on lanes.

namespace conjugacy::detail {

/// A size rounded up to whole packs of `double`. A single number needs none.
constexpr Index padded_size(Index size) { return size == 1 ? 1 : round_up(size, granule / 2); }

/// Runs a kernel with one coordinate in each lane, on vectors of that padded size.
template <Scalar T, int D, Kernel K>
CONJUGACY_INLINE auto across_coordinates(Index size, const K& kernel) {
  if constexpr (D == 1) {
    return kernel.template operator()<T>();
  } else {
    return size == 1 ? kernel.template operator()<T>() : dispatch<T>(kernel);
  }
}

/// A temporary vector.
template <Scalar T, int D>
class CompensatedColumn {
 public:
  template <std::invocable<Index> F>
  CONJUGACY_INLINE CompensatedColumn(Index size, const F& entry)
      : stride_(padded_size(size)), parts_(2 * stride_) {
    for (Index j = 0; j < stride_; ++j) {
      const Compensated<T> x = j < size ? entry(j) : Compensated<T>{};
      parts_[j] = x.high;
      parts_[stride_ + j] = x.low;
    }
  }

  template <Lanes V = T>
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> at(Index j) const {
    return {load<V>(parts_.data() + j), load<V>(parts_.data() + stride_ + j)};
  }
  CONJUGACY_INLINE Compensated<T> operator[](Index j) const { return at(j); }

 private:
  Index stride_;
  Scratch<T, 2 * padded_size(vector_capacity<D>)> parts_;
};

/// The matrix a b'.
template <Scalar T, int D>
struct Outer {
  const CompensatedColumn<T, D>& a;
  const CompensatedColumn<T, D>& b;

  template <Lanes V>
  CONJUGACY_INLINE Compensated<V> operator()(Index i, Index j) const {
    return a.template at<V>(i) * Compensated<V>{b[j].high, b[j].low};
  }
};

/// A symmetric matrix, of which only entries with i >= j mean anything.
template <Scalar T, int D>
class CompensatedTriangle {
 public:
  explicit CompensatedTriangle(Index size) : size_(size), parts_(2 * size * padded_size(size)) {}

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return D > 0 ? D : size_; }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return padded_size(size()); }

  CONJUGACY_INLINE Compensated<T> operator()(Index i, Index j) const {
    return {parts_[i + 2 * j * stride()], parts_[i + (2 * j + 1) * stride()]};
  }
  void set(Index i, Index j, const Compensated<T>& x) {
    parts_[i + 2 * j * stride()] = x.high;
    parts_[i + (2 * j + 1) * stride()] = x.low;
  }

  /// Sets each entry to `entry(i, j)`.
  template <std::invocable<Index, Index> F>
  void update(const F& entry) {
    for (Index j = 0; j < size(); ++j) {
      for (Index i = 0; i < size(); ++i) {
        set(i, j, i >= j ? entry(i, j) : Compensated<T>{});
      }
    }
  }

  /// Adds a b'.
  void add_outer(const CompensatedColumn<T, D>& a, const CompensatedColumn<T, D>& b) {
    add_terms(Outer<T, D>{a, b});
  }

  /// Writes the lower triangle of this plus some `Outer` products, rounded, to a square matrix.
  template <std::same_as<Outer<T, D>>... Terms>
  void write_sum(T* matrix, const Terms&... terms) const {
    Scratch<T, padded_size(vector_capacity<D>)> column(stride());
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const Index count = size();
      for (Index j = 0; j < count; ++j) {
        const T* const high = &parts_[2 * j * stride()];
        for (Index i = j / width<V> * width<V>; i < count; i += width<V>) {
          const Compensated<V> own{load<V>(high + i), load<V>(high + stride() + i)};
          store(&column[i], (own + ... + terms.template operator()<V>(i, j)).value());
        }
        std::copy(&column[j], column.data() + count, matrix + j * count + j);
      }
    });
  }

  /// Adds a plain matrix whose columns are `stride()` apart.
  void add(const T* matrix) {
    add_terms([&, step = stride()]<Lanes V>(Index i, Index j) CONJUGACY_INLINE_LAMBDA {
      return Compensated<V>{load<V>(matrix + i + j * step)};
    });
  }

 private:
  template <Kernel Term>
  CONJUGACY_INLINE void add_terms(const Term& term) {
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const Index count = size();
      const Index step = stride();
      T* high = &parts_[0];
      for (Index j = 0; j < count; ++j, high += 2 * step) {
        for (Index i = j / width<V> * width<V>; i < count; i += width<V>) {
          const auto sum = Compensated<V>{load<V>(high + i), load<V>(high + step + i)} +
                           term.template operator()<V>(i, j);
          store(high + i, sum.high);
          store(high + step + i, sum.low);
        }
      }
    });
  }

  Index size_;
  PerCoordinate<T, (D > 0 ? 2 * D * static_cast<int>(padded_size(D)) : D)> parts_;
};

}  // namespace conjugacy::detail
