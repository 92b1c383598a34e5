// Seeded property tests: identities between families, at random parameters.
#include <cmath>
#include <random>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

constexpr Wide tolerance = 1e-10L;

// Random parameters that owe nothing to the library's samplers or to those of <random>.
class Chooser {
 public:
  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_()) + 0.5) * 0x1p-32;
  }
  double real() { return between(-3, 3); }
  double positive(double decades = 2) { return std::pow(10, between(-decades, decades)); }
  Eigen::Index size() { return 1 + static_cast<Eigen::Index>(engine_() % 6); }

  Eigen::VectorXd vector(Eigen::Index size) {
    Eigen::VectorXd x(size);
    for (double& entry : x) entry = real();
    return x;
  }

  Eigen::MatrixXd covariance(Eigen::Index size) {
    Eigen::MatrixXd x(size, size);
    for (Eigen::Index i = 0; i < size; ++i) {
      x(i, i) = between(1, 2) * static_cast<double>(size);
      for (Eigen::Index j = 0; j < i; ++j) x(i, j) = x(j, i) = between(-1, 1);
    }
    return x;
  }

 private:
  std::mt19937 engine_{12};
};

void for_random_cases(void (*check)(Chooser&)) {
  Chooser choose;
  for (int trial = 0; trial < 100; ++trial) {
    INFO("trial " << trial);
    check(choose);
  }
}

template <class A, class X, class B, class Y>
void check_same(const A& a, const X& x, const B& b, const Y& y) {
  INFO(a << " against " << b);
  check_near("log_pdf and entropy", flatten(a.log_pdf(x), a.entropy()),
             flatten(b.log_pdf(y), b.entropy()), tolerance);
}

template <class Distribution>
void check_quantile_brackets(const Distribution& d, double level) {
  INFO(d << " at " << level);
  const double x = d.quantile(level);
  const double step = std::max(std::abs(x) * 1e-10, std::numeric_limits<double>::min());
  const double below = std::isinf(x) && x > 0 ? std::numeric_limits<double>::max() : x - step;
  const double above = std::isinf(x) && x < 0 ? std::numeric_limits<double>::lowest() : x + step;
  CHECK(d.cdf(below) <= level * (1 + 1e-10));
  CHECK(d.cdf(above) >= level * (1 - 1e-10));
  check_near("cdf + survival", d.cdf(x) + d.survival(x), 1, 1e-13L);
}

}  // namespace

TEST_CASE("With two labels, Categorical is Bernoulli and Dirichlet is Beta") {
  for_random_cases([](Chooser& choose) {
    const double p = choose.between(0, 1);
    const cj::Beta beta{choose.positive(3), choose.positive(3)};
    check_same(cj::Bernoulli{p}, 0, cj::Categorical{{1 - p, p}}, 0);
    check_same(cj::Bernoulli{p}, 1, cj::MultivariateBernoulli{{p, 0}}, vector_of({1, 0}));
    check_same(beta, p, cj::Dirichlet{{beta.alpha(), beta.beta()}}, vector_of({p, 1 - p}));
    check_same(beta, p, cj::IndependentBeta{{beta.alpha(), 1}, {beta.beta(), 1}},
               vector_of({p, p}));
    check_same(beta, p, cj::Beta{beta.beta(), beta.alpha()}, 1 - p);
  });
}

TEST_CASE("In one dimension, each multivariate family is its scalar one") {
  for_random_cases([](Chooser& choose) {
    const cj::NormInvGamma nig{choose.positive(), choose.positive(), choose.positive(),
                               choose.real()};
    const double dof = 2 * nig.alpha();
    const double s = 2 * nig.beta();
    const double x = choose.real();
    const double v = choose.positive();
    const auto centre = vector_of({nig.delta()});
    const auto scale = matrix_of({s});
    check_same(cj::Normal{nig.delta(), cj::Variance{s}}, x, cj::MultivariateNormal{centre, scale},
               vector_of({x}));
    check_same(cj::StudentT{dof, nig.delta(), std::sqrt(s)}, x,
               cj::MultivariateStudentT{dof, centre, scale}, vector_of({x}));
    check_same(cj::Gamma{dof / 2, cj::Scale{2 * s}}, v, cj::Wishart{dof, scale}, matrix_of({v}));
    check_same(cj::InvGamma{dof / 2, s / 2}, v, cj::InvWishart{dof, scale}, matrix_of({v}));
    check_same(nig, cj::MeanVariance<double>{x, v},
               cj::NormInvWishart{dof, scale, nig.gamma(), centre},
               cj::MeanCovariance<double, Eigen::Dynamic>{vector_of({x}), matrix_of({v})});
  });
}

