#pragma once

#include <algorithm>

#include "conjugacy/math/boost.hpp"
#include "conjugacy/math/gamma.hpp"
#include "conjugacy/math/tail.hpp"

// The tails of the normal, gamma and beta distributions. Boost.Math serves modest shapes near the
// centre. It loses digits or gives up at large shapes, and underflows far out; there we integrate
// the density relative to its value at the point, which costs the same at any shape.

namespace conjugacy::detail {

inline constexpr int largest_modest_shape = 100;
inline constexpr int far_deviance = -40;

/// The logarithm of the integral of exp(fall(s)) over s > 0, where `fall` is concave and falls
/// from 0 with this initial slope and curvature.
template <Scalar T, std::invocable<T> F>
T log_falling_integral(const F& fall, T slope, T curvature) {
  const T scale = 1 / (abs(slope) + sqrt(curvature));
  T total = 0;
  T from = 0;
  for (int panel = 0; panel < 64; ++panel) {
    // Apart from its scale, the integrand has features of width 1 near the start.
    const T to = from + std::min(T{6}, (3 / scale + from) / 2);
    total += integrate_panel([&](T u) { return exp(fall(u * scale)); }, from, to);
    from = to;
    if (!(exp(fall(to * scale)) > epsilon<T> * total / 8)) {
      break;
    }
  }
  return log_product(total, scale);
}

/// The smaller side of a function that gives either.
template <Scalar T, std::invocable<bool> F>
Tail<T> smaller_side(const F& side, bool likely_lower) {
  const T p = std::clamp(side(likely_lower), T{0}, T{1});
  return p <= T{0.75} ? Tail<T>::of(likely_lower, p)
                      : Tail<T>::of(!likely_lower, std::max(side(!likely_lower), T{0}));
}

/// Below this, a lower tail is a pure power of x, and is scaled down from its value here.
template <Scalar T>
inline constexpr T power_law_below = 4 * smallest_normal<T>;

template <Scalar T>
TailPoint<T> extend_power_law(const TailPoint<T>& edge, T shape, T log_x) {
  const T fall = shape * (log_x - log(power_law_below<T>));
  const T log_lower = edge.tail.log_side(true) + fall;
  const bool lower = log_lower < -T{0.5};
  return {lower ? Tail<T>::of_log(true, log_lower) : Tail<T>::of(false, -expm1(log_lower)),
          edge.log_density + fall};
}

/// The tail of the standard normal distribution.
template <Scalar T>
Tail<T> normal_tail(T z) {
  using std::erfc;
  const T distance = abs(z);
  if (distance < 30) {
    return Tail<T>::of(z < 0, erfc(distance / std::numbers::sqrt2_v<T>) / 2);
  }
  T series = 0;  // Abramowitz and Stegun 26.2.12
  T term = 1;
  for (T odd = 1; abs(term) > epsilon<T>; odd += 2) {
    term *= -odd / z / z;
    series += term;
  }
  return Tail<T>::of_log(z < 0, -z / 2 * z - log(distance) - half_log_two_pi<T> + log1p(series));
}

/// The tail of a gamma variate of rate 1 at x. `log_x()` is called only if x has underflowed.
template <Scalar T, std::invocable LogX>
TailPoint<T> gamma_tail(T a, T x, const LogX& log_x) {
  if (x > largest<T>) {
    return {Tail<T>::empty(false), -infinity<T>};
  }
  const T held = std::max(x, power_law_below<T>);
  const T deviance = gamma_deviance(a, held);
  const bool lower = held < a;
  TailPoint<T> point{.tail = {}, .log_density = log_gamma_peak(a) + deviance};
  if (a > largest_modest_shape || deviance < far_deviance) {
    const auto fall = [&](T s) {
      const T t = lower ? -s : s;  // the change in log x
      return (a - held) * t - held * expm1_less_linear(t);
    };
    point.tail =
        Tail<T>::of_log(lower, point.log_density + log_falling_integral(fall, a - held, held));
  } else {
    point.tail = smaller_side<T>([&](bool side) { return incomplete_gamma(a, held, side); }, lower);
  }
  return x < held ? extend_power_law(point, a, log_x()) : point;
}

/// The tail of a beta variate at x <= 1/2, and the log density of its log odds.
template <Scalar T, std::invocable LogX>
TailPoint<T> beta_tail_below_half(T a, T b, T x, const LogX& log_x) {
  const T held = std::max(x, power_law_below<T>);
  const T n = a + b;
  const T slope = a * (1 - held) - b * held;
  // The deviances of n x and n (1 - x) from a and b; both differences are the slope.
  const auto part = [&](T shape, T gap, T share) {
    return 2 * abs(gap) < shape            ? shape * log1p_less_linear(gap / shape)
           : is_positive_normal(n / shape) ? shape * log_product(share, n / shape) - gap
                                           : shape * (log(share) + log_quotient(n, shape)) - gap;
  };
  const T deviance = part(a, -slope, held) + part(b, slope, 1 - held);
  const T peak =
      log_gamma_peak(std::min(a, b)) - log_gamma_peak_rise(std::max(a, b), std::min(a, b));
  const bool lower = slope > 0;
  TailPoint<T> point{.tail = {}, .log_density = peak + deviance};
  if ((std::min(a, b) >= 1 && n > largest_modest_shape) || deviance < far_deviance) {
    const auto fall = [&](T s) {
      const T t = lower ? -s : s;  // the change in log odds
      return slope * t - n * (log1p_less_linear(held * expm1(t)) + held * expm1_less_linear(t));
    };
    const T curvature = n * held * (1 - held);
    point.tail =
        Tail<T>::of_log(lower, point.log_density + log_falling_integral(fall, slope, curvature));
  } else if (n < epsilon<T> / 1024) {  // all the mass is at the ends, and Boost underflows
    point.tail = Tail<T>::of_sides(b / n, a / n);
  } else {
    point.tail =
        smaller_side<T>([&](bool side) { return incomplete_beta(a, b, held, side); }, lower);
  }
  return x < held ? extend_power_law(point, a, log_x()) : point;
}

/// The tail of a beta variate at x, given also y = 1 - x. `log_odds()` gives log(x / y), and is
/// called only if one of them has underflowed.
template <Scalar T, std::invocable LogOdds>
TailPoint<T> beta_tail(T a, T b, T x, T y, const LogOdds& log_odds) {
  const bool mirror = x > y;
  TailPoint<T> point = beta_tail_below_half(mirror ? b : a, mirror ? a : b, std::min(x, y),
                                            [&] { return -abs(log_odds()); });
  point.tail = mirror ? point.tail.mirrored() : point.tail;
  return point;
}

/// The same at given odds x / y, which may have underflowed or overflowed.
template <Scalar T, std::invocable LogOdds>
TailPoint<T> beta_tail_at_odds(T a, T b, T odds, const LogOdds& log_odds) {
  return beta_tail(a, b, odds > 1 ? 1 / (1 + 1 / odds) : odds / (1 + odds), 1 / (1 + odds),
                   log_odds);
}

}  // namespace conjugacy::detail
