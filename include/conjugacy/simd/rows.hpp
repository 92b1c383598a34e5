#pragma once

#include "conjugacy/simd/elementary.hpp"

// A log density is written once, as a sum over `Rows`. With one row in each lane that gives the
// density of each; with many, a sum of logarithms costs a single logarithm of a product.

namespace conjugacy::detail {

/// One observation in each lane: `row[j]` is its j-th number.
template <Lanes V, class T = const Lane<V>>
struct Row {
  T* data;
  Index stride;

  CONJUGACY_INLINE V operator[](Index j) const { return load<V>(data + j * stride); }
  CONJUGACY_INLINE void set(Index j, const V& x) const { store(data + j * stride, x); }
  /// The same row, counted from column j.
  [[nodiscard]] CONJUGACY_INLINE Row from(Index j) const { return {data + j * stride, stride}; }
};

/// A row that can be written to.
template <Lanes V>
using Cells = Row<V, Lane<V>>;

/// A constant to divide by. Packs multiply by its reciprocal instead.
template <Scalar T>
struct Divisor {
  T value;

  template <Lanes V>
  CONJUGACY_INLINE friend V operator/(const V& x, const Divisor& divisor) {
    return Packed<V> ? x * (1 / divisor.value) : x / divisor.value;
  }
};

/// The factor (x / anchor)^exponent of a density. With the anchor near the mode, its logarithm is
/// small where the density matters, so a huge exponent magnifies no rounding error.
template <Scalar T>
struct Power {
  T exponent;
  T anchor;
};

/// A rounded number, and its distance from the anchor as known before rounding.
template <Lanes V>
struct Rounded {
  V value;
  V excess;
};

/// `Count` observations in each lane.
template <Lanes V, int Count = 1>
class Rows {
 public:
  using T = Lane<V>;

  CONJUGACY_INLINE Rows(const T* data, Index stride) : data_(data), stride_(stride) {}

  [[nodiscard]] CONJUGACY_INLINE Row<V> row(std::size_t i) const {
    return {data_ + i * width<V>, stride_};
  }

  /// The sum of `term(row)`.
  template <std::invocable<Row<V>> F>
  [[nodiscard]] CONJUGACY_INLINE V sum(const F& term) const {
    std::array<V, chains> sums;
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      sums[i % chains] = i < chains ? term(row(i)) : sums[i % chains] + term(row(i));
    }
    return chains == 1 ? sums[0] : sums[0] + sums[chains - 1];
  }

  /// The sum of the logarithms of a power of `base(row)`, which is a V or a `Rounded`.
  template <std::invocable<Row<V>> F>
  [[nodiscard]] CONJUGACY_INLINE V sum_log(const Power<T>& power, const F& base) const {
    if constexpr (Count > 1) {
      return log_product(power, base) * power.exponent;
    } else if constexpr (Lanes<decltype(base(row(0)))>) {
      return log_ratio(base(row(0)), power.anchor) * power.exponent;
    } else {
      const auto x = base(row(0));
      return log_ratio(x.value, power.anchor, x.excess) * power.exponent;
    }
  }

  /// The same, for a power of column j.
  [[nodiscard]] CONJUGACY_INLINE V sum_log(const Power<T>& power, Index j) const {
    return sum_log(power, [j](const Row<V>& x) CONJUGACY_INLINE_LAMBDA { return x[j]; });
  }

  /// The sum of log(1 + term(row)), for terms that are never negative.
  template <std::invocable<Row<V>> F>
  [[nodiscard]] CONJUGACY_INLINE V sum_log1p(const F& term) const {
    return log_one_plus(product_less_one(term));
  }

 private:
  static constexpr std::size_t chains = Count > 1 ? 2 : 1;

  /// The product of 1 + term(row), less 1, without ever rounding a term against that 1.
  template <std::invocable<Row<V>> F>
  [[nodiscard]] CONJUGACY_INLINE V product_less_one(const F& term) const {
    std::array<V, chains> products;
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      const V u = term(row(i));
      V& p = products[i % chains];
      p = i < chains ? u : mul_add(p, u + T{1}, u);
    }
    const V last = products[chains - 1];
    return chains == 1 ? last : mul_add(products[0], last + T{1}, last);
  }

  /// The logarithm of the product of base(row) / anchor; NaN if it leaves the normal range.
  template <std::invocable<Row<V>> F>
  [[nodiscard]] CONJUGACY_INLINE V log_product(const Power<T>& power, const F& base) const {
    const T inverse = 1 / power.anchor;
    const auto rounded = [&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA -> Rounded<V> {
      if constexpr (Lanes<decltype(base(x))>) {
        return {base(x), base(x) - power.anchor};
      } else {
        return base(x);
      }
    };
    // A plain product costs an ulp for each factor. Under a large exponent that matters, but only
    // where every factor is close to 1, and there the product less 1 keeps the digits.
    const bool sharp = abs(power.exponent) > 64;
    V spread = T{0};
    V excess = T{0};
    if (sharp) {
      excess = product_less_one([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
        const V u = rounded(x).excess * inverse;
        spread = mul_add(u, u, spread);
        return u;
      });
    }
    const auto close = (sharp ? spread : V(T{1})) < T{0.25};
    V product = excess + T{1};
    if (failing_lanes<V>(close) != 0) {
      std::array<V, chains> products;
      V lowest = T{1};  // also catches a negative factor
      CONJUGACY_UNROLL
      for (std::size_t i = 0; i < Count; ++i) {
        const V factor = rounded(row(i)).value * inverse;
        V& p = products[i % chains];
        p = i < chains ? factor : p * factor;
        lowest = detail::min(lowest, p);
      }
      const V plain = select(lowest < smallest_normal<T>, V(T{0}), products[0] * products[1]);
      product = select(close, product, plain);
      excess = select(close, excess, plain - T{1});
    }
    return log_ratio(product, T{1}, excess);
  }

  const T* data_;
  Index stride_;
};

/// A log density with its normaliser worked out: `constant`, plus the call on some `Rows`.
template <class K>
concept DensityKernel = Scalar<decltype(K::constant)>;

/// The log density of one observation, whose numbers start at x.
template <DensityKernel K, Scalar T>
CONJUGACY_INLINE T evaluate(const K& kernel, const T* x) {
  return kernel.constant + kernel(Rows<T>(x, 1));
}

/// The limit of log(x^exponent) as x falls to 0.
template <Scalar T>
constexpr T log_power_at_zero(T exponent) {
  if (exponent == 0) {
    return 0;
  }
  return exponent < 0 ? infinity<T> : -infinity<T>;
}

}  // namespace conjugacy::detail
