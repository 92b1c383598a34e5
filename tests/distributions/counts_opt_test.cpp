// Counts at every scale: the hard cases, sums against brute force, and the samplers' fit.
#include <Eigen/SparseCore>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <cmath>
#include <vector>

#include "support/goodness_of_fit.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

using cj::Trials;
using Margins = std::vector<Margin>;

// The cdf of a count, from that of its whole part.
Margins count_margin(const Cdf& cdf, double top = infinity, std::size_t place = 0) {
  return {{"the count", entry(place), [=](double x) {
             return x < 0 ? 0 : x >= top ? 1 : cdf(std::floor(x));
           }}};
}

Margins nearly_normal(double mean, double variance) {
  return count_margin([=](double k) { return normal_cdf((k + 0.5 - mean) / std::sqrt(variance)); });
}

Margins poisson_margin(double mean) {
  return mean > 1e8
             ? nearly_normal(mean, mean)
             : count_margin([d = boost::math::poisson{mean}](double k) { return cdf(d, k); });
}

Margins binomial_margin(double n, double p, std::size_t place = 0) {
  return count_margin([d = boost::math::binomial{n, p}](double k) { return cdf(d, k); }, n, place);
}

// By the ratio of each probability to the one before.
Point beta_binomial_masses(int n, Wide alpha, Wide beta) {
  Point masses{1};
  Wide total = 1;
  for (int k = 0; k < n; ++k)
    total +=
        masses.emplace_back(masses.back() * (n - k) / (k + 1) * (alpha + k) / (beta + (n - k - 1)));
  for (Wide& mass : masses) mass /= total;
  return masses;
}

Margins beta_binomial_margin(int n, double alpha, double beta, std::size_t place = 0) {
  Point below = beta_binomial_masses(n, alpha, beta);
  std::partial_sum(below.begin(), below.end(), below.begin());
  return count_margin(
      [=](double k) { return static_cast<double>(below[static_cast<std::size_t>(k)]); }, n, place);
}

}  // namespace

