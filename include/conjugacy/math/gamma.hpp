#pragma once

#include <array>

#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/simd/elementary.hpp"

// log Gamma and digamma, each less its leading terms. A formula cancels those terms on paper, and
// what remains stays small at any shape (Loader, "Fast and accurate computation of binomial
// probabilities", 2000).

namespace conjugacy::detail {

/// From here up, the asymptotic series below reach the last digit of T. The first term left out
/// is about 2^8 / x^23.
template <Scalar T>
inline constexpr int asymptotic_from =
    std::numeric_limits<T>::digits <= 64
        ? 12
        : 2 << std::min((std::numeric_limits<T>::digits + 8) / 23, 24);

/// The sum over k from 1 of weight(2k) B_2k / x^2k, with the Bernoulli numbers B.
template <Scalar T, std::invocable<T> F>
T bernoulli_series(T x, const F& weight) {
  constexpr std::array numerators{1, -1, 1, -1, 5, -691, 7, -3617, 43867, -174611, 854513};
  constexpr std::array denominators{6, 30, 42, 30, 66, 2730, 6, 510, 798, 330, 138};
  const T step = 1 / x / x;
  T sum = 0;
  T power = step;
  for (std::size_t k = 0; k < numerators.size() && power > epsilon<T> * epsilon<T>; ++k) {
    sum += power * weight(static_cast<T>(2 * k + 2)) * static_cast<T>(numerators[k]) /
           static_cast<T>(denominators[k]);
    power *= step;
  }
  return sum;
}

/// log Gamma(x) - ((x - 1/2) log x - x + log(2 pi) / 2), for x >= 1, to an absolute epsilon.
template <Lanes T>
CONJUGACY_INLINE T stirling_remainder(T x) {
  if constexpr (std::same_as<Lane<T>, double>) {
    // From scripts/fit_coefficients.py, reversed to be polynomials in x. No branch to mispredict.
    constexpr std::array top{-0.004151871191722398, -0.03438668768636572, 0.22814216488545816,
                             1.1766139217389513,    2.243051936798061,    2.2658742987983795,
                             1.3636551733971674,    0.463343591118482,    0.08333333333333344};
    constexpr std::array bottom{-0.0027046454049286205, -0.08857292087436362,
                                -0.1341678723274625,    3.503785230950652,
                                14.978943119893016,     27.45367249158301,
                                27.37582902670905,      16.397195413999818,
                                5.560123093422659,      1.0};
    const T held = detail::min(x, 1e30);
    return polynomial(held, top) / polynomial(held, bottom);
  } else {
    T sum = 0;
    for (; x < asymptotic_from<T>; x += 1) {
      sum += atanh_excess(1 / (2 * x + 1));
    }
    return sum + x * bernoulli_series(x, [](T n) { return 1 / (n * (n - 1)); });
  }
}

/// The remainder at a + b less those at a and b, all in one pack if V has room.
template <Lanes V, Scalar T>
CONJUGACY_INLINE T stirling_balance(T a, T b) {
  if constexpr (width<V> >= 3) {
    const V lane = lane_numbers<V>();
    const V each =
        stirling_remainder(select(lane == T{0}, V(a + b), select(lane == T{1}, V(a), b)));
    return each.native[0] - each.native[1] - each.native[2];
  } else {
    return stirling_remainder(a + b) - stirling_remainder(a) - stirling_remainder(b);
  }
}

/// a log a - a - log Gamma(a): the greatest log density of the logarithm of a gamma variate.
template <Scalar T>
T log_gamma_peak(T a) {
  if (a >= 1) {
    return log(a / two_pi<T>) / 2 - stirling_remainder(a);
  }
  return (a + 1) * log(a) - (a + T{0.5}) * log1p(a) +
         (1 - half_log_two_pi<T> - stirling_remainder(a + 1));
}

/// log_gamma_peak(a + n) - log_gamma_peak(a).
template <Lanes V>
V log_gamma_peak_rise(V a, V n) {
  const V one = Lane<V>{1};
  const auto below_one = a < one;
  const V from = select(below_one, V(a + one), a);
  V rise = log1p_quotient(n, from) * Lane<V>{0.5} +
           (stirling_remainder(from) - stirling_remainder(V(from + n)));
  if (failing_lanes<V>(below_one) + 1 == 1U << width<V>) {
    return rise;
  }
  // The peak at x is that at x + 1, plus 1 + log(x / (x + 1)) - x log(1 + 1 / x).
  const V top = a + n;
  return select(below_one,
                V(rise + log1p_quotient(V(n / (top + one)), a) +
                  (a * log1p_quotient(one, a) - top * log1p_quotient(one, top))),
                rise);
}

/// log_gamma_peak(a) - log(centre): the log density, at `centre`, of a gamma variate with that
/// mean.
template <Scalar T>
T log_peak_density(T a, T centre) {
  return a >= 1 ? log_quotient(sqrt(a / two_pi<T>), centre) - stirling_remainder(a)
                : log_gamma_peak(a) - log(centre);
}

/// log(Gamma(a + n) / (Gamma(a) (a + n)^n)).
template <Lanes V>
V log_rising_deficit(V a, V n) {
  return a * log1p_quotient(n, a) - n - log_gamma_peak_rise(a, n);
}

/// a log(g / a) - (g - a): how far the log density of log g lies below its peak.
template <Scalar T>
T gamma_deviance(T a, T g) {
  return 2 * abs(g - a) < a ? a * log1p_less_linear((g - a) / a) : a * log_quotient(g, a) - (g - a);
}

/// log a - digamma(a), which tends to 1 / (2a).
template <Scalar T>
T digamma_deficit(T a) {
  T sum = 0;
  for (; a < asymptotic_from<T>; a += 1) {
    sum -= is_finite(1 / a) ? log1p_less_linear(1 / a) : -infinity<T>;
  }
  return sum + 1 / (2 * a) + bernoulli_series(a, [](T n) { return 1 / n; });
}

/// digamma(a + n) - digamma(a), with all its digits however small n is.
template <Scalar T>
T digamma_rise(T a, T n) {
  T sum = 0;
  for (; a < asymptotic_from<T>; a += 1) {
    sum += n / (a + n) / a;
  }
  const T log_growth = log1p(n / a);
  return sum + log_growth + n / (a + n) / (2 * a) +
         bernoulli_series(a, [&](T k) { return -expm1(-k * log_growth) / k; });
}

}  // namespace conjugacy::detail
