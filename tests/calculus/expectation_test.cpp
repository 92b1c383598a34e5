#include <cmath>
#include <numbers>

#include "support/instances.hpp"

namespace support {
namespace {

constexpr Wide nine_digits = 1e-10L;

template <class D>
Wide mean_of(const D& d, const std::function<double(double)>& f) {
  return cj::expectation(d, f);
}

template <class D>
void check_moments(const D& d) {
  INFO(d);
  const double mean = d.mean();
  check_near("mass", mean_of(d, [](double) { return 1; }), 1, nine_digits);
  check_relative("mean", mean_of(d, [](double x) { return x; }), mean, nine_digits);
  check_relative("variance", mean_of(d, [&](double x) { return (x - mean) * (x - mean); }),
                 d.variance(), nine_digits);
}

}  // namespace

TEST_CASE("Expectations give the closed-form moments, however narrow or singular the density") {
  for (const auto& [a, b] :
       {std::pair{2.5, 4.0}, {0.1, 0.1}, {3e9, 1e9}, {1e-6, 2e-6}, {1e-3, 1e12}, {1e12, 1e11}}) {
    check_moments(cj::Beta{a, b});
    check_moments(cj::Gamma{a, cj::Rate{b}});
  }
  check_moments(cj::Normal{1e9, cj::Variance{1}});
  check_moments(cj::Normal{1e-100, cj::StdDev{1e-103}});
  check_moments(cj::InvGamma{2.5, 3});
  check_moments(cj::StudentT{2.5, 1, 3});
  check_moments(cj::Lomax{2.5, 3});
  check_moments(cj::Exponential{3});
  check_moments(cj::Bernoulli{0.3});
  check_moments(cj::Poisson{1e6});
  check_moments(cj::BetaBinomial{cj::Trials{50}, 0.1, 0.2});
  check_moments(
      cj::Mixture{{1, 3}, {cj::Normal{-1e3, cj::StdDev{1e-3}}, cj::Normal{5, cj::StdDev{2}}}});
}

TEST_CASE("Expectations of functions that grow, oscillate or jump") {
  const cj::Normal z{0, cj::Variance{1}};
  check_relative("exp", mean_of(z, [](double x) { return std::exp(10 * x); }), std::exp(50.0L),
                 nine_digits);
  check_near("cos", mean_of(z, [](double x) { return std::cos(3 * x); }), std::exp(-4.5L),
             nine_digits);
  check_relative("log", mean_of(cj::Beta{0.1, 0.1}, [](double x) { return std::log(x); }),
                 cj::Beta{0.1, 0.1}.mean_log(), nine_digits);
  check_relative("2^k", mean_of(cj::Poisson{30}, [](double k) { return std::exp2(k); }),
                 std::exp(30.0L), nine_digits);
  for (double edge = -3; edge < 25; edge += 0.377) {
    check_relative("a tail", mean_of(z, [&](double x) { return x > edge; }),
                   std::erfc(edge / std::numbers::sqrt2) / 2, 1e-9L);
  }
  check_near("float", cj::expectation(cj::Beta{2.0F, 3.0F}, [](float x) { return x; }), 0.4L,
             1e-6L);
}

TEST_CASE("An expectation that does not exist, or cannot be found, is an error") {
  check_domain_error([] { mean_of(cj::StudentT{1, 0, 1}, [](double x) { return x; }); },
                     {"may not exist"});
  check_domain_error([] { mean_of(cj::StudentT{30, 0, 1}, [](double x) { return std::exp(x); }); },
                     {"inf"});
  check_domain_error([] { mean_of(cj::Beta{0.5, 2}, [](double x) { return std::pow(x, -0.6); }); });
  check_domain_error([] { mean_of(cj::Beta{0.1, 0.1}, [](double x) { return std::log1p(-x); }); });
  check_domain_error([] { mean_of(cj::Beta{1, 1}, [](double x) { return std::sin(1e9 * x); }); },
                     {"converge"});
  check_domain_error([] { mean_of(cj::Poisson{1e15}, [](double k) { return k; }); }, {"2^24"});
}

TEST_CASE("Expectation is linear, and factorises over independent variables") {
  const cj::Gamma a{2.5, cj::Rate{3}};
  const cj::Normal b{0, cj::Variance{2}};
  const auto f = [](double x) { return std::sqrt(x); };
  const auto g = [](double x) { return std::cos(x); };
  check_near("linearity", mean_of(a, [&](double x) { return 2 * f(x) - 3 * g(x); }),
             2 * mean_of(a, f) - 3 * mean_of(a, g), nine_digits);
  check_near("the product rule",
             cj::expectation(a, b, [&](double x, double y) { return f(x) * g(y); }),
             mean_of(a, f) * mean_of(b, g), nine_digits);
  check_near("a mean of 0", cj::expectation(a, b, [](double x, double y) { return x * y; }), 0,
             nine_digits);
  check_near("with a count",
             cj::expectation(cj::Poisson{3}, a, [](double k, double x) { return k * x; }), 2.5,
             nine_digits);
}

TEST_CASE("Monte Carlo gives its standard error, for vectors and matrices too") {
  cj::Rng rng{1};
  const cj::Wishart d{7, matrix_of({4, 3, 3, 5})};
  const auto trace =
      cj::expectation(d, [](const Eigen::MatrixXd& x) { return x.trace(); }, rng, 4000);
  check_relative("the standard error", trace.standard_error, std::sqrt(2 * 7 * 59 / 4000.0), 0.1L);
  CHECK(std::abs(trace.value - 63) < 4 * trace.standard_error);
  const auto whole = cj::expectation(d, [](const Eigen::MatrixXd& x) { return x; }, rng, 4000);
  CHECK(((whole.value - d.mean()).array().abs() < 4 * whole.standard_error.array()).all());
  check_invalid_argument([&] { (void)cj::expectation(d, [](const auto&) { return 1; }, rng, 1); },
                         {"at least 2"});
}

}  // namespace support
