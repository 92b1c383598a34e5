// Every distribution and pair that has a dimension, in three dimensions.
#pragma once

#include <Eigen/Core>
#include <conjugacy/conjugacy.hpp>

#include "laws.hpp"

namespace portability {

template <class Real, int D>
void check_multivariate() {
  using Vector = Eigen::Matrix<Real, D, 1>;
  const Vector probabilities{{0.25, 0.625, 0.125}};
  const Vector shapes{{2, 3.5, 5}};
  const Vector centre{{1, -2, 0.5}};
  const Eigen::Matrix<Real, D, D> spread{{4, 1, 0.5}, {1, 3, -1}, {0.5, -1, 2}};

  const cj::Dirichlet<Real, D> dirichlet{shapes};
  const cj::IndependentBeta<Real, D> independent_beta{shapes, Vector{{4, 2, 3}}};
  const cj::NormInvWishart<Real, D> norm_inv_wishart{24, spread, 2, centre};
  check_distribution(cj::Categorical<Real, D>{probabilities});
  check_distribution(dirichlet);
  check_distribution(cj::MultivariateBernoulli<Real, D>{probabilities});
  check_distribution(independent_beta);
  check_distribution(cj::MultivariateNormal<Real, D>{centre, spread});
  check_distribution(cj::MultivariateStudentT<Real, D>{9, centre, spread});
  check_distribution(cj::Wishart<Real, D>{9, spread});
  check_distribution(cj::InvWishart<Real, D>{24, spread});
  check_distribution(norm_inv_wishart);
  check_pair(dirichlet, cj::Statistics<cj::Categorical<Real, D>>{3});
  check_pair(independent_beta, cj::Statistics<cj::MultivariateBernoulli<Real, D>>{3});
  check_pair(norm_inv_wishart, cj::Statistics<cj::MultivariateNormal<Real, D>>{3});
}

}  // namespace portability
