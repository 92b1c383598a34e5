// Past the measured range of shapes no score is promised, but results stay finite and sensible.

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <limits>
#include <numbers>

#include "support/catch.hpp"

namespace {

namespace cj = conjugacy;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::array tiny_shapes{1e-300, 1e-100, 1e-20};
constexpr std::array huge_shapes{1e20, 1e100, 1e300};
constexpr std::array extremes{1e-300, 1e-100, 1e-20, 0.5, 1.0, 7.0, 1e20, 1e100, 1e300};
constexpr std::array levels{0.0, 1e-300, 1e-20, 0.01, 0.5, 0.99, 1 - 1e-15, 1.0};
constexpr std::array positive_points{0.0, 1e-300, 1e-20, 0.5, 1.0, 1e20, 1e300, infinity};
constexpr std::array real_points{-infinity, -1e300, -1e20, -1.0, 0.0, 1e-300, 1.0, 1e300, infinity};

const double log_two_pi = std::log(2 * std::numbers::pi);

void check_close(double computed, double expected) {
  CAPTURE(computed, expected);
  CHECK(std::abs(computed - expected) <= 1e-9 * (1 + std::abs(expected)));
}

template <class Distribution, class Points>
void check_tails(const Distribution& d, const Points& points) {
  double previous = 0;
  for (const double x : points) {
    CAPTURE(x);
    const double cdf = d.cdf(x);
    CHECK((previous - 1e-12 <= cdf && 0 <= cdf && cdf <= 1));
    check_close(cdf + d.survival(x), 1);
    check_close(std::exp(d.log_cdf(x)), cdf);
    check_close(std::exp(d.log_survival(x)), 1 - cdf);
    CHECK(!std::isnan(d.log_pdf(x)));
    previous = cdf;
  }
}

// The points run from one end of the support to the other.
template <class Distribution, class Points>
void check_sensible(const Distribution& d, const Points& points) {
  CAPTURE(d);
  CHECK(std::isfinite(d.entropy()));
  check_tails(d, points);
  double previous = points.front();
  for (const double level : levels) {
    const double x = d.quantile(level);
    CAPTURE(level, x, previous);
    CHECK((points.front() <= x && x <= points.back()));
    CHECK((previous <= x || previous - x <= 1e-12 * std::abs(x)));
    previous = x;
  }
}

}  // namespace

TEST_CASE("tails and quantiles are ordered and in range from 1e-300 to 1e300", "[accuracy]") {
  for (const double first : extremes) {
    for (const double second : extremes) {
      check_sensible(cj::Beta{first, second}, levels);
      check_sensible(cj::Gamma{first, cj::Rate{second}}, positive_points);
      check_sensible(cj::InvGamma{first, second}, positive_points);
      check_sensible(cj::StudentT{first, 0.0, second}, real_points);
      check_sensible(cj::Normal{first, cj::Variance{second}}, real_points);
    }
  }
}

TEST_CASE("huge shapes reach the normal limit", "[accuracy]") {
  for (const double shape : huge_shapes) {
    CAPTURE(shape);
    const auto check_limit = [](const auto& d, double centre, double log_variance) {
      CAPTURE(d);
      check_close(d.log_pdf(centre), -(log_two_pi + log_variance) / 2);
      check_close(cj::log_likelihood(d, std::array{centre}), -(log_two_pi + log_variance) / 2);
      check_close(d.entropy(), (log_two_pi + 1 + log_variance) / 2);
      check_close(d.cdf(centre), 0.5);
      check_close(d.quantile(0.5), centre);
    };
    check_limit(cj::Beta{shape, shape}, 0.5, -std::log(8 * shape));
    check_limit(cj::Gamma{shape, cj::Rate{shape}}, 1, -std::log(shape));
    check_limit(cj::InvGamma{shape, shape}, 1, -std::log(shape));
    check_limit(cj::StudentT{shape, 0.0, 1.0}, 0, 0);
  }
}

