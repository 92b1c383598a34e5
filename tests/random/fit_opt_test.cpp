// Seeded goodness of fit of every sampler. Each test also has to reject a slightly wrong sampler.
#include <cmath>
#include <functional>
#include <type_traits>
#include <vector>

#include "support/margins.hpp"

namespace support {
namespace {

constexpr double ordinary = 2.5;

// Beyond 1e7, a float draw has too few possible values to be told from a continuous one.
template <class Real>
constexpr double huge = std::is_same_v<Real, float> ? 1e7 : 1e12;

template <class Real>
double rounded(double x) {
  return static_cast<Real>(x);
}

// Both are functions of one size, which is a shape wherever the family has one.
using SamplerAt = std::function<Sampler(double size)>;
using MarginsAt = std::function<Margins(double size)>;

void check_size(const SamplerAt& sampler, const MarginsAt& margins, double size) {
  INFO("size " << size);
  check_fit(sampler(size), margins(size));
}

// `error` is the factor on the size that makes the slightly wrong sampler.
void check_sizes(const SamplerAt& sampler, const MarginsAt& margins, double largest,
                 double error = 1.12) {
  for (const double size : {1e-6, 0.02, ordinary, largest}) check_size(sampler, margins, size);
  check_misfit(sampler(error * ordinary), margins(ordinary));
}

// Shapes on both sides of where gamma samplers change method.
void check_shapes(const SamplerAt& sampler, const MarginsAt& margins, double largest) {
  check_sizes(sampler, margins, largest);
  for (const double size : {0.375, 1.0, 40.0}) check_size(sampler, margins, size);
  check_misfit(sampler(0.025), margins(0.02));
  check_misfit(sampler(largest + std::sqrt(largest) / 10), margins(largest));
}

template <class Real>
Vector<Real> in(const Eigen::VectorXd& vector) {
  return unflatten<Vector<Real>>(flatten(vector));
}

template <class Real>
Matrix<Real> chain(Eigen::Index size, double factor = 1) {
  return unflatten<Matrix<Real>>(flatten(chain_covariance(size, factor)));
}

double probability_at(double size) { return size / (size + 4); }

// Small weights beside large ones, and some of 0.
std::vector<double> label_weights(int count, double size) {
  std::vector<double> weights;
  for (int label = 0; label < count; ++label) weights.push_back(label % 5 == 1 ? size : label % 3);
  return weights;
}

Margins label_margins(const std::vector<double>& weights) {
  std::vector<double> by_remainder(5);
  for (std::size_t label = 0; label < weights.size(); ++label) {
    by_remainder[label % 5] += weights[label];
  }
  return {label_margin(entry(0), weights),
          label_margin([](const double* x) { return std::fmod(*x, 5); }, by_remainder)};
}

}  // namespace

TEMPLATE_TEST_CASE("Bernoulli draws fit", "", float, double) {
  const auto p = [](double size) { return static_cast<TestType>(probability_at(size)); };
  check_sizes([=](double s) { return sampler_of(cj::Bernoulli<TestType>{p(s)}); },
              [=](double s) { return Margins{label_margin(entry(0), {1.0 - p(s), p(s)})}; },
              huge<TestType>);
}

TEMPLATE_TEST_CASE("MultivariateBernoulli draws fit", "", float, double) {
  const auto p = [](double size) { return rounded<TestType>(probability_at(size)); };
  check_sizes(
      [=](double s) {
        return sampler_of(
            cj::MultivariateBernoulli<TestType>{in<TestType>(vector_of({p(s), 0.25}))});
      },
      [=](double s) {
        const double q = 1 - p(s);
        return Margins{label_margin(linear_form(vector_of({2, 1})),
                                    {0.75 * q, 0.25 * q, 0.75 * p(s), 0.25 * p(s)})};
      },
      huge<TestType>);
}

TEMPLATE_TEST_CASE("Categorical draws fit", "", float, double) {
  const int count = GENERATE(6, 1000);
  check_sizes(
      [=](double s) {
        return sampler_of(cj::Categorical<TestType>::from_weights(label_weights(count, s)));
      },
      [=](double s) { return label_margins(label_weights(count, s)); }, huge<TestType>);
}

TEMPLATE_TEST_CASE("sample_log_weights fits", "", float, double) {
  const std::vector<double> weights = label_weights(21, ordinary);
  const double offset = GENERATE(-2000.0, 0.0, 2000.0);
  std::vector<TestType> logs;
  for (const double weight : weights)
    logs.push_back(static_cast<TestType>(std::log(weight) + offset));
  const auto sampler =
      sampler_from([&](cj::Rng& rng) { return cj::sample_log_weights(logs, rng); });
  check_fit(sampler, Path::one_by_one, label_margins(weights));
  check_misfit(sampler, label_margins(label_weights(21, 1.12 * ordinary)));
}

TEMPLATE_TEST_CASE("Normal draws fit", "", float, double) {
  check_sizes([](double s) { return sampler_of(cj::Normal<TestType>{0.5F, cj::Variance{s}}); },
              [](double s) { return Margins{normal_margin(entry(0), 0.5, s)}; }, huge<TestType>);
}

TEMPLATE_TEST_CASE("Gamma draws fit", "", float, double) {
  const auto gamma = [](double s) {
    return cj::Gamma<TestType>{static_cast<TestType>(s), cj::Rate{4.0}};
  };
  check_shapes([=](double s) { return sampler_of(gamma(s)); },
               [](double s) { return Margins{gamma_margin(entry(0), s, 4)}; }, huge<TestType>);
  for (const double s : {1e-6, 0.02, ordinary, 1e4}) {
    check_fit(sampler_from([d = gamma(s)](cj::Rng& rng) { return d.sample_log(rng); }),
              Path::one_by_one, {log_of(gamma_margin(entry(0), s, 4), s)});
  }
}

TEMPLATE_TEST_CASE("InvGamma draws fit", "", float, double) {
  check_sizes(
      [](double s) { return sampler_of(cj::InvGamma<TestType>{static_cast<TestType>(s), 3}); },
      [](double s) { return Margins{inv_gamma_margin(entry(0), s, 3)}; }, huge<TestType>);
}

TEMPLATE_TEST_CASE("Beta draws fit", "", float, double) {
  const auto beta = [](double a, double b) {
    return cj::Beta<TestType>{static_cast<TestType>(a), static_cast<TestType>(b)};
  };
  for (const double a : {1e-6, 0.02, ordinary}) {
    check_size([=](double b) { return sampler_of(beta(a, b)); },
               [=](double b) { return Margins{beta_margin(entry(0), a, b)}; }, huge<TestType>);
    check_fit(sampler_from([d = beta(a, 3)](cj::Rng& rng) { return d.sample_log(rng); }),
              Path::one_by_one, {log_of(beta_margin(entry(0), a, 3), a)});
  }
  for (const double s : {1e-6, 0.02, 0.375, 0.75, ordinary, 40.0, huge<TestType>}) {
    INFO("size " << s);
    const Margins margins{beta_margin(entry(0), s, 2 * s)};
    check_fit(sampler_of(beta(s, 2 * s)), margins);
    check_misfit(sampler_of(beta(s + std::min(s / 4, std::sqrt(s) / 8), 2 * s)), margins);
  }
}

TEMPLATE_TEST_CASE("IndependentBeta draws fit", "", float, double) {
  check_sizes(
      [](double s) {
        return sampler_of(cj::IndependentBeta<TestType>{in<TestType>(vector_of({s, 2, 5})),
                                                        in<TestType>(vector_of({2 * s, 3, 0.5}))});
      },
      [](double s) {
        // Beta(a, b) times an independent Beta(a + b, c) is Beta(a, b + c).
        return Margins{beta_margin(entry(0), s, 2 * s),
                       beta_margin([](const double* x) { return x[1] * x[2]; }, 2, 3.5)};
      },
      huge<TestType>, 1.2);
}

TEMPLATE_TEST_CASE("Dirichlet draws fit", "", float, double) {
  const auto dirichlet = [](double s) {
    return cj::Dirichlet<TestType>{in<TestType>(vector_of({s, 4 * s, 2 * s, s / 2}))};
  };
  check_sizes([=](double s) { return sampler_of(dirichlet(s)); },
              [](double s) {
                return Margins{beta_margin(entry(3), s / 2, 7 * s),
                               beta_margin(linear_form(vector_of({1, 0, 1})), 3 * s, 4.5 * s)};
              },
              huge<TestType>, 1.2);
  for (const double s : {1e-6, 0.02, ordinary}) {
    check_fit(sampler_from([d = dirichlet(s)](cj::Rng& rng) { return d.sample_log(rng); }),
              Path::one_by_one, {log_of(beta_margin(entry(2), 2 * s, 5.5 * s), 2 * s)});
  }
}

TEMPLATE_TEST_CASE("StudentT draws fit", "", float, double) {
  check_sizes(
      [](double s) { return sampler_of(cj::StudentT<TestType>{static_cast<TestType>(s), -1, 2}); },
      [](double s) { return Margins{t_margin(entry(0), s, -1, 2)}; }, huge<TestType>, 1.2);
}

TEMPLATE_TEST_CASE("NormInvGamma draws fit", "", float, double) {
  check_sizes(
      [](double s) {
        return sampler_of(cj::NormInvGamma<TestType>{static_cast<TestType>(s), 3, 2.5F, -0.5F});
      },
      [](double s) {
        return Margins{inv_gamma_margin(entry(1), s, 3), standardised_mean(vector_of({1}), 2.5)};
      },
      huge<TestType>);
}

TEMPLATE_TEST_CASE("MultivariateNormal draws fit", "", float, double) {
  const auto sampler = [](Eigen::Index size, double s) {
    return sampler_of(
        cj::MultivariateNormal<TestType>{in<TestType>(chain_mean(size)), chain<TestType>(size, s)});
  };
  check_sizes([=](double s) { return sampler(3, s); },
              [](double s) { return multivariate_normal_margins(3, s); }, huge<TestType>);
  for (const Eigen::Index size : {1, 8, 19}) {
    check_fit(sampler(size, 1), multivariate_normal_margins(size, 1));
  }
}

TEMPLATE_TEST_CASE("MultivariateStudentT draws fit", "", float, double) {
  check_sizes(
      [](double s) {
        return sampler_of(cj::MultivariateStudentT<TestType>{
            static_cast<TestType>(s), in<TestType>(chain_mean(3)), chain<TestType>(3)});
      },
      [](double s) { return multivariate_t_margins(3, s); }, huge<TestType>, 1.2);
}

TEMPLATE_TEST_CASE("Wishart draws fit", "", float, double) {
  const auto sampler = [](Eigen::Index size, double dof) {
    return sampler_of(cj::Wishart<TestType>{static_cast<TestType>(dof), chain<TestType>(size)});
  };
  // At D = 2: in a larger matrix, rounding the entries alone would swamp a tiny last pivot.
  check_sizes([=](double s) { return sampler(2, 1 + s); },
              [](double s) { return wishart_margins(2, rounded<TestType>(1 + s)); },
              huge<TestType>);
  check_fit(sampler(6, 7.5), wishart_margins(6, 7.5));
}

TEMPLATE_TEST_CASE("InvWishart draws fit", "", float, double) {
  const auto sampler = [](Eigen::Index size, double dof) {
    return sampler_of(cj::InvWishart<TestType>{static_cast<TestType>(dof), chain<TestType>(size)});
  };
  check_sizes([=](double s) { return sampler(3, 2 + s); },
              [](double s) { return inv_wishart_margins(3, rounded<TestType>(2 + s)); },
              huge<TestType>);
  check_fit(sampler(6, 7.5), inv_wishart_margins(6, 7.5));
}

TEMPLATE_TEST_CASE("NormInvWishart draws fit", "", float, double) {
  check_sizes(
      [](double s) {
        return sampler_of(cj::NormInvWishart<TestType>{
            static_cast<TestType>(2 + s), chain<TestType>(3), 2.5F, in<TestType>(chain_mean(3))});
      },
      [](double s) {
        Margins margins = inv_wishart_margins(3, rounded<TestType>(2 + s), 3);
        margins.push_back(standardised_mean(directions(3).back(), 2.5));
        return margins;
      },
      huge<TestType>);
}

}  // namespace support
