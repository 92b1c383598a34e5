// One value of each type that can be saved. tests/interop/version_*/ hold each under its name.
#pragma once

#include <conjugacy/interop/json.hpp>
#include <string>

#include "support/checks.hpp"
#include "support/plain_pairs.hpp"

namespace support {

template <class L, class Data>
cj::Belief<L> belief_after(const cj::conjugate_prior_t<L>& prior, const Data& data) {
  cj::Belief<L> belief{prior};
  for (const auto& x : data) belief.observe(x);
  belief.decay(0.5);
  return belief;
}

template <class L, class Data>
cj::Window<L> window_after(const cj::conjugate_prior_t<L>& prior, const Data& data) {
  cj::Window<L> window{prior, 2, 0.5};
  window.observe_all(data);
  return window;
}

// Every number here is one that each platform computes alike.
template <class Visit>
void for_each_version_1_value(const Visit& visit) {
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
  visit("beta_binomial", cj::BetaBinomial{cj::Trials{7}, 1, 2});
  visit("binomial", cj::Binomial{cj::Trials{(1LL << 60) + 1}, 0.5});
  visit("dirichlet_multinomial", cj::DirichletMultinomial{cj::Trials{7}, shares});
  visit("exponential", cj::Exponential{3});
  visit("joint_table", cj::JointTable{{2, 1}, shares});
  visit("lomax", cj::Lomax{2, 3});
  visit("mixture", cj::Mixture{{1, 0}, {cj::Beta{1, 2}, cj::Beta{3, 4}}});
  visit("multinomial", cj::Multinomial{cj::Trials{7}, shares});
  visit("negative_binomial", cj::NegativeBinomial<>::from_mean(1, 0x1p-70));
  visit("poisson", cj::Poisson{3});
  const cj::Gamma rate{2, cj::Rate{3}};
  visit("binomial_belief", belief_after<cj::Binomial<>>({2, 3}, cj::observations(labels, labels)));
  visit("exponential_belief", belief_after<cj::Exponential<>>(rate, labels));
  visit("known_mean_belief", belief_after<cj::NormalKnownMean<>>({2, 3}, labels));
  visit("known_variance_belief",
        belief_after<cj::NormalKnownVariance<>>({0, cj::Variance{4}},
                                                std::array{cj::NoisyValue<>{3, cj::Variance{2}}}));
  visit("linear_gaussian_belief",
        belief_after<cj::LinearGaussian<>>(
            {shares, psi}, std::array{cj::Measurement<>{3, shares.transpose(), 4}}));
  visit("multinomial_belief",
        belief_after<cj::Multinomial<>>(cj::Dirichlet{shares}, std::vector(1, bits[0])));
  visit("poisson_belief", belief_after<cj::Poisson<>>(rate, labels));
  visit("regression_belief",
        belief_after<cj::LinearRegression<>>({1, 2, psi, shares},
                                             cj::observations(bits, std::array{1, 2, 3, 5})));
  cj::Rng rng{42};
  rng();
  visit("rng", rng);
}

template <class Visit>
void for_each_saved_value(const Visit& visit) {
  for_each_version_1_value(visit);
  const Eigen::VectorXd shares{{0.25, 0.75}};
  const Eigen::MatrixXd psi{{4, 2}, {2, 10}};
  const std::vector<std::array<int, 2>> rows{{1, 0}, {1, 1}, {3, 0}};
  const std::vector counts{1, 1, 0};
  const cj::Gamma rate{2, cj::Rate{3}};
  visit("normal_window", window_after<cj::Normal<>>({1, 1, 1, 0}, counts));
  visit("binomial_window", window_after<cj::Binomial<>>({2, 3}, cj::observations(counts, counts)));
  visit("exponential_window", window_after<cj::Exponential<>>(rate, counts));
  visit("multinomial_window",
        window_after<cj::Multinomial<>>(cj::Dirichlet{shares}, std::vector(3, rows[0])));
  visit("multivariate_normal_window",
        window_after<cj::MultivariateNormal<>>({7, psi, 1, shares}, rows));
  visit("regression_window",
        window_after<cj::LinearRegression<>>({1, 2, psi, shares}, cj::observations(rows, counts)));
  visit("linear_gaussian_window",
        window_after<cj::LinearGaussian<>>(
            {shares, psi}, std::array{cj::Measurement<>{3, shares.transpose(), 4}}));
  visit("users_window", window_after<user::Waits<user::Merging>>(rate, counts));
}

}  // namespace support