TEST_CASE("The hard cases of counts") {
  constexpr Wide digits = 4e-15L;
  check_near("log-gamma terms cancel", cj::Poisson{5e15}.log_pdf(5e15), -18.993045686877066L,
             digits);
  check_near("a strong prior", cj::BetaBinomial{Trials{1000}, 5e18, 5e18}.log_pdf(500),
             -3.6799189920941294L, digits);
  check_near("its evidence",
             cj::log_evidence<cj::Binomial<>>(cj::Beta{5e18, 5e18}, {500, Trials{1000}}),
             -3.6799189920941294L, digits);
  check_near("an underflowed cdf", cj::Poisson{1000}.log_cdf(5), -970.243707846241L, digits);
  check_near("rounding in a sum",
             cj::Multinomial{Trials{3}, {.33, .56, .11, 1e-30}}.log_pdf({1, 1, 0, 1}),
             -68.974274440367869L, digits);
  CHECK(cj::Multinomial{Trials{0}, {.5, .5}}.log_pdf({0, 0}) == 0);
  cj::Rng rng{1};
  const Eigen::ArrayXd gaps =
      (cj::sample_n(cj::Poisson{1e16}, rng, 100'000).array() - 10'000'000'000'000'000)
          .cast<double>();
  check_near("the variance at a large mean", gaps.square().mean() / 1e16, 1, 0.02L);
  for (const double bad : {not_a_number, infinity, -1.0}) {
    check_domain_error([&] { (void)cj::Poisson{bad}; }, {"Poisson", "rate"});
    check_domain_error([&] { (void)cj::Binomial{Trials{bad}, 0.5}; }, {"Binomial", "trials"});
    check_domain_error([&] { (void)cj::NegativeBinomial{2, bad}; }, {"NegativeBinomial", "p is"});
    check_domain_error([&] { (void)cj::BetaBinomial{Trials{3}, bad, 1}; }, {"alpha"});
    check_domain_error([&] { (void)cj::Lomax{1, bad}; }, {"scale"});
    check_domain_error([&] { (void)cj::Exponential{bad}; }, {"rate"});
  }
}

TEST_CASE("Certain counts, and numbers that are not counts") {
  const auto check = [](const auto& d, int certain) {
    INFO(d);
    const std::vector<double> xs{1.0 * certain, certain + 1.0, certain - 1.0,
                                 0.5,           1e300,         not_a_number};
    const Point expected{0, -infinity, -infinity, -infinity, -infinity, not_a_number};
    on_every_target(
        [&] { check_near_or_nan("log_pdf", flatten(cj::log_pdf_each(d, xs)), expected, 0); });
    cj::Rng rng{1};
    CHECK((cj::sample_n(d, rng, 100).array() == certain).all());
    CHECK(flatten(d.sample(rng), d.mode(), d.quantile(0), d.quantile(0.3), d.quantile(1)) ==
          Point(5, certain));
    CHECK(flatten(d.entropy(), d.cdf(certain - 1), d.cdf(certain)) == Point{0, 0, 1});
    check_domain_error([&] { (void)d.skewness(); }, {"certain"});
  };
  check(cj::Poisson{0}, 0);
  check(cj::Binomial{Trials{7}, 1}, 7);
  check(cj::Binomial{Trials{7}, 0}, 0);
  check(cj::Binomial{Trials{0}, 0.3}, 0);
  check(cj::NegativeBinomial{2.5, 1}, 0);
  check(cj::BetaBinomial{Trials{0}, 1, 2}, 0);
  CHECK(cj::Poisson{3}.mode() == 2);
  CHECK(cj::log_pdf_each(cj::Poisson{0x1p26F}, {(1 << 26) + 30'001})[0] ==
        cj::Poisson{0x1p26F}.log_pdf((1 << 26) + 30'001));
}

TEST_CASE("Sums over a million counts equal brute force") {
  const auto [alpha, beta] = GENERATE(std::pair{0.01, 0.3}, std::pair{1.0, 1.0},
                                      std::pair{2.5, 40.0}, std::pair{900.0, 700.0});
  constexpr int n = 1'000'000;
  const cj::BetaBinomial d{Trials{n}, alpha, beta};
  INFO(d);
  const Point masses = beta_binomial_masses(n, alpha, beta);
  // Summed about one of the terms, since a million equal roundings would add up.
  const Wide origin = std::log(masses[static_cast<std::size_t>(d.mean())]);
  const auto add_entropy = [&](Wide sum, Wide p) { return sum - p * (std::log(p) - origin); };
  check_near("entropy", d.entropy(),
             std::accumulate(masses.begin(), masses.end(), 0.0L, add_entropy) - origin, 1e-14L);
  for (const int k : {0, 3000, 70'000, 550'000, 999'000}) {
    check_near("log_cdf", d.log_cdf(k),
               std::log(std::accumulate(masses.begin(), masses.begin() + k + 1, 0.0L)), 1e-13L);
    check_near("log_survival", d.log_survival(k),
               std::log(std::accumulate(masses.rbegin(), masses.rend() - k - 1, 0.0L)), 1e-13L);
  }
  // The geometric distribution's is known.
  const Wide p = 1e-12;
  check_near("geometric", cj::NegativeBinomial{1, 1e-12}.entropy(),
             -std::log(p) - (1 - p) / p * std::log1p(-p), 16 * epsilon_of<double>);
}

TEST_CASE("Draws of one count fit") {
  for (const double mean : {1e-4, 0.7, 9.9, 10.0, 47.3, 3e6, 1e12}) {
    INFO("mean " << mean);
    check_fit(sampler_of(cj::Poisson{mean}), poisson_margin(mean));
  }
  for (const auto& [n, p] :
       {std::pair{1.0, 0.3}, {19.0, 0.5}, {20.0, 0.5}, {300.0, 0.9}, {1e7, 0.7}, {1e12, 2e-11}}) {
    INFO(n << " trials of " << p);
    check_fit(sampler_of(cj::Binomial{Trials{n}, p}), binomial_margin(n, p));
  }
  check_fit(sampler_of(cj::Binomial{Trials{1e12}, 0.25}), nearly_normal(2.5e11, 1.875e11));
  for (const auto& [r, p] : {std::pair{0.02, 1e-3}, {2.5, 0.3}, {2.5, 1e-6}, {1e5, 0.5}}) {
    INFO(r << " successes of " << p);
    check_fit(
        sampler_of(cj::NegativeBinomial{r, p}),
        count_margin([d = boost::math::negative_binomial{r, p}](double k) { return cdf(d, k); }));
  }
  for (const int n : {30, 100'000}) {
    check_fit(sampler_of(cj::BetaBinomial{Trials{n}, 0.02, 0.01}),
              beta_binomial_margin(n, 0.02, 0.01));
    check_fit(sampler_of(cj::BetaBinomial{Trials{n}, 2.5, 4}), beta_binomial_margin(n, 2.5, 4));
  }
  check_misfit(sampler_of(cj::Poisson{48.0}), poisson_margin(47.3));
  check_misfit(sampler_of(cj::Binomial{Trials{300}, 0.898}), binomial_margin(300, 0.9));
  check_misfit(sampler_of(cj::BetaBinomial{Trials{30}, 2.7, 4}), beta_binomial_margin(30, 2.5, 4));
}

TEST_CASE("Draws of vectors of counts, and of times, fit") {
  for (const int n : {5, 5000}) {
    check_fit(sampler_of(cj::Multinomial{Trials{n}, {0.25, 0, 0.125, 0.625}}),
              binomial_margin(n, 0.125, 2));
    check_fit(sampler_of(cj::DirichletMultinomial{Trials{n}, {0.5, 2, 3}}),
              beta_binomial_margin(n, 2, 3.5, 1));
  }
  const Margins exponential{{"the time", entry(0), [](double x) { return -std::expm1(-3 * x); }}};
  check_fit(sampler_of(cj::Exponential{3.0F}), exponential);
  check_misfit(sampler_of(cj::Exponential{3.3}), exponential);
  for (const double shape : {0.05, 2.5, 1e12}) {
    check_fit(sampler_of(cj::Lomax{shape, 3}), {{"the time", entry(0), [=](double x) {
                                                   return -std::expm1(-shape * std::log1p(x / 3));
                                                 }}});
  }
}

TEST_CASE("Sparse counts give what dense ones give") {
  using L = cj::Multinomial<>;
  const Eigen::MatrixXi dense{{2, 0, 0, 1}, {0, 0, 3, 0}, {0, 1, 0, 2}};
  const Eigen::SparseMatrix<double> columns = dense.cast<double>().sparseView();
  const Eigen::SparseMatrix<int, Eigen::RowMajor> rows = dense.sparseView();
  const cj::Dirichlet prior{0.5, 1.0, 2.0, 3.0};
  const auto next = cj::predictive<L>(prior, Trials{3});
  const auto check = [&](const auto& sparse) {
    CHECK(cj::log_evidence<L>(prior, sparse) == cj::log_evidence<L>(prior, dense));
    CHECK(cj::fit_mle<L>(sparse) == cj::fit_mle<L>(dense));
    CHECK(cj::log_pdf_each(next, sparse) == cj::log_pdf_each(next, dense));
    cj::Belief<L> belief{prior};
    belief.observe_all(sparse);
    belief.forget(sparse.row(2));
    CHECK(belief.posterior() == cj::posterior<L>(prior, dense.topRows(2)));
    check_domain_error([&] { belief.observe_all(-sparse); }, {"data[0]", "-2", "entry 0"});
  };
  check(columns);
  check(rows);
  CHECK(next.log_pdf(Eigen::SparseVector<double>{columns.row(0).transpose()}) ==
        next.log_pdf({2, 0, 0, 1}));
  check_invalid_argument([&] { (void)cj::posterior<L>(cj::Dirichlet{1, 1}, rows); }, {"3 by 4"});
}

}  // namespace support
