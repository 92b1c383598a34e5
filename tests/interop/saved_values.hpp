// One value of each type that can be saved. tests/interop/version_1/ holds each under its name.
#pragma once

#include <conjugacy/interop/json.hpp>
#include <string>

#include "support/checks.hpp"

namespace support {

template <class L, class Data>
cj::Belief<L> belief_after(const cj::conjugate_prior_t<L>& prior, const Data& data) {
  cj::Belief<L> belief{prior};
  for (const auto& x : data) belief.observe(x);
  belief.decay(0.5);
  return belief;
}

// Every number here is one that each platform computes alike.
template <class Visit>
void for_each_saved_value(const Visit& visit) {
  const Eigen::VectorXd shares{{0.25, 0.75}};
  const Eigen::MatrixXd psi{{4, 2}, {2, 10}};
  const std::vector<std::array<int, 2>> bits{{1, 0}, {1, 1}, {1, 0}, {0, 0}};
  const std::vector labels{1, 1, 0};
  visit("bernoulli", cj::Bernoulli{0.1});
  visit("beta", cj::Beta{0.1F, 3e10F});
  visit("categorical", cj::Categorical{shares});
  visit("dirichlet", cj::Dirichlet{Eigen::Vector3d{1e-300, 2, 3}});
  visit("gamma", cj::Gamma{2, cj::Scale{49}});
  visit("independent_beta", cj::IndependentBeta{shares, 2 * shares});
  visit("inv_gamma", cj::InvGamma{3.0L, 1 + 0x1p-60L});
  visit("inv_wishart", cj::InvWishart{7, psi});
  visit("multivariate_bernoulli", cj::MultivariateBernoulli{shares});
  visit("multivariate_normal", cj::MultivariateNormal{shares, psi});
  visit("multivariate_student_t", cj::MultivariateStudentT{5, shares, psi});
  visit("norm_inv_gamma", cj::NormInvGamma{3, 2, 1, -0.5});
  visit("norm_inv_wishart", cj::NormInvWishart{7, psi, 1, shares});
  visit("normal", cj::Normal{1, cj::StdDev{1e200}});
  visit("student_t", cj::StudentT{5, 0, 1});
  visit("wishart", cj::Wishart{7, psi});
  visit("statistics", cj::Statistics<cj::Normal<>>::from_moments(4, 1e9 + 10, 90));
  visit("bernoulli_belief", belief_after<cj::Bernoulli<>>({2, 3}, labels));
  visit("categorical_belief", belief_after<cj::Categorical<>>(cj::Dirichlet{shares}, labels));
  visit("normal_belief", belief_after<cj::Normal<>>({1, 1, 1, 0}, labels));
  visit("multivariate_bernoulli_belief",
        belief_after<cj::MultivariateBernoulli<>>({shares, shares}, bits));
  visit("multivariate_normal_belief",
        belief_after<cj::MultivariateNormal<>>({7, psi, 1, shares}, bits));
  cj::Rng rng{42};
  rng();
  visit("rng", rng);
}

}  // namespace support
