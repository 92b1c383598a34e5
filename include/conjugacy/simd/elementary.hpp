#pragma once

#include <array>

#include "conjugacy/simd/pack.hpp"

// Logarithm, exponential and circular functions on lanes, each good to about 2 ulps.
// The coefficients come from scripts/fit_coefficients.py.

namespace conjugacy::detail {

using conjugacy::exp, conjugacy::log;

template <Vectorisable T>
inline constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;

/// The polynomial with these coefficients, from the constant term up. Its even and odd terms are
/// summed apart, which halves the chain of dependent operations.
template <Lanes V, std::size_t N>
CONJUGACY_INLINE V polynomial(const V& x, const std::array<Lane<V>, N>& coefficients) {
  constexpr std::size_t chains = N > 5 ? 2 : 1;
  const V step = chains == 2 ? x * x : x;
  std::array<V, chains> sums;
  CONJUGACY_UNROLL
  for (std::size_t i = 1; i <= N; ++i) {
    V& sum = sums[(N - i) % chains];
    sum = i <= chains ? V(coefficients[N - i]) : mul_add(sum, step, coefficients[N - i]);
  }
  return chains == 2 ? mul_add(sums[chains - 1], x, sums[0]) : sums[0];
}

template <Vectorisable T>
struct Coefficients;

template <>
struct Coefficients<double> {
  static constexpr std::array atanh{0.6666666666666666,  0.40000000000008523, 0.2857142856701462,
                                    0.2222222309164114,  0.18181734246400322, 0.1538900212516573,
                                    0.13207080082069364, 0.13629110721861268};
  static constexpr std::array exp{0.5,
                                  0.1666666666666667,
                                  0.04166666666666667,
                                  0.008333333333326127,
                                  0.0013888888888882905,
                                  0.0001984126987484558,
                                  2.4801587327801084e-05,
                                  2.7557255368562957e-06,
                                  2.755727122863106e-07,
                                  2.5105230170824773e-08,
                                  2.0915581025151344e-09};
  static constexpr std::array sin{
      1.5707963267948966,    -0.6459640975062443,   0.07969262624604301,  -0.004681754132340976,
      0.0001604411507421909, -3.59864335298231e-06, 5.633933781537854e-08};
  static constexpr std::array cos{1.0,
                                  -1.2337005501361697,
                                  0.2536695079010467,
                                  -0.02086348076331121,
                                  0.0009192602741831558,
                                  -2.520203677046026e-05,
                                  4.710609726757823e-07,
                                  -6.321256869628588e-09};
};

template <>
struct Coefficients<float> {
  static constexpr std::array atanh{0.66666715F, 0.39978477F, 0.29973573F};
  static constexpr std::array exp{0.5F, 0.16666577F, 0.04166655F, 0.008363187F, 0.001392669F};
  static constexpr std::array sin{1.5707964F, -0.6459635F, 0.07968022F, -0.004602149F};
  static constexpr std::array cos{1.0F, -1.233697F, 0.25359857F, -0.020408158F};
};

/// Whether `reduce` can divide by this number without leaving the normal range.
template <Scalar T>
constexpr bool is_usable_anchor(T anchor) {
  return anchor >= 4 * smallest_normal<T> && anchor <= largest<T> / 4;
}

/// A number as near * 2^exponent.
template <Lanes V>
struct Reduced {
  V near;
  V exponent;
};

/// Splits a positive normal x so that `near` is within a factor 1.5 of `anchor`. The bits of a
/// number are close to its logarithm, so subtracting them finds the exponent.
template <Lanes V>
CONJUGACY_INLINE Reduced<V> reduce(const V& x, Lane<V> anchor) {
  using T = Lane<V>;
  constexpr Word<T> unit = Word<T>{1} << mantissa_bits<T>;
  constexpr Word<T> bias = Word<T>{1} << (8 * sizeof(T) - 1);
  constexpr auto integer_origin = static_cast<T>(unit);  // its last bit counts 1
  const Word<T> lowest = std::bit_cast<Word<T>>(anchor) - unit / 2;
  const Bits<V> distance = reinterpret<Bits<V>>(x) + (bias - lowest);
  const Bits<V> exponent = (distance >> mantissa_bits<T>) | std::bit_cast<Word<T>>(integer_origin);
  return {reinterpret<V>((distance & (unit - 1)) + lowest),
          reinterpret<V>(exponent) - (integer_origin + static_cast<T>(bias >> mantissa_bits<T>))};
}

/// log(x / anchor) = exponent log 2 + 2 atanh(gap / (near + anchor)), with gap = near - anchor.
template <Lanes V>
CONJUGACY_INLINE V log_of_reduced(const Reduced<V>& x, Lane<V> anchor, const V& gap) {
  using T = Lane<V>;
  const V s = gap / (x.near + anchor);
  const V square = s * s;
  const V series = mul_add(polynomial(square, Coefficients<T>::atanh), square, T{2});
  return mul_add(s, series, x.exponent * std::numbers::ln2_v<T>);
}

/// The logarithm of positive normal numbers.
template <Packed V>
CONJUGACY_INLINE V log(const V& x) {
  const auto reduced = reduce(x, Lane<V>{1});
  return log_of_reduced(reduced, Lane<V>{1}, reduced.near - Lane<V>{1});
}

template <Scalar T>
CONJUGACY_NOINLINE T log_ratio_of_any(T x, T anchor, T gap) {
  if (2 * abs(gap) < anchor) {
    return log1p(gap / anchor);
  }
  return is_positive_normal(x / anchor) ? log(x / anchor) : log(x) - log(anchor);
}

/// log(x / anchor), to full relative accuracy however close the two are. If x is itself a rounded
/// result, pass `excess` = x - anchor as known before rounding. A pack has NaN in the lanes where x
/// is not a positive normal number, for the caller to redo one at a time.
template <Lanes V, std::same_as<V>... Excess>
CONJUGACY_INLINE V log_ratio(const V& x, Lane<V> anchor, const Excess&... excess) {
  using T = Lane<V>;
  const auto known_or = [&](const V& gap) CONJUGACY_INLINE_LAMBDA {
    return std::array<V, sizeof...(Excess) + 1>{excess..., gap}[0];
  };
  if constexpr (!Packed<V>) {
    if (!Vectorisable<T> || !is_positive_normal(x) || !is_usable_anchor(anchor)) [[unlikely]] {
      return log_ratio_of_any(x, anchor, known_or(x - anchor));
    }
  }
  if constexpr (Vectorisable<T>) {
    const auto reduced = reduce(x, anchor);
    V gap = reduced.near - anchor;
    if constexpr (sizeof...(Excess) > 0) {
      gap = select(reduced.exponent == T{0}, known_or(gap), gap);
    }
    const V result = log_of_reduced(reduced, anchor, gap);
    if constexpr (Packed<V>) {
      return select(clamp(x, smallest_normal<T>, largest<T>) == x, result, not_a_number<T>);
    } else {
      return result;
    }
  } else {
    return not_a_number<T>;  // not reached
  }
}

/// The nearest whole number, for 0 <= x < 2^52. Larger numbers may move by one of their steps.
template <Lanes V>
CONJUGACY_INLINE V nearest_whole(const V& x) {
  const Lane<V> rounder = 1 / epsilon<Lane<V>>;
  return (x + rounder) - rounder;
}

/// log(1 + u), for u above -1.
template <Lanes V>
CONJUGACY_INLINE V log_one_plus(const V& u) {
  return log_ratio(u + Lane<V>{1}, Lane<V>{1}, u);
}

/// e^x, held within the normal range (Cody and Waite's reduction).
template <Packed V>
CONJUGACY_INLINE V exp(const V& x) {
  using T = Lane<V>;
  constexpr T limit = (std::numeric_limits<T>::max_exponent - 3) * std::numbers::ln2_v<T>;
  constexpr auto rounder = static_cast<T>(Word<T>{3} << (mantissa_bits<T> - 1));
  constexpr T ln2_high = T{355} / 512;
  constexpr auto ln2_low = static_cast<T>(-2.1219444005469058276787854182343192e-4L);
  const V held = clamp(x, -limit, limit);
  const V shifted = mul_add(held, std::numbers::log2e_v<T>, rounder);
  const V k = shifted - rounder;
  const V r = mul_add(k, -ln2_low, mul_add(k, -ln2_high, held));
  const V near_one = mul_add(polynomial(r, Coefficients<T>::exp), r * r, r) + T{1};
  return reinterpret<V>(reinterpret<Bits<V>>(near_one) +
                        (reinterpret<Bits<V>>(shifted) << mantissa_bits<T>));
}

/// factor * e^x, which stays right where e^x alone would overflow or underflow.
template <Lanes V>
CONJUGACY_INLINE V times_exp(const V& factor, const V& x) {
  const V root = exp(x * Lane<V>{0.5});
  return factor * root * root;
}

/// The sine and cosine of t quarter turns, for |t| <= 1/2.
template <Lanes V>
CONJUGACY_INLINE std::pair<V, V> sin_cos_quarter_turns(const V& t) {
  const V square = t * t;
  return {t * polynomial(square, Coefficients<Lane<V>>::sin),
          polynomial(square, Coefficients<Lane<V>>::cos)};
}

}  // namespace conjugacy::detail
