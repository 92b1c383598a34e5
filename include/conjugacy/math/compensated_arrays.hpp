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

  CONJUGACY_INLINE Compensated<T> operator()(Index i, Index j) const {
    return load_parts<T>(parts_[2 * j] + i, stride());
  }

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

  /// Adds z z' for each of some rows, `stride()` apart and a multiple of 4 in number. `norms` are
  /// the lengths of their columns. Each sum starts from an offset that it can never cancel, so that
  /// two fused multiplies give a product's exact error (Rump, "Ultimately fast accurate summation",
  /// 2009).
  template <Lanes V>
  CONJUGACY_INLINE void add_products(const T* rows, Index count, const T* norms) {
    using Sum = Compensated<V>;
    const Index step = stride();
    add_columns<V>([&](Index j) CONJUGACY_INLINE_LAMBDA {
      return [&, j](Index i) CONJUGACY_INLINE_LAMBDA {
        // A plain product could be fused into the differences below, which would then round.
        const V offset = fused(load<V>(norms + i), V(4 * norms[j]), V(smallest_normal<T>));
        const auto add = [&](Sum& sum, const T* z) CONJUGACY_INLINE_LAMBDA {
          const V a = load<V>(z + i);
          const V b = z[j];
          const V next = fused(a, b, sum.high);
          sum.low = sum.low + fused(a, b, sum.high - next);
          sum.high = next;
        };
        Sum s0{offset}, s1{offset}, s2{offset}, s3{offset};  // NOLINT(*-isolate-declaration)
        for (const T* z = rows; z < rows + count * step; z += 4 * step) {
          add(s0, z);
          add(s1, z + step);
          add(s2, z + 2 * step);
          add(s3, z + 3 * step);
        }
        // These differences and their sum are all exact.
        return Sum{
            ((s0.high - offset) + (s1.high - offset)) + ((s2.high - offset) + (s3.high - offset)),
            (s0.low + s1.low) + (s2.low + s3.low)};
      };
    });
  }

  /// Adds a plain matrix whose columns are `stride()` apart.
  void add(const T* matrix) {
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      add_columns<V>([&](Index j) CONJUGACY_INLINE_LAMBDA {
        return [column = matrix + j * stride()](Index i)
                   CONJUGACY_INLINE_LAMBDA { return Compensated<V>{load<V>(column + i)}; };
      });
    });
  }

  /// Writes the lower triangle of this plus some `Outer` products, rounded, to a square matrix.
  template <std::same_as<Outer<T, D>>... Terms>
  void write_sum(T* matrix, const Terms&... terms) const {
    PaddedScratch<T, D> column(stride());
    across_coordinates<T, D>(size(), [&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index j = 0, count = size(); j < count; ++j) {
        T* const out = Packed<V> ? column.data() : matrix + j * count;
        for (Index i = j / width<V> * width<V>; i < count; i += width<V>) {
          const auto own = load_parts<V>(parts_[2 * j] + i, stride());
          store(out + i, (own + ... + terms.template column<V>(j)(i)).value());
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
