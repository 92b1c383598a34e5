// The textbook log densities, with their normalisers computed before the timing starts.
//
// Each is written once over a number or an Eigen array, and over whose logarithm to use.
#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

#include "contest/contest.hpp"

namespace bench {

template <std::floating_point Real>
Real log_gamma(Real x) {
  return std::lgamma(x);  // NOLINT(concurrency-mt-unsafe): the benchmark has one thread.
}

inline double log_beta(double a, double b) {
  return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

inline double dirichlet_constant(const Values& alpha) {
  double total = 0;
  double constant = 0;
  for (const double entry : alpha) {
    total += entry;
    constant -= log_gamma(entry);
  }
  return constant + log_gamma(total);
}

/// The log of the determinant of the covariance's Cholesky factor.
inline double log_volume(const Parameters& p) {
  double sum = 0;
  for (std::size_t k = 0; k < p.mean.size(); ++k) {
    sum += std::log(p.factor[k * (p.mean.size() + 1)]);
  }
  return sum;
}

inline double normal_constant(const Parameters& p) {
  return -log_volume(p) - (static_cast<double>(p.mean.size()) * std::log(2 * std::numbers::pi) / 2);
}

inline double student_t_constant(const Parameters& p) {
  const double half_size = static_cast<double>(p.mean.size()) / 2;
  return log_gamma((p.dof / 2) + half_size) - log_gamma(p.dof / 2) - log_volume(p) -
         (half_size * std::log(p.dof * std::numbers::pi));
}

inline double inv_gamma_constant(const Parameters& p) {
  return (p.shape * std::log(p.scale)) - log_gamma(p.shape);
}

/// Calls `body` with `formula(x, log)`, if the contest's family has one number for a value.
template <std::floating_point Real, std::copy_constructible Body>
void with_scalar_formula(const Contest& contest, Body body) {
  const Parameters& p = contest.parameters;
  const auto real = [](double value) { return static_cast<Real>(value); };
  const Real location = real(p.location);
  const Real a = real(p.shape - 1);
  if (contest.family == "normal") {
    body([location, c = real(normal_constant(p)), k = real(0.5 / (p.scale * p.scale))](
             const auto& x, auto&) { return c - (k * ((x - location) * (x - location))); });
  } else if (contest.family == "beta") {
    body([a, b = real(p.second_shape - 1), c = real(-log_beta(p.shape, p.second_shape))](
             const auto& x, auto& log) { return c + (a * log(x)) + (b * log(Real{1} - x)); });
  } else if (contest.family == "gamma") {
    body([a, c = real(-log_gamma(p.shape) - (p.shape * std::log(p.scale))),
          rate = real(1 / p.scale)](const auto& x, auto& log) {
      return c + (a * log(x)) - (rate * x);
    });
  } else if (contest.family == "inv_gamma") {
    body([c = real(inv_gamma_constant(p)), power = real(p.shape + 1), scale = real(p.scale)](
             const auto& x, auto& log) { return c - (power * log(x)) - (scale / x); });
  } else if (contest.family == "student_t") {
    body([location, c = real(student_t_constant(p)), power = real((p.dof + 1) / 2),
          k = real(1 / (p.dof * p.scale * p.scale))](const auto& x, auto& log) {
      return c - (power * log(Real{1} + (k * ((x - location) * (x - location)))));
    });
  }
}

/// `formula(mu, sigma2, log)`.
template <std::floating_point Real>
auto norm_inv_gamma_formula(const Parameters& p) {
  const double constant =
      inv_gamma_constant(p) + (std::log(p.prior_count / (2 * std::numbers::pi)) / 2);
  return [c = static_cast<Real>(constant), power = static_cast<Real>(p.shape + 1.5),
          scale = static_cast<Real>(p.scale), k = static_cast<Real>(p.prior_count / 2),
          delta = static_cast<Real>(p.location)](const auto& mu, const auto& sigma2, auto& log) {
    return c - (power * log(sigma2)) - ((scale + (k * ((mu - delta) * (mu - delta)))) / sigma2);
  };
}

}  // namespace bench
