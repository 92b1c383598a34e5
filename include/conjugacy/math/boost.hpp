#pragma once

#include <boost/math/policies/policy.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "conjugacy/core/scalar.hpp"

// The one wrapper of Boost.Math. Callers keep to the ranges in which these are right.

namespace conjugacy::detail {

/// Never throws, and stays in `double`: the default promotes to `long double`, at ten times the
/// cost.
using BoostPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>,
    boost::math::policies::rounding_error<boost::math::policies::ignore_error>>;

/// The regularised incomplete gamma function, or its complement.
template <Scalar T>
T incomplete_gamma(T a, T x, bool lower) {
  return lower ? boost::math::gamma_p(a, x, BoostPolicy{})
               : boost::math::gamma_q(a, x, BoostPolicy{});
}

/// The regularised incomplete beta function, or its complement.
template <Scalar T>
T incomplete_beta(T a, T b, T x, bool lower) {
  return lower ? boost::math::ibeta(a, b, x, BoostPolicy{})
               : boost::math::ibetac(a, b, x, BoostPolicy{});
}

template <Scalar T>
T inverse_erfc(T x) {
  return boost::math::erfc_inv(x, BoostPolicy{});
}

/// The 20-point Gauss-Legendre rule.
template <Scalar T, std::invocable<T> F>
T integrate_panel(const F& f, T from, T to) {
  using Rule = boost::math::quadrature::gauss<T, 20, BoostPolicy>;
  const T middle = (from + to) / 2;
  const T radius = (to - from) / 2;
  return radius * Rule::integrate([&](T u) { return f(middle + radius * u); });
}

}  // namespace conjugacy::detail
