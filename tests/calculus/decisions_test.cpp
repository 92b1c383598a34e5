#include <cmath>
#include <numbers>
#include <vector>

#include "support/instances.hpp"

namespace support {

constexpr Wide nine_digits = 1e-10L;

TEST_CASE("A function may be 0 up to a kink, or have a pole at the end of the support") {
  for (const double centre : {0.0, 100.0}) {
    for (int step = -20; step <= 40; ++step) {
      const double z = step / 8.0 + 0.01;
      CAPTURE(centre, z);
      const Wide exact = std::exp(-0.5L * z * z) / std::sqrt(2 * std::numbers::pi_v<Wide>) -
                         z * std::erfc(z / std::numbers::sqrt2_v<Wide>) / 2;
      const auto hinge = [&](double x) { return std::max(x - centre - z, 0.0); };
      check_relative("hinge", cj::expectation(cj::Normal{centre, cj::StdDev{1}}, hinge), exact,
                     nine_digits);
    }
  }
  const auto odds = [](double p) { return p / (1 - p); };
  const auto log_of_rest = [](double p) { return std::log1p(-p); };
  check_relative("odds", cj::expectation(cj::Beta{3, 2}, odds), 3.0L, nine_digits);
  check_relative("log", cj::expectation(cj::Beta{1, 1}, log_of_rest), -1.0L, nine_digits);
  CHECK_THROWS_AS(cj::expectation(cj::Beta{3, 1}, odds), std::domain_error);
  CHECK_THROWS_AS(cj::expectation(cj::Beta{1, 0.1}, log_of_rest), std::domain_error);
}

TEST_CASE("Comparisons take mixtures, unlike supports and long tails") {
  const auto check_both_ways = [](const auto& a, const auto& b) {
    CAPTURE(a, b);
    check_relative("total", cj::probability_greater(a, b) + cj::probability_greater(b, a), 1.0L,
                   nine_digits);
    check_relative("gap", cj::expected_loss(a, b) - cj::expected_loss(b, a),
                   Wide{b.mean() - a.mean()}, 1e-9L);
  };
  check_both_ways(cj::Mixture{{1, 2}, {cj::Beta{31, 971}, cj::Beta{2, 50}}}, cj::Beta{46, 956});
  check_both_ways(cj::Gamma{30, cj::Rate{1}}, cj::Normal{33, cj::StdDev{5}});
  check_both_ways(cj::Beta{0.5, 0.5}, cj::Gamma{1, cj::Rate{1}});
  // For geometric counts, P(A > B) = (1 - p) E[(1 - p)^B].
  const Wide q = 1 - Wide{1e-3};
  check_relative(
      "geometric",
      cj::probability_greater(cj::NegativeBinomial{1, 1e-3}, cj::NegativeBinomial{1, 0.5}),
      q / (2 - q), nine_digits);
}

TEST_CASE("Comparisons of normals match their closed forms, far into the tails") {
  for (const double gap : {0.0, 0.3, -2.0, -9.0, -33.0}) {
    for (const double spread : {1e-9, 1.0, 1e6}) {
      CAPTURE(gap, spread);
      const Wide both = std::hypot(1.0L, spread);
      const cj::Normal a{static_cast<double>(gap * both), cj::StdDev{spread}};
      const cj::Normal b{0, cj::StdDev{1}};
      const Wide z = a.mean() / both;
      const Wide p = std::erfc(-z / std::numbers::sqrt2_v<Wide>) / 2;
      check_relative("probability_greater", cj::probability_greater(a, b), p, nine_digits);
      check_relative(
          "expected_loss", cj::expected_loss(b, a),
          both * (z * p + std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi_v<Wide>)),
          nine_digits);
    }
  }
}

TEST_CASE("Comparisons obey their identities at any counts") {
  for (const double n : {1e-6, 0.01, 1.0, 30.0, 1e6, 1e12}) {
    INFO("size " << n);
    const cj::Beta a{n, 3 * n};
    const cj::Beta b{n + std::sqrt(n), 3 * n};
    check_near("equals", cj::probability_greater(a, a), 0.5, nine_digits);
    check_near("a uniform", cj::probability_greater(a, cj::Beta{1, 1}), 0.25, nine_digits);
    check_relative("losses", cj::expected_loss(a, b) - cj::expected_loss(b, a),
                   0.75L * (b.alpha() - n) / (Wide{b.alpha()} + b.beta()), 1e-9L);
    const cj::Gamma g{b.alpha(), cj::Rate{1}};
    check_near("gammas", cj::probability_greater(g, cj::Gamma{n, cj::Rate{1}}),
               cj::Beta{b.alpha(), n}.survival(0.5), 1e-9L);
  }
  check_near("unlike supports", cj::probability_greater(cj::Beta{1, 1}, cj::Exponential{1}),
             std::exp(-1.0L), nine_digits);
  check_near("heavy tails", cj::probability_greater(cj::StudentT{1, 2, 1}, cj::StudentT{1, 0, 1}),
             0.75, nine_digits);
  CHECK(cj::expected_loss(cj::Exponential{1}, cj::Lomax{0.5, 1}) == infinity);
  check_domain_error([] { (void)cj::expected_loss(cj::StudentT{1, 0, 1}, cj::StudentT{1, 0, 1}); },
                     {"may not exist"});
}

