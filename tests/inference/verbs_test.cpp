// The verbs on small examples worked by hand, and the forms that their data may take.
#include <concepts>
#include <cstdint>
#include <ranges>
#include <vector>

#include "support/any_pair.hpp"

namespace support {

using Coin = cj::Bernoulli<>;
using Die = cj::Categorical<>;
using Gaussian = cj::MultivariateNormal<>;

static_assert(std::same_as<cj::conjugate_prior_t<cj::Normal<float>>, cj::NormInvGamma<float>>);
static_assert(cj::ConjugatePair<Die, cj::Dirichlet<double, 3>>);
static_assert(cj::ConjugatePair<Gaussian, cj::NormInvWishart<double, 2>>);
static_assert(!cj::ConjugatePair<cj::Categorical<double, 2>, cj::Dirichlet<double, 3>>);
static_assert(!cj::ConjugatePair<Coin, cj::Gamma<>> && !cj::ConjugatePair<cj::Beta<>, cj::Beta<>>);

TEST_CASE("Three heads in three tosses") {
  const cj::Beta prior{2.0, 2.0};
  const auto posterior = cj::posterior<Coin>(prior, {1, 1, 1});
  CHECK(posterior == cj::Beta{5, 2});
  CHECK(cj::fit_mle<Coin>({1, 1, 1}).p() == 1);
  check_near("fit_map", cj::fit_map<Coin>(prior, {1, 1, 1}).p(), 0.8L, 1e-16L);
  check_near("predictive", cj::predictive<Coin>(posterior).pdf(1), 5.0L / 7, 1e-15L);
  check_near("evidence", cj::log_evidence<Coin>(prior, {1, 1, 1}), std::log(0.2L), 1e-15L);
  CHECK(cj::fit_map<Coin>(cj::Beta{0.5, 0.5}, {1, 1, 1}).p() == 1);
}

TEST_CASE("Bits may take any form") {
  const cj::Beta prior{2.0, 2.0};
  const cj::Beta expected{4.0, 3.0};
  CHECK(cj::posterior<Coin>(prior, {true, false, true}) == expected);
  CHECK(cj::posterior<Coin>(prior, std::vector{true, false, true}) == expected);
  CHECK(cj::posterior<Coin>(prior, std::vector<std::uint8_t>{1, 0, 1}) == expected);
  CHECK(cj::posterior<Coin>(prior, vector_of({3, -1, 4}).array() > 0) == expected);
  CHECK(cj::posterior<Coin>(cj::Beta{3.0, 3.0}, true) == expected);
  CHECK(cj::posterior<Coin>(prior, std::vector<std::uint8_t>(70'001, 1)) == cj::Beta{70'003, 2});
  check_domain_error([&] { (void)cj::posterior<Coin>(prior, std::vector<std::uint8_t>{1, 0, 2}); });
}

TEST_CASE("Labels may be numbers or one-hot vectors") {
  const cj::Dirichlet prior{{1, 1, 1}};
  const cj::Dirichlet expected{{2, 1, 3}};
  const cj::OneHot first{{1, 0, 0}};
  const cj::OneHot last{Eigen::Vector3d::UnitZ()};
  CHECK(cj::posterior<Die>(prior, {2, 0, 2}) == expected);
  CHECK(cj::posterior<Die>(prior, std::vector{last, first, last}) == expected);
  CHECK(cj::posterior<Die>(cj::Dirichlet{{2, 1, 2}}, last) == expected);
  check_near("fit_mle", flatten(cj::fit_mle<Die>({2, 0, 2, 2}, 4).probabilities()),
             {0.25, 0, 0.75, 0}, 0);
}

TEST_CASE("A likelihood of dynamic size keeps the fixed size of its prior") {
  const cj::Dirichlet prior{Eigen::Vector3d{1, 1, 1}};
  CHECK(cj::posterior<Die>(prior, {2, 0, 2}) == cj::Dirichlet{Eigen::Vector3d{2, 1, 3}});
  const cj::NormInvWishart fixed{3, Eigen::Matrix2d::Identity(), 1, Eigen::Vector2d{0, 0}};
  const cj::NormInvWishart<double, 2> posterior = cj::posterior<Gaussian>(fixed, {{2, 4}});
  check_near("posterior", parameters_of(posterior), {4, 3, 4, 4, 9, 2, 1, 2}, 1e-15L);
}

TEST_CASE("An Eigen vector is one observation of a vector, unless D is 1") {
  const cj::NormInvWishart pair{3, {{1, 0}, {0, 1}}, 1, {0, 0}};
  const Eigen::MatrixXd x = matrix_of({2, 0, 4, 0});
  for (const auto& posterior : {cj::posterior<Gaussian>(pair, vector_of({2, 4})),
                                cj::posterior<Gaussian>(pair, x.row(0))}) {
    check_near("D = 2", parameters_of(posterior), {4, 3, 4, 4, 9, 2, 1, 2}, 1e-15L);
  }
  const cj::NormInvWishart single{3, {{1}}, 1, {0}};
  check_near("D = 1", parameters_of(cj::posterior<Gaussian>(single, vector_of({2, 4}))),
             {5, 9, 3, 2}, 1e-15L);
}

TEST_CASE("Statistics of counts show their contents, and can be made from them") {
  cj::Statistics<Coin> tosses;
  tosses.add_all({1, 0, 1}, {0.5, 2, 1});
  tosses.add(1);
  check_near("tosses", flatten(tosses.count(), tosses.successes()), {4.5, 2.5}, 0);

  auto rolls = cj::Statistics<Die>::from_counts({3, 0, 1.5});
  rolls.remove(0);
  check_near("rolls", flatten(rolls.count(), rolls.counts()), {3.5, 2, 0, 1.5}, 0);
  check_domain_error([] { (void)cj::Statistics<Die>::from_counts({3, -1}); });
}

TEST_CASE("Statistics of moments show their contents, and can be made from them") {
  auto scalars = cj::Statistics<cj::Normal<>>::from_moments(2, 3, 2);  // Of 2 and 4.
  scalars.add(9);
  check_near("scalars", flatten(scalars.count(), scalars.mean(), scalars.scatter()), {3, 5, 26},
             1e-15L);
  check_domain_error([] { (void)cj::Statistics<cj::Normal<>>::from_moments(2, 3, -1); });
  check_domain_error([] { (void)cj::Statistics<cj::Normal<>>::from_moments(-2, 3, 1); });

  using Vectors = cj::Statistics<Gaussian>;
  auto vectors = Vectors::from_moments(2, {3, 0}, {{2, -2}, {-2, 2}});  // Of (2, 1) and (4, -1).
  vectors.add(Eigen::Vector2d{9, 3});
  check_near("vectors", flatten(vectors.count(), vectors.mean(), vectors.scatter()),
             {3, 5, 1, 26, 10, 10, 8}, 1e-15L);
  check_domain_error([] { (void)Vectors::from_moments(2, {3, 0}, {{1, 2}, {2, 1}}); });
  check_invalid_argument([] { (void)Vectors::from_moments(2, {3, 0, 0}, {{1, 0}, {0, 1}}); });
}

TEST_CASE("Weights stay beside their observations across blocks") {
  constexpr int count = 5000;
  cj::Statistics<cj::Normal<>> statistics;
  statistics.add_all(std::views::iota(1, count + 1), Eigen::VectorXd::LinSpaced(count, 1, count));
  check_near("count and mean", flatten(statistics.count(), statistics.mean()),
             {count * (count + 1) / 2.0L, (2 * count + 1) / 3.0L}, 1e-14L);
}

}  // namespace support