TEST_CASE("huge shapes reach the normal limit in several dimensions", "[accuracy]") {
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(2, 2);
  const Eigen::VectorXd zero = Eigen::VectorXd::Zero(2);
  const auto check_limit = [](const auto& d, int free_entries, double log_det) {
    CAPTURE(d);
    check_close(d.entropy(), (free_entries * (log_two_pi + 1) + log_det) / 2);
    check_close(d.log_pdf(d.mode()), -(free_entries * log_two_pi + log_det) / 2);
  };
  // Powers of 4, so that the modes and their square roots are exact.
  for (const double n : {0x1p100, 0x1p400, 0x1p996}) {
    const double log_n = std::log(n);
    const double log_four = std::log(4.0);
    check_limit(cj::Dirichlet<>{Eigen::Vector3d{n, n, 2 * n}}, 2, -2 * log_n - std::log(512.0));
    check_limit(cj::NormInvGamma{n, n, n, 0.0}, 2, -2 * log_n);
    check_limit(cj::MultivariateStudentT<>{n, zero, identity}, 2, 0);
    check_limit(cj::Wishart<>{n, identity / n}, 3, log_four - 3 * log_n);
    check_limit(cj::InvWishart<>{n, identity * n}, 3, log_four - 3 * log_n);
    check_limit(cj::NormInvWishart<>{n, identity * n, n, zero}, 5, log_four - 5 * log_n);
  }
}

TEST_CASE("tiny shapes reach their limits", "[accuracy]") {
  for (const double shape : tiny_shapes) {
    CAPTURE(shape);
    const double log_shape = std::log(shape);
    const cj::Beta beta{shape, 3 * shape};
    check_close(beta.log_pdf(0.5), log_shape + std::log(3.0));
    check_close(beta.cdf(0.5), 0.75);
    const cj::Gamma gamma{shape, cj::Rate{1.0}};
    check_close(gamma.log_pdf(1.0), log_shape - 1);
    check_close(gamma.entropy(), -1 / shape);
    // The survival is the shape times the exponential integral E1(1).
    check_close(gamma.survival(1.0) / shape, 0.21938393439552027);
    check_close(cj::InvGamma{shape, 1.0}.log_pdf(1.0), log_shape - 1);
    check_close(cj::StudentT{shape, 0.0, 1.0}.log_pdf(1.0), std::log(shape / 2));
    const cj::Dirichlet<> dirichlet{Eigen::Vector3d::Constant(shape)};
    check_close(dirichlet.log_pdf(Eigen::Vector3d{0.25, 0.25, 0.5}),
                2 * log_shape + std::log(32.0 / 3));
  }
}

TEST_CASE("the evidence of one observation is its predictive density at any strength",
          "[accuracy]") {
  for (const double first : extremes) {
    for (const double second : extremes) {
      CAPTURE(first, second);
      const double of_one = std::log(first) - std::log(first + second);
      check_close(cj::log_evidence<cj::Bernoulli<>>(cj::Beta{first, second}, 1), of_one);
      const cj::Dirichlet<> dirichlet{Eigen::Vector2d{first, second}};
      check_close(cj::log_evidence<cj::Categorical<>>(dirichlet, 0), of_one);

      // At its centre, the predictive t has the density of a standard t over its scale.
      const double log_scale = (std::log1p(second) - std::log(second)) / 2;
      check_close(cj::log_evidence<cj::Normal<>>(cj::NormInvGamma{first, first, second, 3.0}, 3.0),
                  cj::StudentT{2 * first, 0.0, 1.0}.log_pdf(0.0) - log_scale);
    }
  }
}

TEST_CASE("the evidence stays finite for counts from 1e-300 to 1e300", "[accuracy]") {
  for (const double strength : extremes) {
    for (const double count : extremes) {
      CAPTURE(strength, count);
      cj::Statistics<cj::Bernoulli<>> tosses;
      tosses.add(0, count);
      tosses.add(1, count);
      const double of_tosses =
          cj::log_evidence<cj::Bernoulli<>>(cj::Beta{strength, strength}, tosses);
      CHECK(std::isfinite(of_tosses));
      // No prior can beat the best single coin, which is the fair one.
      CHECK(of_tosses <= -2 * count * std::numbers::ln2 * (1 - 1e-9) + 1e-9);

      const cj::NormInvGamma prior{strength, strength, strength, 0.0};
      const auto moments = cj::Statistics<cj::Normal<>>::from_moments(count, 0.5, count);
      CHECK(std::isfinite(cj::log_evidence<cj::Normal<>>(prior, moments)));
    }
  }
}
