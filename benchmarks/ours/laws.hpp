// The distributions that more than one module makes from a contest's parameters.
#pragma once

#include <concepts>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"
#include "ours/entries.hpp"

namespace bench {

template <std::floating_point Real, int D>
Square<Real, D> covariance(const Contest& contest) {
  return to_square<Real, D>(contest.parameters.covariance, contest.form.dimension);
}

template <std::floating_point Real, int D>
cj::Dirichlet<Real, D> make_dirichlet(const Contest& contest) {
  return cj::Dirichlet<Real, D>{to_vector<Real, D>(contest.parameters.concentration)};
}

template <std::floating_point Real, int D>
cj::MultivariateNormal<Real, D> make_multivariate_normal(const Contest& contest) {
  return {to_vector<Real, D>(contest.parameters.mean), covariance<Real, D>(contest)};
}

template <std::floating_point Real, int D>
cj::MultivariateStudentT<Real, D> make_multivariate_student_t(const Contest& contest) {
  const Parameters& p = contest.parameters;
  return {static_cast<Real>(p.dof), to_vector<Real, D>(p.mean), covariance<Real, D>(contest)};
}

template <std::floating_point Real>
cj::NormInvGamma<Real> make_norm_inv_gamma(const Contest& contest) {
  const Parameters& p = contest.parameters;
  return {static_cast<Real>(p.shape), static_cast<Real>(p.scale), static_cast<Real>(p.prior_count),
          static_cast<Real>(p.location)};
}

template <std::floating_point Real, int D>
cj::NormInvWishart<Real, D> make_norm_inv_wishart(const Contest& contest) {
  const Parameters& p = contest.parameters;
  return {static_cast<Real>(p.wishart_dof), covariance<Real, D>(contest),
          static_cast<Real>(p.prior_count), to_vector<Real, D>(p.mean)};
}

}  // namespace bench
