// Faults that users have met in other libraries. The answers are mpmath's, or exact.
#include <cstdint>
#include <ranges>
#include <vector>

#include "support/any_pair.hpp"

namespace support {

using Scalar = cj::Normal<>;
using Gaussian = cj::MultivariateNormal<>;

TEST_CASE("A first value whose square overflows is refused, and the belief carries on") {
  cj::Belief<Scalar> belief{cj::NormInvGamma{1, 1, 0.01, 0}};
  CHECK(!belief.try_observe(1e200));
  CHECK_THROWS_AS(belief.observe_all(std::vector(100, 1e200)), std::domain_error);
  CHECK(belief.try_observe(20));
  CHECK(belief.posterior().alpha() == 1.5);
}

TEST_CASE("The scatter survives the removal of large values") {
  cj::Statistics<Scalar> scalars;
  cj::Statistics<Gaussian> vectors{2};
  for (const double x : {5.0, 100000.123, 5.0, -99999.456}) {
    scalars.add(x);
    vectors.add(vector_of({x, -x}));
  }
  for (const double x : {100000.123, -99999.456}) {
    scalars.remove(x);
    vectors.remove(vector_of({x, -x}));
  }
  const cj::NormInvGamma prior{1, 1e-8, 1, 5};
  const auto posterior = cj::posterior<Scalar>(prior, scalars);
  check_near("posterior", parameters_of(posterior), {2, 1e-8, 3, 5}, 1e-15L);
  check_relative("beta", posterior.beta(), 1e-8, 1e-12L);
  check_near("evidence", cj::log_evidence<Scalar>(prior, scalars), 16.033497533208965L, 1e-12L);
  check_near("mean", flatten(vectors.mean()), {5, -5}, 1e-15L);
  check_near("scatter", flatten(vectors.scatter()), Point(4), 1e-20L);
}

TEST_CASE("Data at a large offset keeps its spread") {
  const std::vector data{1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16};
  const cj::NormInvGamma prior{1, 1, 1, 1e9};
  const cj::NormInvWishart as_matrix{2, {{2}}, 1, {1e9}};
  const Eigen::VectorXd column = vector_of({data.begin(), data.end()});
  on_every_target([&] {
    check_near("posterior", parameters_of(cj::posterior<Scalar>(prior, data)),
               {3, 86, 5, 1000000008}, 1e-15L);
    check_near("as a matrix", parameters_of(cj::posterior<Gaussian>(as_matrix, column)),
               {6, 172, 5, 1000000008}, 1e-15L);
    check_near(
        "evidence",
        {cj::log_evidence<Scalar>(prior, data), cj::log_evidence<Gaussian>(as_matrix, column)},
        Point(2, -17.150367797236319L), 1e-15L);
  });
}

TEST_CASE("A long run of data at a large offset has the moments of the same data at 0") {
  constexpr int count = 6000;  // Of 0, 1, 2 beside 0, 2, 4, in turn.
  Eigen::MatrixXd x(count, 2);
  for (int i = 0; i < count; ++i) {
    x(i, 0) = 1e9 + i % 3;
    x(i, 1) = -1e9 + 2 * (i % 3);
  }
  on_every_target([&] {
    cj::Statistics<Gaussian> statistics{2};
    statistics.add_all(x);
    check_near("moments", flatten(statistics.mean(), statistics.scatter()),
               {1e9 + 1, -1e9 + 2, 4000, 8000, 8000, 16000}, 1e-14L);
  });
}

TEST_CASE("A sum of floats does not drift") {
  const std::vector copies(std::size_t{1} << 20U, 0.1F);
  cj::Statistics<Scalar> in_double;
  cj::Statistics<cj::Normal<float>> in_float;
  in_double.add_all(copies);
  in_float.add_all(copies);
  check_near("moments",
             flatten(in_double.mean(), in_double.scatter(), in_float.mean(), in_float.scatter()),
             {0.10000000149011612, 0, 0.10000000149011612, 0}, 0);

  const cj::Normal normal{0.0F, cj::Variance{1.0F}};
  check_near("log_likelihood", cj::log_likelihood(normal, copies) / 0x1p20, normal.log_pdf(0.1F),
             2e-7L);
}

TEST_CASE("A float count goes on counting past 2^24") {
  cj::Statistics<cj::Bernoulli<float>> tosses;
  tosses.add(1, 0x1p24);
  tosses.add(1);
  tosses.remove(1, 0x1p24);
  CHECK(tosses.successes() == 1);
}

TEST_CASE("The evidence under a strong prior is the likelihood at the prior's mean") {
  std::vector<int> half_ones(1000);
  std::fill_n(half_ones.begin(), 500, 1);
  const Wide expected = -1000 * std::numbers::ln2_v<Wide>;
  check_near("Beta", cj::log_evidence<cj::Bernoulli<>>(cj::Beta{5e18, 5e18}, half_ones), expected,
             1e-15L);
  check_near("Dirichlet",
             cj::log_evidence<cj::Categorical<>>(cj::Dirichlet{{5e18, 5e18}}, half_ones), expected,
             1e-15L);
  check_near("NormInvGamma",
             cj::log_evidence<Scalar>(cj::NormInvGamma{5e20, 5e20, 5e20, 0}, half_ones),
             -250 - 500 * std::log(2 * std::numbers::pi_v<Wide>), 1e-14L);
}

TEST_CASE("A posterior from collinear data under a tiny prior is still valid") {
  const cj::NormInvWishart prior{2, {{1e-30, 0}, {0, 1e-30}}, 1e-6, {0, 0}};
  const auto posterior = cj::posterior<Gaussian>(prior, {{1, 2}, {2, 4}, {5, 10}});
  CHECK_NOTHROW(
      cj::NormInvWishart(posterior.alpha(), posterior.psi(), posterior.gamma(), posterior.delta()));
  CHECK(std::isfinite(cj::predictive<Gaussian>(posterior).log_pdf({3, 6})));
}

TEST_CASE("Rounding in fractional weights does not stop everything being removed") {
  cj::Statistics<cj::Bernoulli<>> tosses;
  cj::Statistics<Scalar> values;
  const std::vector weights{0.1, 0.2, 0.3, 1e-9, 0.7};
  for (const double weight : weights) {
    tosses.add(1, weight);
    values.add(1 / weight, weight);
  }
  for (const double weight : weights) {
    tosses.remove(1, weight);
    values.remove(1 / weight, weight);
  }
  CHECK(cj::posterior<cj::Bernoulli<>>(cj::Beta{1e-30, 1}, tosses) == cj::Beta{1e-30, 1});
  const cj::NormInvGamma prior{1, 1e-30, 1, 0};
  CHECK(cj::posterior<Scalar>(prior, values) == prior);
}

}  // namespace support
