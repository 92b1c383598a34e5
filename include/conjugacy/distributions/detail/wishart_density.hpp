#pragma once

#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"
#include "conjugacy/math/positive_definite.hpp"

// The density and entropy of Wishart, InvWishart and NormInvWishart, through Bartlett's factor M.
// With L the Cholesky factor, M is L(scale)^-1 L(X) for the Wishart and L(X)^-1 L(scale) for its
// inverse. Then g_j = M_jj^2 / 2 acts as a gamma variate of shape a_j = (dof - j) / 2:
//   log p(X) = sum over j of (a_j log g_j - g_j - log Gamma(a_j) + (j / 2) log g_j)
//              - sum over i > j of (M_ij^2 + log pi) / 2 - (D + 1) / 2 log det X

namespace conjugacy::detail {

/// The degrees of freedom of a D by D Wishart, checked.
template <Scalar Real>
Real require_wishart_dof(Parameter parameter, Real dof, Index size) {
  if (!(dof > static_cast<Real>(size - 1) && is_finite(dof))) {
    fail(ErrorKind::domain_error, parameter, " is ", dof,
         ", but must be finite and above D - 1 = ", size - 1);
  }
  return dof;
}

/// The Cholesky factor of a point X, or why it has none.
template <Scalar T, int D>
struct MatrixPoint {
  Matrix<T, D> factor;
  bool has_nan = factor.hasNaN();
  bool is_zero = (factor.array() == 0).all();
  bool is_inside = symmetrise(factor) == std::pair<Index, Index>{} && factorise(factor);

  [[nodiscard]] T outside() const { return has_nan ? not_a_number<T> : -infinity<T>; }
};

template <Scalar T>
T half_dof_less(T dof, Index j) {
  return (dof - static_cast<T>(j)) / 2;
}

template <Orientation Way, Scalar Real, int D>
Wide<Real> wishart_log_density(Wide<Real> dof, const PositiveDefinite<Real, D>& scale,
                               const Matrix<Wide<Real>, D>& x_factor) {
  using T = Wide<Real>;
  const Index size = scale.size();
  Scratch<T, vector_capacity<D>> m(size);
  return accurate_sum<T>(size, [&](Index j) {
    const T scale_pivot = scale.factor()(j, j);
    if constexpr (Way == Orientation::direct) {
      std::copy(&x_factor(j, j), &x_factor(0, j) + size, &m[j]);
      solve_lower(scale.factor(), m.data(), j);
    } else {
      std::copy(&scale.factor()(j, j), &scale.factor()(0, j) + size, &m[j]);
      solve_lower(x_factor, m.data(), j);
    }
    const T a = half_dof_less(dof, j);
    const T g = m[j] / 2 * m[j];
    const T log_g =
        (Way == Orientation::direct ? 2 : -2) * log_quotient(x_factor(j, j), scale_pivot) -
        log_two<T>;
    T term = is_positive_normal(g) ? gamma_deviance(a, g) : a * (log_g - log(a)) - (g - a);
    for (Index i = j + 1; i < size; ++i) {
      term -= is_nan(m[i]) ? infinity<T> : m[i] / 2 * m[i];  // a NaN here follows an overflow
    }
    return term + (log_gamma_peak(a) + static_cast<T>(j) / 2 * (log_g - log(two_pi<T> / 2)) -
                   static_cast<T>(size + 1) * log(x_factor(j, j)));
  });
}

/// E[log det(factor X)].
template <Orientation Way, Scalar Real, int D>
Wide<Real> wishart_mean_log_determinant(Wide<Real> dof, const PositiveDefinite<Real, D>& scale,
                                        Wide<Real> factor = 1) {
  using T = Wide<Real>;
  constexpr bool direct = Way == Orientation::direct;
  const T at_centre = log_of_product<T>(2 * scale.size(), [&](Index k) {
    const T root = sqrt(2 * half_dof_less(dof, k / 2));
    return k % 2 == 0 ? T{scale.factor()(k / 2, k / 2)} : sqrt(factor) * (direct ? root : 1 / root);
  });
  const T deficit = accurate_sum<T>(
      scale.size(), [&](Index j) { return digamma_deficit(half_dof_less(dof, j)); });
  return 2 * at_centre + (direct ? -deficit : deficit);
}

template <Orientation Way, Scalar Real, int D>
Wide<Real> wishart_entropy(Wide<Real> dof, const PositiveDefinite<Real, D>& scale) {
  using T = Wide<Real>;
  return static_cast<T>(scale.size() + 1) / 2 * wishart_mean_log_determinant<Way>(dof, scale) +
         accurate_sum<T>(scale.size(), [&](Index j) {
           const T a = half_dof_less(dof, j);
           return dof / 2 * digamma_deficit(a) - log_gamma_peak(a) +
                  static_cast<T>(j) / 2 * (1 - log(a / (two_pi<T> / 2)));
         });
}

}  // namespace conjugacy::detail
