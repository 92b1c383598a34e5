#pragma once

#include <algorithm>
#include <boost/math/policies/policy.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cstdint>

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

inline constexpr unsigned gauss_nodes = 20;

template <Scalar T>
using GaussRule = boost::math::quadrature::gauss<T, gauss_nodes, BoostPolicy>;

/// The root of f between two points at which its signs differ.
template <Scalar T, std::invocable<T> F>
T find_root(const F& f, T low, T high, T at_low, T at_high, T tolerance) {
  std::uintmax_t most_steps = 200;
  const auto is_close = [&](T a, T b) { return abs(a - b) <= tolerance * std::max(T{1}, abs(a)); };
  const auto [a, b] = boost::math::tools::toms748_solve(f, low, high, at_low, at_high, is_close,
                                                        most_steps, BoostPolicy{});
  return a + (b - a) / 2;
}

/// The Gauss-Legendre rule.
template <Scalar T, std::invocable<T> F>
T integrate_panel(const F& f, T from, T to) {
  const T middle = (from + to) / 2;
  const T radius = (to - from) / 2;
  return radius * GaussRule<T>::integrate([&](T u) { return f(middle + radius * u); });
}

}  // namespace conjugacy::detail
