#pragma once

#include "conjugacy/core/error.hpp"
#include "conjugacy/math/gamma.hpp"
#include "conjugacy/random/sampler.hpp"

// Formulas shared by StudentT and MultivariateStudentT, for unit scale.

namespace conjugacy::detail {

/// log(Gamma((dof + size) / 2) / (Gamma(dof / 2) (pi dof)^(size / 2))).
template <Lanes V>
V student_log_normaliser(V dof, Index size) {
  using T = Lane<V>;
  const V a = dof * T{0.5};
  const T h = static_cast<T>(size) / 2;
  if constexpr (!Packed<V>) {
    if (a >= 1) {  // the same, with one logarithm
      return ((a + h - T{0.5}) * log1p(h / a) - h) +
             (stirling_remainder(a + h) - stirling_remainder(a)) - 2 * h * half_log_two_pi<T>;
    }
  }
  return log_rising_deficit(a, V(h)) + (log1p_quotient(V(h), a) - 2 * half_log_two_pi<T>)*h;
}

/// The log density of a t distribution in `size` dimensions, where d is the Mahalanobis distance:
///   log_normaliser - log det(shape) / 2 - (dof + size) / 2 log(1 + d^2 / dof)
template <Lanes V>
struct StudentDensity {
  V log_normaliser;
  V exponent;

  static StudentDensity of(const V& dof, Index size) {
    return {student_log_normaliser(dof, size), (dof + static_cast<Lane<V>>(size)) * Lane<V>{-0.5}};
  }
  /// `log_base` is log(1 + d^2 / dof).
  CONJUGACY_INLINE V operator()(const V& log_determinant, const V& log_base) const {
    return (log_normaliser - log_determinant * Lane<V>{0.5}) + exponent * log_base;
  }
};

/// That of one number, at a gap from the location. `spread` is dof scale^2.
template <Lanes V>
CONJUGACY_INLINE V student_log_density(const V& dof, const V& spread, const V& gap) {
  return StudentDensity<V>::of(dof, 1)(log_quotient(spread, dof),
                                       log_one_plus(V(gap / spread * gap)));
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
