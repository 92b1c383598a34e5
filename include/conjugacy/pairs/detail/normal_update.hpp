#pragma once

#include "conjugacy/inference/stores/rounding.hpp"
#include "conjugacy/math/gamma.hpp"

// What the pairs with normal noise share.

namespace conjugacy::detail {

/// How data of weight n, whose mean is centre + offset, combine with gamma pseudo-observations
/// whose mean is delta.
template <Lanes V>
struct MeanUpdate {
  V gamma;
  V delta;
  V n;
  V centre;
  V offset;

  /// The data's mean less delta.
  [[nodiscard]] CONJUGACY_INLINE V gap() const { return (centre - delta) + offset; }

  /// gamma n / (gamma + n): the weight of the squared gap in the new scatter.
  [[nodiscard]] CONJUGACY_INLINE V gap_weight() const {
    return detail::min(gamma, n) * (detail::max(gamma, n) / (gamma + n));
  }

  /// The new mean, (gamma delta + n mean) / (gamma + n), as the heavier side and the step from it,
  /// so that the other cannot swamp its digits.
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> mean() const {
    const V pull = detail::min(gamma, n) / (gamma + n) * gap();
    return {select(gamma < n, centre, delta), select(gamma < n, V(offset - pull), pull)};
  }
};

/// One coordinate's part of the log evidence, where an inverse gamma's shape a grows by
/// `half_count` and its scale b by `growth`. With `power` = a, as for one number, that is
///   log(Gamma(a') / Gamma(a)) + a log b - a' log b' - half_count log(2 pi)
/// (Murphy, "Conjugate Bayesian analysis of the Gaussian distribution", 2007).
template <Scalar T>
T variance_log_evidence(T shape, T scale, T half_count, T growth, T power) {
  return half_count * log_quotient<T>((shape + half_count) / two_pi<T>, scale + growth) +
         log_rising_deficit(shape, half_count) - power * log1p_quotient(growth, scale) + 0;
}

/// The errors of a posterior, from the relative doubts in the precision of its mean and in its sum
/// of squares. The mean's own error lies between the two (Cauchy and Schwarz). It is measured
/// against the mean's deviation, or an eighth of one observation's.
template <Scalar T>
CONJUGACY_INLINE Errors<T> normal_errors(T of_precision, T of_squares, T dof,
                                         const Tally<T>& count) {
  const T of_mean = sqrt(of_precision * of_squares * dof / (1 + count.value() / 64));
  const T most = std::max({of_mean, of_precision, of_squares, T{count.error / dof}});
  return {is_nan(most) ? infinity<T> : most,
          of_precision + dof * of_squares + steepest_log * count.error};
}

}  // namespace conjugacy::detail