TEST_CASE("NormInvGamma is a marginal times a conditional, in either order") {
  for_random_cases([](Chooser& choose) {
    const cj::NormInvGamma d{choose.positive(), choose.positive(), choose.positive(),
                             choose.real()};
    const double mu = choose.real();
    const double sigma2 = choose.positive();
    const cj::Normal mu_given_sigma{d.delta(), cj::Variance{sigma2 / d.gamma()}};
    const cj::InvGamma sigma_given_mu{d.alpha() + 0.5,
                                      d.beta() + d.gamma() * std::pow(mu - d.delta(), 2) / 2};
    check_near("log_pdf",
               {d.sigma_marginal().log_pdf(sigma2) + mu_given_sigma.log_pdf(mu),
                d.mu_marginal().log_pdf(mu) + sigma_given_mu.log_pdf(sigma2)},
               Point(2, d.log_pdf({mu, sigma2})), tolerance);
  });
}

TEST_CASE("NormInvWishart is a marginal times a conditional, in either order") {
  for_random_cases([](Chooser& choose) {
    const Eigen::Index size = choose.size();
    const cj::NormInvWishart d{static_cast<double>(size - 1) + choose.positive(),
                               choose.covariance(size), choose.positive(), choose.vector(size)};
    const Eigen::VectorXd mu = choose.vector(size);
    const Eigen::MatrixXd sigma = choose.covariance(size);
    const Eigen::VectorXd gap = std::sqrt(d.gamma()) * (mu - d.delta());
    const cj::MultivariateNormal mu_given_sigma{d.delta(), sigma / d.gamma()};
    const cj::InvWishart sigma_given_mu{d.alpha() + 1, d.psi() + gap.lazyProduct(gap.transpose())};
    check_near("log_pdf",
               {d.sigma_marginal().log_pdf(sigma) + mu_given_sigma.log_pdf(mu),
                d.mu_marginal().log_pdf(mu) + sigma_given_mu.log_pdf(sigma)},
               Point(2, d.log_pdf({mu, sigma})), tolerance);
  });
}

TEST_CASE("The inverse of a Wishart matrix is inverse Wishart") {
  for_random_cases([](Chooser& choose) {
    const Eigen::Index size = choose.size();
    const auto inverse = [zero = vector_of(Point(static_cast<std::size_t>(size)))](const auto& x) {
      return Eigen::MatrixXd{cj::MultivariateNormal<>::from_precision(zero, x).covariance()};
    };
    const cj::Wishart d{static_cast<double>(size - 1) + choose.positive(), choose.covariance(size)};
    const Eigen::MatrixXd x = choose.covariance(size);
    const auto dimension = static_cast<double>(size);
    const double log_determinant = 2 * cj::MultivariateNormal{choose.vector(size), x}.entropy() -
                                   dimension * (1 + std::log(2 * std::numbers::pi));
    check_near("log_pdf", cj::InvWishart{d.dof(), inverse(d.scale())}.log_pdf(inverse(x)),
               d.log_pdf(x) + (dimension + 1) * log_determinant, tolerance);
  });
}

TEST_CASE("A quantile is where the cdf crosses its level, from tiny shapes to huge ones") {
  for_random_cases([](Chooser& choose) {
    const double shape = 1e3 * choose.positive(9);
    const double other = 1e3 * choose.positive(9);
    const double tail = choose.positive(6) / 2e6;
    for (const double level : {tail, 1 - tail}) {
      check_quantile_brackets(cj::Beta{shape, other}, level);
      check_quantile_brackets(cj::Gamma{shape, cj::Rate{1}}, level);
      check_quantile_brackets(cj::InvGamma{shape, 1}, level);
      check_quantile_brackets(cj::StudentT{shape, 0, 1}, level);
      check_quantile_brackets(cj::Normal{shape, cj::Variance{other}}, level);
    }
  });
}

}  // namespace support