TEST_CASE("probability_best sums to 1, and shares ties") {
  // The largest of Beta(a_k, 1) is the k-th with probability a_k / sum a.
  std::vector<cj::Beta<>> arms;
  Point expected;
  for (int k = 1; k <= 200; ++k) {
    arms.emplace_back(k, 1);
    expected.push_back(k / 20100.0L);
  }
  check_near("powers", flatten(cj::probability_best(arms)), expected, 1e-12L);
  check_near("equals", flatten(cj::probability_best(std::vector(500, cj::Beta{3e9, 1e9}))),
             Point(500, 0.002L), 1e-12L);
  check_near("one", flatten(cj::probability_best({cj::Gamma{2, cj::Rate{1}}})), {1}, 1e-15L);

  const cj::Bernoulli a{0.5};
  const cj::Bernoulli b{0.25};
  check_near("a tie is not greater", cj::probability_greater(a, b), 0.375, 1e-15L);
  check_near("but is shared", flatten(cj::probability_best({a, b})), {0.625, 0.375}, 1e-15L);
  check_near("the loss", cj::expected_loss(a, b), 0.125, 1e-15L);
  check_near("counts",
             cj::expected_loss(cj::Poisson{1e4}, cj::Poisson{1.01e4}) -
                 cj::expected_loss(cj::Poisson{1.01e4}, cj::Poisson{1e4}),
             100, nine_digits);
  check_invalid_argument([] { (void)cj::probability_best(std::vector<cj::Beta<>>{}); }, {"size 0"});
}

TEST_CASE("Intervals hold their mass, and the shortest has equal densities at its ends") {
  const auto check = [](const auto& d) {
    INFO(d);
    const auto [low, high] = cj::credible_interval(d, 0.9);
    check_near("equal tails", flatten(d.cdf(low), d.survival(high)), {0.05L, 0.05L}, 1e-9L);
    const auto [lower, upper] = cj::highest_density_interval(d, 0.9);
    check_near("the mass", d.cdf(upper) - d.cdf(lower), 0.9L, 1e-9L);
    check_near("the ends", d.log_pdf(lower), d.log_pdf(upper), 1e-9L);
  };
  check(cj::Beta{2, 30});
  check(cj::Beta{3e9, 1e9});
  check(cj::Gamma{1.05, cj::Rate{2}});
  check(cj::InvGamma{0.5, 2});
  check(cj::StudentT{3, 1, 2});
  check_near("falling", flatten(cj::highest_density_interval(cj::Exponential{1}, 0.9)),
             {0, std::log(10.0L)}, 1e-15L);
  check_near("rising", flatten(cj::highest_density_interval(cj::Beta{2, 1}, 0.75)), {0.5, 1},
             1e-15L);
  check_near("a pole", flatten(cj::highest_density_interval(cj::Beta{0.5, 1}, 0.5)), {0, 0.25},
             1e-15L);
  check_near("flat", flatten(cj::highest_density_interval(cj::Beta{1, 1}, 0.5)), {0.25, 0.75},
             1e-15L);
  // Poisson(2.5) has 0.082, 0.205, 0.257, 0.214, 0.134, 0.067, ...
  CHECK(cj::highest_density_interval(cj::Poisson{2.5}, 0.8) == cj::Interval<cj::Count>{1, 4});
  CHECK(cj::highest_density_interval(cj::Poisson{2.5}, 0.85) == cj::Interval<cj::Count>{0, 4});
  check_domain_error([] { (void)cj::highest_density_interval(cj::Beta{0.5, 0.9}); }, {"U-shaped"});
  check_domain_error([] { (void)cj::credible_interval(cj::Beta{1, 1}, 95); }, {"95", "0.95"});
}

