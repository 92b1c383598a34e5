// A continuous scalar distribution as quadrature sees it: stretched over the whole real line, where
// it has no pole and no edge, and measured from its peak, however narrow that is.
#pragma once

#include <algorithm>
#include <cstdint>

#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/math/precise_log.hpp"

namespace conjugacy::detail {

/// The coordinate t of the line: x itself, log x, or log(x / (1 - x)).
enum class Axis : std::uint8_t { plain, log, log_odds };

/// Every function here takes s, which is t less its value at the peak.
template <Scalar T>
struct Line {
  using Sum = Compensated<T>;

  Axis axis;
  Sum centre;  // t at the peak
  T anchor;    // x at the peak
  T width;
  T a;
  T b;
  T (*shape)(T a, T b, T s);

  static Line normal(T mean, T stddev) {
    return {Axis::plain, {mean}, mean, stddev, stddev, 0, [](T scale, T, T s) {
              return s / scale * (s / scale) / -2;
            }};
  }

  static Line student(T dof, T location, T scale) {
    const auto shape = [](T v, T unit, T s) {
      const T u = abs(s / unit);
      return -(v + 1) / 2 * (is_finite(u * u) ? log1p(u * u) : 2 * log_quotient(abs(s), unit));
    };
    return {Axis::plain, {location},        location, scale * sqrt(dof / (dof + 1)),
            dof,         scale * sqrt(dof), shape};
  }

  /// Of (G / rate)^sign, for a gamma variate G.
  static Line gamma(T shape, T rate, T sign) {
    return {Axis::log,
            (precise_log<T>({shape}) - precise_log<T>({rate})) * Sum{sign},
            sign > 0 ? shape / rate : rate / shape,
            1 / sqrt(std::max(shape, T{1})),
            shape,
            sign,
            [](T k, T way, T s) {
              return s * way > 700 ? -exp(s * way + log(k)) : -k * expm1_less_linear(s * way);
            }};
  }

  static Line beta(T alpha, T beta) {
    return {Axis::log_odds,
            precise_log<T>({alpha}) - precise_log<T>({beta}),
            alpha / (alpha + beta),
            sqrt(std::min(1 / alpha + 1 / beta, T{1})),
            alpha,
            beta,
            log_odds_shape};
  }

  /// Of a multiple of the odds of a beta variate.
  static Line odds(T alpha, T beta, T scale) {
    Line line = Line::beta(alpha, beta);
    line.axis = Axis::log;
    line.centre += precise_log<T>({scale});
    line.anchor = scale * (alpha / beta);
    return line;
  }

  /// The log density of t, less that at the peak.
  [[nodiscard]] T fall(T s) const { return shape(a, b, s); }

  /// The density times a length, where the density alone may underflow.
  [[nodiscard]] T mass(T s, T length) const {
    const T log_density = fall(s);
    return log_density > -600 ? exp(log_density) * (length / width)
                              : exp(log_density + log_quotient(length, width));
  }

  /// x, and close to the peak what rounding takes from it.
  [[nodiscard]] Sum point(T s) const {
    if (axis == Axis::plain) {
      return Sum::sum(anchor, s);
    }
    if (axis == Axis::log) {
      return 8 * abs(s) < 1 ? Sum::sum(anchor, anchor * expm1(s)) : Sum{times_exp(anchor, s)};
    }
    if (8 * abs(s) < 1) {
      const T shift = anchor * (b / (a + b)) * expm1(s) / (1 + anchor * expm1(s));
      return a <= b ? Sum::sum(anchor, shift) : Sum::sum(1, -b / (a + b)) + Sum{shift};
    }
    const T t = centre.high + s;
    return {t < 0 ? exp(t) / (1 + exp(t)) : 1 / (1 + exp(-t))};
  }

  /// dx / dt.
  [[nodiscard]] T stretch(T s) const {
    const T odds = exp(-abs(centre.high + s));
    return axis == Axis::plain ? 1
           : axis == Axis::log ? times_exp(anchor, s)
                               : odds / (1 + odds) / (1 + odds);
  }

  /// The distance on one side beyond which about exp(-depth) of the mass is left, or the largest
  /// number where it is further still.
  [[nodiscard]] T reach(T side, T depth) const {
    const auto is_far = [&](T r) { return fall(side * r) + log_quotient(r, width) < -depth; };
    T far = 8 * width;
    while (!is_far(far) && far < farthest) {
      far = std::min(2 * far, farthest);
    }
    T near = far / 2;
    for (int step = 0; step < 4; ++step) {
      const T middle = near / 2 + far / 2;
      (is_far(middle) ? far : near) = middle;
    }
    return far;
  }

  static constexpr T farthest = largest<T> / 8;

 private:
  static T log_odds_shape(T alpha, T beta, T s) {
    if (alpha > beta) {
      return log_odds_shape(beta, alpha, -s);
    }
    const T n = alpha + beta;
    const T mean = alpha / n;
    if (alpha > 100 && abs(s) < 1) {
      return -n * (log1p_less_linear(mean * expm1(s)) + mean * expm1_less_linear(s));
    }
    if (s <= 600) {
      return alpha * s - n * log1p(mean * expm1(s));
    }
    const T t = s + log(mean);
    return t < 0 ? alpha * s - n * log1p_exp(t) : -beta * s - n * (log(mean) + log1p_exp(-t));
  }
};

template <class D>
concept HasLine = requires(const D& d) { d.line(); };

}  // namespace conjugacy::detail
