#pragma once

#include "conjugacy/core/error.hpp"
#include "conjugacy/math/gamma.hpp"
#include "conjugacy/random/sampler.hpp"

// Formulas shared by StudentT and MultivariateStudentT, for unit scale.

namespace conjugacy::detail {

/// log(Gamma((dof + size) / 2) / (Gamma(dof / 2) (pi dof)^(size / 2))).
template <Scalar T>
T student_log_normaliser(T dof, Index size) {
  const T a = dof / 2;
  const T h = static_cast<T>(size) / 2;
  if (a < 1) {
    return log_rising_deficit(a, h) + h * (log1p_quotient(h, a) - 2 * half_log_two_pi<T>);
  }
  return ((a + h - T{0.5}) * log1p(h / a) - h) +
         (stirling_remainder(a + h) - stirling_remainder(a)) - 2 * h * half_log_two_pi<T>;
}

template <Scalar T>
T student_entropy(T dof, Index size) {
  const T h = static_cast<T>(size) / 2;
  return (dof / 2 + h) * digamma_rise(dof / 2, h) - student_log_normaliser(dof, size);
}

/// Reports a moment of this order that is undefined. An even one diverges instead.
template <Scalar T>
void require_student_moment(Parameter quantity, T dof, int order) {
  if (dof <= static_cast<T>(order)) {
    undefined(quantity, "dof is ", dof, ", and would have to be above ", order);
  }
}

/// The variance for unit scale.
template <Scalar T>
T student_variance(Parameter quantity, T dof) {
  require_student_moment(quantity, dof, 1);
  return dof > 2 ? dof / (dof - 2) : infinity<T>;
}

/// Turns normal variates into t variates: the factor sqrt(dof / chi-squared), in columns from
/// `first`.
template <Scalar T>
struct StudentFactor {
  T half_dof;
  Index first;

  CONJUGACY_INLINE void draw(VariateSource auto& source) const {
    source.gamma(first, half_dof);
    if (half_dof < 1) {
      source.log_boost(first + 1, half_dof);
    }
  }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V times(const V& x, Cells<V> in) const {
    const V scaled = x * sqrt(half_dof / in[first]);
    return half_dof < 1 ? times_exp(scaled, in[first + 1] * T{-0.5}) : scaled;
  }
};

}  // namespace conjugacy::detail
