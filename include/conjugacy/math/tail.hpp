#pragma once

#include <algorithm>

#include "conjugacy/core/scalar.hpp"

namespace conjugacy::detail {

/// The probability on one side of a point: a side that is not close to 1, so that the other side
/// follows with all its digits. The logarithm is right even where the probability underflows.
template <Scalar T>
struct Tail {
  bool is_lower;
  T probability;
  T log_probability;

  static Tail of(bool lower, T p) { return {lower, p, log(p)}; }
  static Tail of_log(bool lower, T log_p) { return {lower, exp(log_p), log_p}; }
  /// The smaller of the two sides.
  static Tail of_sides(T below, T above) { return of(below <= above, std::min(below, above)); }
  /// Where exp(-hazard) lies above. Its logarithm serves where the hazard has underflowed.
  static Tail of_hazard(T hazard, T log_hazard) {
    return 2 * hazard > 1               ? of_log(false, -hazard)
           : is_positive_normal(hazard) ? of(true, -expm1(-hazard))
                                        : of_log(true, log_hazard);
  }
  /// Nothing on that side.
  static Tail empty(bool lower) { return {lower, 0, -infinity<T>}; }

  [[nodiscard]] T side(bool lower) const {
    return lower == is_lower ? probability : 1 - probability;
  }
  [[nodiscard]] T log_side(bool lower) const {
    return lower == is_lower ? log_probability : log1p(-probability) + 0;  // not -0
  }
  /// The tail of a decreasing function of the variable.
  [[nodiscard]] Tail mirrored() const { return {!is_lower, probability, log_probability}; }
};

/// A tail at a positive point v, and the log density of log v there.
template <Scalar T>
struct TailPoint {
  Tail<T> tail;
  T log_density;
};

/// The positive v that has `probability` on one side, by Newton's method on log v. That converges
/// from any start if the density of log v is log-concave; bisection bounds it against rounding.
template <Scalar T, std::invocable<T> F>
T invert_tail(const F& tail_at, bool lower, T probability, T start) {
  if (probability > T{0.5}) {
    lower = !lower;
    probability = 1 - probability;
  }
  if (probability == 0) {
    return lower ? 0 : infinity<T>;
  }
  const T target = log(probability);
  const T tiniest = std::numeric_limits<T>::denorm_min();
  T below = 0;
  T above = infinity<T>;
  T v = std::clamp(start, smallest_normal<T>, largest<T>);
  T last_step = infinity<T>;
  for (int iteration = 0; iteration < 400; ++iteration) {
    const TailPoint<T> point = tail_at(v);
    const T log_side = point.tail.log_side(lower);
    const T side = point.tail.side(lower);
    const T miss = is_positive_normal(side) && is_positive_normal(side / probability)
                       ? log(side / probability)
                       : log_side - target;
    const bool too_high = (miss > 0) == lower;
    (too_high ? above : below) = v;
    if (miss == 0 || above <= tiniest || below >= largest<T>) {
      return miss == 0 ? v : (too_high ? 0 : infinity<T>);
    }
    const T step = (lower ? -miss : miss) * exp(log_side - point.log_density);
    T next = std::clamp(v * exp(step), tiniest, largest<T>);
    if (abs(miss) < T{0.5} && (abs(miss) * abs(step) < epsilon<T> / 16 || next == v)) {
      return next;  // the error left is about miss * step
    }
    const bool creeping = iteration > 8 && 2 * abs(step) > last_step;
    if (creeping || !(next > below && next < above)) {
      next = below == 0 ? tiniest : above > largest<T> ? largest<T> : sqrt(below) * sqrt(above);
      if (!(next > below && next < above)) {
        return above;
      }
    }
    last_step = abs(log(next) - log(v));
    v = next;
  }
  return v;
}

}  // namespace conjugacy::detail
