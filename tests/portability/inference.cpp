// Counts, linear models, beliefs and the calculus, each once.
#include <array>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <vector>

#include "checks.hpp"
#include "laws.hpp"

namespace portability {
namespace {

template <class L, class X>
void check_belief(const cj::conjugate_prior_t<L>& prior, const X& first, const X& second) {
  set_subject_to(prior);
  cj::Belief<L> belief{prior};
  belief.observe(first);
  const auto evidence = belief.log_evidence();
  const auto score = belief.log_predictive(second);
  belief.observe(second);
  expect_near(belief.log_evidence() - evidence, score, 1e-5L);
  expect_near(belief.log_predictive_without(second), score, 1e-5L);
  belief.forget(first);
  cj::Window<L> window{prior, 1, 0.5};
  window.observe(first);
  window.observe(second);
  expect_near(window.log_evidence(), belief.log_evidence(), 1e-5L);
  belief.forget(second);
  expect(belief.posterior() == prior);
}

template <class D>
void check_count(const D& d) {
  set_subject_to(d);
  cj::Rng rng{1};
  const auto draws = cj::sample_n(d, rng, 100);
  expect_near(draws.template cast<double>().mean(), d.mean(), std::sqrt(d.variance()) / 2);
  expect_near(cj::log_pdf_each(d, draws)[7], d.log_pdf(draws[7]), 1e-5L);
  expect(d.cdf(d.quantile(0.5)) >= 0.5F && d.entropy() > 0);
}

}  // namespace

void check_inference() {
  check_count(cj::Poisson{1e5F});
  check_count(cj::Binomial{cj::Trials{30}, 0.75});
  check_count(cj::NegativeBinomial{2.5, 0.01});
  check_count(cj::BetaBinomial{cj::Trials{30}, 2.0F, 3.0F});

  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(5);
  const Eigen::VectorXd steps = Eigen::VectorXd::LinSpaced(5, 0, 4);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(5, 5);
  const Eigen::Matrix2f small = Eigen::Matrix2f::Identity();
  check_belief<cj::Binomial<float>, cj::BinomialCount<float>>({1, 2}, {1, cj::Trials{4}},
                                                              {900, cj::Trials{1000}});
  check_belief<cj::Poisson<>>({2, cj::Rate{3}}, 4, 0);
  check_belief<cj::Exponential<>>({2, cj::Rate{3}}, 0.5, 4.0);
  check_belief<cj::Multinomial<>>(cj::Dirichlet{ones}, ones, steps);
  check_belief<cj::MultivariateNormal<>>({7, identity, 1, ones}, steps, ones);
  check_belief<cj::LinearRegression<>, cj::RegressionRow<>>({1, 1, identity, ones}, {ones, 2},
                                                            {steps, 9});
  check_belief<cj::LinearGaussian<float, 2>, cj::Measurement<float, 2>>(
      {{0, 0}, small}, {1, small.row(0), 2}, {small.col(1), small, small});

  set_subject("the calculus");
  const cj::Beta<float> low{1, 1};
  const cj::Beta<float> high{2, 1};
  expect_near(cj::probability_greater(high, low), 2.0L / 3, 1e-6L);
  expect_near(cj::expected_loss(high, low), 1.0L / 12, 1e-6L);
  expect_near(cj::kl_divergence(low, high), 1 - std::log(2.0L), 1e-6L);
  expect_near(cj::highest_density_interval(high, 0.75).lower, 0.5L, 1e-6L);
  const cj::Mixture both{{1, 1}, {low, high}};
  expect_near(cj::expectation(both, [](double x) { return x; }), both.mean(), 1e-5L);
  expect_near(cj::log_pdf_each(both, {0.25})[0], std::log(0.75L), 1e-6L);
  expect_near(cj::marginal(cj::JointTable{{2, 2}, {0.1, 0.2, 0.3, 0.4}}, {1}).pdf({0}), 0.4L,
              1e-15L);
}

}  // namespace portability