TEST_CASE("A divergence is 0 between equals, and the expected log likelihood is a mean") {
  const auto psi = matrix_of({4, 3, 3, 5});
  const auto delta = vector_of({1, 2});
  const auto to_itself = [](const auto&... d) { return flatten(cj::kl_divergence(d, d)...); };
  check_near("equals",
             to_itself(cj::Beta{1e12, 1e-6}, cj::Dirichlet{1, 2, 3},
                       cj::NormInvWishart{1e12, psi, 2, delta}, cj::Bernoulli{0}),
             Point(4, 0), 1e-20L);
  CHECK(cj::kl_divergence(cj::Categorical{0.5, 0.5}, cj::Categorical{1.0, 0.0}) == infinity);
  check_invalid_argument(
      [] { (void)cj::kl_divergence(cj::Dirichlet{1, 2}, cj::Dirichlet{1, 2, 3}); }, {"3", "2"});

  const cj::Beta coin{2.5, 4};
  check_near("coin", cj::expected_log_likelihood<cj::Bernoulli<>>(coin, {1, 1, 0}),
             2 * coin.mean_log() + cj::Beta{4, 2.5}.mean_log(), 1e-14L);
  const cj::Gamma rate{3e9, cj::Rate{1e9}};
  check_near("rate", cj::expected_log_likelihood<cj::Poisson<>>(rate, {2, cj::Exposure{1}}),
             2 * rate.mean_log() - 3 - std::log(2.0L), 1e-14L);
  // E[log sigma2] = -mean_log of the precision; the leverage is 3 / 11, and the residual 2.
  const cj::MultivariateNormInvGamma line{3, 2, psi, delta};
  const Wide expected = (cj::Gamma{3, cj::Rate{2}}.mean_log() -
                         std::log(2 * std::numbers::pi_v<Wide>) - 3 / 11.0L - 1.5L * 4) /
                        2;
  check_near("line", cj::expected_log_likelihood<cj::LinearRegression<>>(line, {{1, 1}, 5}),
             expected, 1e-14L);
}

TEST_CASE("fit_prior finds the greatest evidence, or says why there is none") {
  cj::Rng rng{1};
  const auto check_best = []<class L>(const std::vector<cj::Statistics<L>>& groups,
                                      const auto& nearby) {
    const auto best = cj::fit_prior<L>(groups);
    const auto evidence = [&](const auto& prior) {
      Wide sum = 0;
      for (const auto& group : groups) sum += cj::log_evidence<L>(prior, group);
      return sum;
    };
    for (const double first : {0.9999, 1.0, 1.0001}) {
      for (const double second : {0.9999, 1.0001})
        CHECK(evidence(nearby(best, first, second)) < evidence(best));
    }
  };
  std::vector<cj::Statistics<cj::Binomial<>>> clicks(60);
  std::vector<cj::Statistics<cj::Poisson<>>> events(60);
  std::vector<cj::Statistics<cj::Multinomial<double, 3>>> words(60);
  for (std::size_t g = 0; g < 60; ++g) {
    const cj::Trials trials{10 + 5 * g};
    clicks[g].add({cj::BetaBinomial{trials, 2, 30}.sample(rng), trials});
    events[g].add(
        {cj::NegativeBinomial<>::from_mean(3, 1.0 + g).sample(rng), cj::Exposure{1.0 + g}});
    words[g].add(cj::DirichletMultinomial{trials, {0.5, 2, 4}}.sample(rng));
  }
  check_best(clicks, [](const auto& d, double a, double b) {
    return cj::Beta{d.alpha() * a, d.beta() * b};
  });
  check_best(events, [](const auto& d, double a, double b) {
    return cj::Gamma{d.shape() * a, cj::Rate{d.rate() * b}};
  });
  check_best(words, [](const auto& d, double a, double b) {
    return cj::Dirichlet{d.alpha().cwiseProduct(Eigen::Vector3d{a, b, a})};
  });

  using Coin = cj::Statistics<cj::Bernoulli<>>;
  const auto fit = [](const Coin& a, const Coin& b) {
    return [=] { (void)cj::fit_prior<cj::Bernoulli<>>(std::vector{a, b}); };
  };
  check_domain_error(fit(Coin::from_counts(5, 5), Coin::from_counts(6, 4)),
                     {"vary no more than chance"});
  check_domain_error(fit(Coin::from_counts(1, 0), Coin::from_counts(0, 1)),
                     {"vary no more than chance"});
  check_domain_error(fit(Coin::from_counts(5, 0), Coin::from_counts(0, 5)), {"just one outcome"});
  check_domain_error(fit(Coin::from_counts(0, 5), Coin::from_counts(0, 5)), {"occurs in no group"});
  check_domain_error(fit(Coin::from_counts(3, 5), Coin{}), {"at least 2"});
}

}  // namespace support
