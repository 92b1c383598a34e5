// Faults that users have met in other libraries. The answers are mpmath's at 100 digits, or exact.
#include <cmath>
#include <numbers>

#include "support/any_density.hpp"
#include "support/goodness_of_fit.hpp"
#include "support/instances.hpp"
#include "support/stuck_engine.hpp"

namespace support {
namespace {

constexpr Wide log_two = std::numbers::ln2_v<Wide>;

Eigen::MatrixXd psi() { return matrix_of({4, 3, 3, 5}); }

void check_log_pdf(const AnyDensity& density, const Point& x, Wide expected) {
  INFO("at " << Catch::Detail::stringify(x));
  check_near("log_pdf", density.log_pdf(x), expected, 4e-15L);
  on_every_target([&] { check_batch_calls(density, Points(3, x), Point(3, expected), 4e-15L); });
}

constexpr int draw_count = 4000;

void check_frequency(const Points& draws, bool (*event)(const Point&), double probability) {
  CHECK(surprise(static_cast<double>(std::ranges::count_if(draws, event)), draw_count,
                 probability) < surprise_limit);
}

template <class Distribution>
std::vector<Points> draws_by_both_paths(const Distribution& d) {
  cj::Rng rng{10};
  Points single;
  for (int i = 0; i < draw_count; ++i) single.push_back(flatten(d.sample(rng)));
  return {single, flatten_each(cj::sample_n(d, rng, draw_count))};
}

}  // namespace

TEST_CASE("At an edge, 0 log 0 is 0 and a pole has its sign") {
  check_log_pdf(DensityOf{cj::Dirichlet{{1, 2}}}, {0, 1}, log_two);
  check_log_pdf(DensityOf{cj::Dirichlet{{0.5, 0.5, 0.5}}}, {0, 0.5, 0.5}, infinity);
  check_log_pdf(DensityOf{cj::Dirichlet{{2, 2}}}, {0, 1}, -infinity);
  for (const auto& [shape, limit] :
       {std::pair<double, Wide>{0.5, infinity}, {1, log_two}, {2, -infinity}}) {
    check_log_pdf(DensityOf{cj::Beta{shape, 2}}, {0}, limit);
    check_log_pdf(DensityOf{cj::Beta{2, shape}}, {1}, limit);
    check_log_pdf(DensityOf{cj::Gamma{shape, cj::Rate{2}}}, {0}, limit);
    check_log_pdf(DensityOf{cj::IndependentBeta{{shape, 1}, {2, 1}}}, {0, 1}, limit);
  }
}

TEST_CASE("A subnormal value has its own logarithm") {
  const double x = 0x1p-1060;
  check_log_pdf(DensityOf{cj::Beta{2, 1}}, {x}, -1059 * log_two);
  check_log_pdf(DensityOf{cj::Gamma{2, cj::Rate{1}}}, {x}, -1060 * log_two);
  check_log_pdf(DensityOf{cj::Dirichlet{{2, 1}}}, {x, 1}, -1059 * log_two);
}

TEST_CASE("Probabilities are not clamped") {
  check_log_pdf(DensityOf{cj::Bernoulli{0}}, {1}, -infinity);
  check_log_pdf(DensityOf{cj::Bernoulli{0}}, {0}, 0);
  check_log_pdf(DensityOf{cj::Bernoulli{1}}, {0}, -infinity);
  check_log_pdf(DensityOf{cj::Categorical{{0, 1}}}, {0}, -infinity);
  check_log_pdf(DensityOf{cj::Categorical{{0, 1}}}, {1}, 0);
  check_log_pdf(DensityOf{cj::MultivariateBernoulli{{0, 1}}}, {0, 1}, 0);
  check_log_pdf(DensityOf{cj::MultivariateBernoulli{{0, 1}}}, {0, 0}, -infinity);
  check_relative("Bernoulli", cj::Bernoulli{1e-20}.log_pdf(0), -1e-20L, 1e-15L);
  check_relative("MultivariateBernoulli", cj::MultivariateBernoulli{{1e-20, 0}}.log_pdf({0, 0}),
                 -1e-20L, 1e-15L);
  check_near("entropies",
             flatten(cj::Bernoulli{0}.entropy(), cj::Categorical{{0, 1}}.entropy(),
                     cj::MultivariateBernoulli{{0, 1}}.entropy()),
             Point(3), 0);
}

TEST_CASE("Tiny shapes do not give 0/0") {
  for (const Points& draws : draws_by_both_paths(cj::Dirichlet{{8e-5, 1e-5, 2e-5}})) {
    Point sums;
    for (const Point& x : draws) sums.push_back(x[0] + x[1] + x[2]);
    check_near("sums", sums, Point(draws.size(), 1), 1e-15L);
    check_frequency(draws, [](const Point& x) { return x[0] > 0.5; }, 0.72727272816983784);
  }
}

TEST_CASE("Log-gamma terms and entropies do not cancel") {
  // This Gamma density is the Poisson(5e15) mass at its mean.
  check_log_pdf(DensityOf{cj::Gamma{5e15 + 1, cj::Rate{1}}}, {5e15}, -18.993045686877066L);
  check_near("entropy", cj::Dirichlet{{1e15, 1e15, 1e15}}.entropy(), -34.447430050171615L, 4e-15L);
}

TEST_CASE("Far quantiles and far tails") {
  check_relative("t", cj::StudentT{3, 0, 1}.quantile(1e-250), -2.225769823822442e83L, 1e-13L);
  check_relative("Beta", cj::Beta{200, 2}.quantile(1e-60), 0.48970503636005449L, 1e-13L);
  check_near("a huge Beta", cj::Beta{1e8, 1e8}.cdf(0.5), 0.5, 1e-13L);
  check_near(
      "Normal",
      {cj::Normal{40, cj::StdDev{1}}.log_cdf(0), cj::Normal{0, cj::StdDev{1}}.log_survival(40)},
      Point(2, -804.60844201375379L), 1e-14L);
  // These are the Poisson(1000) cdf at 5.
  check_near("Gamma",
             {cj::Gamma{6, cj::Rate{1}}.log_survival(1000), cj::InvGamma{6, 1000}.log_cdf(1)},
             Point(2, -970.243707846241L), 1e-14L);
}

TEST_CASE("Rounding in a sum of probabilities does not lose a tiny one") {
  const cj::Categorical d{{0.33, 0.56, 0.11, 1e-30}};
  check_near("three trials, in any order", std::log(6.0L) + cj::log_likelihood(d, {0, 1, 3}),
             -68.974274440367869L, 1e-15L);
  check_relative("survival", d.survival(2), 1e-30L, 1e-15L);
}

TEST_CASE("The symmetry test is neither too tight nor absent") {
  const cj::MultivariateNormal d{{0, 0}, {{14.5, 10.5}, {std::nextafter(10.5, 11), 14.5}}};
  check_log_pdf(DensityOf{d}, {1, 2}, -4.2929621594033911L);
  for (const double unit : {1e-20, 1.0}) {
    const Eigen::MatrixXd skewed = matrix_of({0.8 * unit, 0.1 * unit, 0.2 * unit, 1.4 * unit});
    check_domain_error([&] { cj::MultivariateNormal{vector_of({0, 0}), skewed}; });
  }
}

TEST_CASE("Mixed units are not taken for singularity") {
  check_log_pdf(DensityOf{cj::MultivariateNormal{{0, 0}, {{1e-12, 0.5}, {0.5, 1e12}}}}, {1e-6, 1e6},
                -2.3607026968501216L);
}

TEST_CASE("A determinant neither underflows nor overflows") {
  const auto at_mean = [](double variance, Wide expected) {
    const cj::MultivariateNormal d{vector_of(Point(100)),
                                   variance * Eigen::MatrixXd::Identity(100, 100)};
    check_log_pdf(DensityOf{d}, Point(100), expected);
  };
  at_mean(1e-4, 368.62316527834186L);
  at_mean(1e4, -552.41087191927641L);
}

TEST_CASE("An outcome of probability 0 is never drawn") {
  const cj::Categorical d{{0, 0.5, 0.5, 0}};
  for (StuckEngine engine : stuck_engines) {
    Point labels = flatten(d.sample(engine), cj::sample_n(d, engine, 100));
    CHECK(std::ranges::all_of(labels, [](Wide label) { return label == 1 || label == 2; }));
    for (const double p : {0.0, 1.0}) {
      const cj::Bernoulli coin{p};
      CHECK(flatten(coin.sample(engine), cj::sample_n(coin, engine, 100)) == Point(101, p));
    }
  }
  CHECK(flatten(d.quantile(1e-300), d.quantile(1.0)) == Point{1, 2});
}

TEST_CASE("InvWishart with a scale that is not diagonal") {
  const cj::InvWishart d{7, psi()};
  check_log_pdf(DensityOf{d}, {2, -0.5, -0.5, 1}, -6.5811043317770105L);
  check_near("entropy", d.entropy(), 0.85418221463088788L, 4e-15L);
  check_near("mean", flatten(d.mean()), {1, 0.75, 0.75, 1.25}, 1e-16L);
  for (const Points& draws : draws_by_both_paths(d)) {
    CHECK(std::ranges::all_of(draws, [](const Point& x) { return x[1] == x[2]; }));
    check_frequency(draws, [](const Point& x) { return x[0] < 1; }, 0.67667641618306346);
  }
}

TEST_CASE("The mode is the joint one, not the marginals'") {
  check_near("NormInvGamma", flatten(cj::NormInvGamma{2, 2, 1, 0}.mode()), {0, 4.0L / 7}, 1e-16L);
  check_near("NormInvWishart", flatten(cj::NormInvWishart{7, psi(), 1, vector_of({0, 0})}.mode()),
             {0, 0, 4.0L / 11, 3.0L / 11, 3.0L / 11, 5.0L / 11}, 1e-16L);
}

}  // namespace support
