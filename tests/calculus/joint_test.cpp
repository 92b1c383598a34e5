// Joint distributions: joint = conditional times marginal, for tables, normals and mixtures.
#include <array>
#include <cmath>
#include <vector>

#include "support/any_density.hpp"
#include "support/any_pair.hpp"

namespace support {

constexpr Wide digits = 1e-13L;

TEST_CASE("A table follows the chain rule and Bayes' rule") {
  // Cloudy; sprinkler and rain given cloudy; wet grass given both (Russell and Norvig).
  const auto lawn = cj::JointTable{{2}, {0.5, 0.5}}
                        .extended({0}, {{0.5, 0.5}, {0.9, 0.1}})
                        .extended({0}, {{0.8, 0.2}, {0.2, 0.8}})
                        .extended({1, 2}, {{1, 0}, {0.1, 0.9}, {0.1, 0.9}, {0.01, 0.99}});
  const auto [wet, evidence] = lawn.update({3}, {0, 1});
  check_near("evidence", evidence, 0.6471L, digits);
  check_near("rain given wet", cj::marginal(wet, {2}).pdf({1}), 0.4581L / 0.6471L, digits);
  check_near(
      "the product rule",
      cj::conditional(lawn, {3, 0}, {1, 0}).pdf({1, 0}) * cj::marginal(lawn, {3, 0}).pdf({1, 0}),
      lawn.pdf({0, 1, 0, 1}), digits);
  CHECK(lawn.is_independent({1}, {2}, {0}));
  CHECK(!lawn.is_independent({1}, {2}));
  CHECK(!lawn.is_independent({1}, {2}, {0, 3}));
  CHECK(cj::product(lawn, wet).is_independent({0, 3}, {4, 5}));
  check_near("covariance", lawn.covariance()(1, 2), 0.09L - 0.3L * 0.5L, digits);
  check_near("expectation", cj::expectation(lawn, [](const auto& x) { return x[1] * x[2]; }), 0.09L,
             digits);
  cj::Rng rng{1};
  check_near("draws", flatten(cj::sample_n(lawn, rng, 20'000).cast<double>().colwise().mean()),
             flatten(lawn.mean()), 0.015L);
  CHECK(cj::JointTable{Eigen::Matrix<double, 2, 3>{{0, 0.5, 0}, {0.25, 0, 0.25}}}.mode() ==
        Eigen::Vector2i{0, 1});

  check_domain_error([&] { (void)cj::conditional(lawn, {1, 2, 3}, {0, 0, 1}); }, {"probability 0"});
  check_invalid_argument([&] { (void)cj::marginal(lawn, {4}); }, {"4", "0 to 3"});
  check_invalid_argument([&] { (void)cj::marginal(lawn, {1, 1}); }, {"already"});
  check_invalid_argument([] { (void)cj::JointTable{std::vector(70, 2), {1.0}}; }, {"at most"});
  check_invalid_argument([] { (void)cj::JointTable{{2, 2}, {0.5, 0.5}}; }, {"2", "4"});
}

TEST_CASE("A normal or a t is its conditional times its marginal") {
  const Eigen::Matrix3d sigma{{4, 1, -1}, {1, 5, 2}, {-1, 2, 6}};
  const Eigen::Vector3d mean{0.5, -1, 2};
  const auto check = [](const auto& d) {
    const Wide split = cj::marginal(d, {2, 0}).log_pdf({3, 1}) +
                       cj::conditional(d, std::array{2, 0}, {3, 1}).log_pdf({-2});
    check_near("the product rule", split, d.log_pdf({1, -2, 3}), digits);
    check_invalid_argument([&] { (void)cj::conditional(d, {0, 1, 2}, {0, 0, 0}); },
                           {"none is left"});
  };
  const cj::MultivariateNormal a{mean, sigma};
  check(a);
  check(cj::MultivariateStudentT<>{3, mean, sigma});

  const Eigen::Matrix<double, 2, 3> map{{1, 2, 0}, {0, 1, -1}};
  const auto image = cj::affine(a, map, {1, 1}, {{1, 1}, {1, 1}});
  check_near("affine", parameters_of(image),
             flatten((map * mean).array() + 1, (map * sigma * map.transpose()).array() + 1),
             digits);
  check_domain_error([&] { (void)cj::affine(a, {{1, 2, 0}, {2, 4, 0}}, {0, 0}); }, {"singular"});
  check_domain_error([&] { (void)cj::affine(a, map, {0, 0}, {{1, 2}, {2, 1}}); },
                     {"noise_covariance"});

  const cj::MultivariateNormal<> b{{1, 1, 0}, sigma.reverse()};
  const auto [both, constant] = cj::product(a, b);
  check_near("product", both.log_pdf({1, 2, 3}) + constant,
             a.log_pdf({1, 2, 3}) + b.log_pdf({1, 2, 3}), digits);
  const cj::Normal one{1, cj::Variance{2}};
  check_near("of numbers",
             cj::product(one, one).density.log_pdf(3) + cj::product(one, one).log_constant,
             2 * one.log_pdf(3), digits);
}

TEST_CASE("A conditional keeps a variance that the covariance matrix has lost") {
  const auto d = cj::MultivariateNormal<>::from_cholesky({0, 0}, {{1, 0}, {1, 1e-12}});
  check_relative("the variance", cj::conditional(d, {0}, {1}).covariance()(0, 0), 1e-24L, digits);
  check_relative("the other way", cj::conditional(d, {1}, {1}).covariance()(0, 0), 1e-24L, digits);
}

TEST_CASE("A mixture is the weighted sum of its components") {
  const cj::Normal left{-1, cj::StdDev{0.5}};
  const cj::Normal right{2, cj::StdDev{1}};
  const cj::Mixture d{{1, 0, 3}, {left, left, right}};
  check_near("pdf", d.pdf(0.5), (left.pdf(0.5) + 3 * right.pdf(0.5)) / 4, digits);
  check_near("far out", d.log_pdf(100), right.log_pdf(100) + std::log(0.75L), digits);
  check_near("log_cdf", d.log_cdf(-100), right.log_cdf(-100) + std::log(0.75L), digits);
  check_near("moments", flatten(d.moments()), {1.25, 2.5}, digits);
  check_near("the third moment", d.central_moment(3),
             cj::expectation(d, [](double x) { return std::pow(x - 1.25, 3); }), 1e-10L);
  check_near("responsibilities", flatten(d.responsibilities(0)),
             {left.pdf(0) / 4 / d.pdf(0), 0, 0.75 * right.pdf(0) / d.pdf(0)}, digits);
  for (const double p : {1e-200, 0.2, 0.9})
    check_relative("quantile", d.cdf(d.quantile(p)), p, 1e-12L);
  CHECK(cj::Mixture{{1, 1}, {cj::Poisson{0}, cj::Poisson{100}}}.quantile(0.75) == 100);

  cj::Rng rng{1};
  const auto draws = cj::sample_n(d, rng, 10'000);
  check_near("draws", flatten(draws.head(5000).mean(), draws.tail(5000).mean()), {1.25, 1.25},
             0.07L);
  Points xs = flatten_each(draws.head(1500));
  xs[7] = {1e200};
  const DensityOf density{d};
  on_every_target([&] { check_batch_calls(density, xs, log_pdf_one_by_one(density, xs), digits); });
  CHECK(std::isnan(cj::log_pdf_each(d, {not_a_number})[0]));
  check_invalid_argument([&] { (void)cj::Mixture{{1, 2}, {left}}; }, {"1", "2"});
  check_domain_error([&] { (void)cj::Mixture{{0}, {left}}; }, {"weights"});

  const cj::MultivariateNormal<> blob{{0, 0}, {{1, 0}, {0, 1}}};
  const cj::Mixture plane{{1, 1}, {blob, cj::MultivariateNormal<>{{2, 4}, blob.covariance()}}};
  check_near("covariance", flatten(plane.covariance()), {2, 2, 2, 5}, digits);
  check_near("vectors", cj::log_pdf_each(plane, {{1, 2}})[0], blob.log_pdf({1, 2}), digits);
  check_near("vector draws", flatten(cj::sample_n(plane, rng, 10'000).colwise().mean()), {1, 2},
             0.05L);
}

TEST_CASE("A mixture of conjugate priors is conjugate") {
  using Coin = cj::Bernoulli<>;
  const cj::Mixture prior{{0.9, 0.1}, {cj::Beta{100, 100}, cj::Beta{1, 1}}};
  const auto posterior = cj::posterior<Coin>(prior, {1, 1, 1, 0});
  const Wide evidence = cj::log_evidence<Coin>(prior, {1, 1, 1, 0});
  check_near("Bayes' rule", posterior.log_pdf(0.6) + evidence,
             prior.log_pdf(0.6) + std::log(0.6L * 0.6L * 0.6L * 0.4L), digits);
  check_near("the predictive", cj::predictive<Coin>(posterior).log_pdf(1) + evidence,
             cj::log_evidence<Coin>(prior, {1, 1, 1, 0, 1}), digits);
  CHECK(cj::posterior<Coin>(prior, {}) == prior);
  CHECK(cj::log_evidence<Coin>(prior, {}) == 0);
  // A weight that has underflowed comes back.
  const cj::Mixture sure{{1, 1}, {cj::Beta{1e9, 1e9}, cj::Beta{1, 1}}};
  const auto misled = cj::posterior<Coin>(sure, cj::Statistics<Coin>::from_counts(5000, 0));
  CHECK(cj::posterior<Coin>(misled, cj::Statistics<Coin>::from_counts(0, 5000)).weights()[0] > 0.9);
}

}  // namespace support
