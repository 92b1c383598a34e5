#pragma once

#include "conjugacy/math/gamma.hpp"

// What the pairs of Normal and MultivariateNormal share.

namespace conjugacy::detail {

/// How `count` observations and `gamma` pseudo-observations of the mean combine.
template <Scalar T>
struct MeanUpdate {
  T gamma;
  T count;

  /// The weight of the squared gap between the two means in the new scatter.
  [[nodiscard]] T gap_weight() const {
    return std::min(gamma, count) * (std::max(gamma, count) / (gamma + count));
  }

  /// The new mean of coordinate j. It is measured from the heavier side, so that the other cannot
  /// swamp its digits.
  template <class S>
  [[nodiscard]] T mean(T delta, T gap, const S& statistics, Index j) const {
    return gamma >= count ? delta + count / (gamma + count) * gap
                          : statistics.mean_less(gamma / (gamma + count) * gap, j);
  }
};

/// One coordinate's part of the log evidence, where an inverse gamma's shape grows by `half_count`
/// and its scale by `growth`. The growth is raised to `power`, which is the shape itself at D = 1.
template <Scalar T>
T variance_log_evidence(T shape, T scale, T half_count, T growth, T power) {
  return half_count * log_quotient((shape + half_count) / two_pi<T>, scale + growth) +
         log_rising_deficit(shape, half_count) - power * log1p_quotient(growth, scale);
}

}  // namespace conjugacy::detail
