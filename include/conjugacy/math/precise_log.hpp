// Logarithms with twice the digits, for sums whose large terms cancel only at the very end.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "conjugacy/math/compensated.hpp"
#include "conjugacy/math/gamma.hpp"

namespace conjugacy::detail {

/// log((1 + s) / (1 - s)), by its series.
template <Scalar T>
Compensated<T> precise_log_of_odds(const Compensated<T>& s) {
  const Compensated<T> square = s * s;
  Compensated<T> sum = s;
  Compensated<T> power = s * square;
  T odd = 3;
  for (; abs(power.high) > epsilon<T> * abs(s.high); odd += 2) {
    sum += power / Compensated<T>{odd};
    power = power * square;
  }
  T rest = 0;
  for (T term = power.high; abs(term) > epsilon<T> * epsilon<T> * abs(s.high); odd += 2) {
    rest += term / odd;
    term *= square.high;
  }
  sum += rest;
  return {2 * sum.high, 2 * sum.low};
}

/// log x, for a finite x above 0: that of a nearby fraction, from a table, and a short series.
template <Scalar T>
Compensated<T> precise_log(const Compensated<T>& x) {
  using Sum = Compensated<T>;
  using std::frexp, std::ldexp;
  constexpr int steps = 128;
  static const auto table = [] {
    std::array<Sum, steps + 1> logs;
    for (int j = 0; j <= steps; ++j) {
      logs.data()[j] =
          precise_log_of_odds(Sum{static_cast<T>(j)} / Sum{static_cast<T>(2 * steps + j)});
    }
    return logs;
  }();
  int exponent = 0;
  const T high = 2 * frexp(x.high, &exponent);
  const Sum mantissa{high, ldexp(x.low, 1 - exponent)};
  const auto j = static_cast<int>((high - 1) * steps + T{0.5});
  const Sum near{1 + static_cast<T>(j) / steps};
  return table.back() * Sum{static_cast<T>(exponent - 1)} + table.data()[j] +
         precise_log_of_odds((mantissa - near) / (mantissa + near));
}

/// log(1 + a / b), for a >= 0 and b > 0.
template <Scalar T>
Compensated<T> precise_log1p_quotient(const Compensated<T>& a, const Compensated<T>& b) {
  return 128 * a.high < b.high ? precise_log_of_odds(a / (a + b + b))
                               : precise_log(a + b) - precise_log(b);
}

/// log(Gamma(a + n) / Gamma(a)), to an absolute epsilon.
template <Scalar T>
Compensated<T> precise_log_rising(const Compensated<T>& a, const Compensated<T>& n) {
  using Sum = Compensated<T>;
  if (n.high == 0) {
    return {};
  }
  if (a.high < 1) {  // Gamma(a) = Gamma(a + 1) / a
    return precise_log_rising(a + Sum{1}, n) - precise_log1p_quotient(n, a);
  }
  const Sum top = a + n;
  return n * precise_log(top) + (a - Sum{T{0.5}}) * precise_log1p_quotient(n, a) - n +
         Sum{stirling_remainder(top.high) - stirling_remainder(a.high)};
}

inline constexpr Index tabled_factorials = 512;

/// log n!, for a whole n.
template <Scalar T>
Compensated<T> precise_log_factorial(T n) {
  static const auto table = [] {
    std::array<Compensated<T>, tabled_factorials> logs{};
    for (std::size_t k = 2; k < logs.size(); ++k) {
      logs[k] = logs[k - 1] + precise_log(Compensated<T>{static_cast<T>(k)});
    }
    return logs;
  }();
  return n < tabled_factorials ? table[static_cast<std::size_t>(n)]
                               : precise_log_rising<T>({1}, {n});
}

}  // namespace conjugacy::detail
