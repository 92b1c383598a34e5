// The forms that observations with known parts take, and what is refused.
#include <array>
#include <vector>

#include "support/any_pair.hpp"

namespace support {

using cj::Exposure, cj::Trials, cj::Variance;

TEST_CASE("Braces hold one tagged observation, or many") {
  const cj::Gamma rate{1, cj::Rate{1}};
  CHECK(cj::posterior<cj::Binomial<>>(cj::Beta{1, 1}, {30, Trials{1000}}) == cj::Beta{31, 971});
  CHECK(cj::posterior<cj::Binomial<>>(cj::Beta{1, 1}, {{1, Trials{2}}, {3, Trials{4}}}) ==
        cj::Beta{5, 3});
  CHECK(cj::posterior<cj::Poisson<>>(rate, {3, Exposure{4}}) == cj::Gamma{4, cj::Rate{5}});
  CHECK(cj::posterior<cj::Poisson<>>(rate, {3, 4}) == cj::Gamma{8, cj::Rate{3}});
  CHECK(cj::posterior<cj::Poisson<>>(rate, {}) == rate);
  CHECK(cj::posterior<cj::Exponential<>>(rate, {2.0, cj::Censored{5}}) ==
        cj::Gamma{2, cj::Rate{8}});
  CHECK(cj::posterior<cj::Exponential<>>(rate, cj::Censored{5}) == cj::Gamma{1, cj::Rate{6}});
  CHECK(cj::posterior<cj::NormalKnownVariance<>>(cj::Normal{0, Variance{1}}, {4, Variance{1}}) ==
        cj::Normal{2, Variance{0.5}});

  const cj::MultivariateNormInvGamma prior{1, 1, Eigen::Matrix2d::Identity(),
                                           Eigen::Vector2d::Zero()};
  using Line = cj::LinearRegression<>;
  const auto after =
      cj::posterior<Line>(cj::posterior<Line>(prior, {{1, 2}, 3}), {Eigen::Vector2d{1, 0}, 1});
  const Eigen::Matrix2d x{{1, 2}, {1, 0}};
  for (const auto& other :
       {cj::posterior<Line>(prior, {{{1, 2}, 3}, {{1, 0}, 1}}),
        cj::posterior<Line>(prior, cj::observations(x, std::array{3, 1})),
        cj::posterior<Line>(prior, cj::observations(x * 1.0, Eigen::Vector2f{3, 1})),
        cj::posterior<Line>(prior, cj::observations(std::vector<std::vector<int>>{{1, 2}, {1, 0}},
                                                    std::array{3, 1}))}) {
    check_near("regression", parameters_of(other), parameters_of(after), 1e-15L);
  }
}

TEST_CASE("Columns of numbers take the block path, and agree with single observations") {
  const cj::Gamma rate{2, cj::Rate{3}};
  const auto check = []<class L>(L /*likelihood*/, const auto& prior, std::vector<double> data,
                                 double bad) {
    cj::Statistics<L> one_by_one;
    for (const double x : data) one_by_one.add(x);
    on_every_target([&] {
      check_near(L::name, cj::log_evidence<L>(prior, data), cj::log_evidence<L>(prior, one_by_one),
                 1e-15L);
    });
    data[2077] = bad;
    check_domain_error([&] { one_by_one.add_all(data); }, {"data[2077]"});
    CHECK(one_by_one.count() == 5001);
  };
  std::vector<double> counts(5001);
  for (int i = 0; double& count : counts) count = ++i * 7 % 13;
  check(cj::Poisson{1}, rate, counts, 0.5);
  counts[9] = 1e9;
  check(cj::Poisson{1}, rate, counts, -1);
  check(cj::Exponential{1}, rate, counts, -1);
  check(cj::NormalKnownMean{}, cj::InvGamma{2, 3}, counts, infinity);
}

TEST_CASE("Bad known parts are named, and change nothing") {
  const std::vector successes{1, 5};
  check_domain_error(
      [&] {
        (void)cj::posterior<cj::Binomial<>>(cj::Beta{1, 1},
                                            cj::observations(successes, std::array{2, 4}));
      },
      {"data[1]", "5", "successes"});
  check_invalid_argument([&] { (void)cj::observations(successes, std::array{1, 2, 3}); },
                         {"3", "2"});
  check_domain_error([] { cj::Statistics<cj::Poisson<>>{}.add({2, Exposure{0}}); }, {"exposure"});
  check_domain_error([] { cj::Statistics<cj::NormalKnownVariance<>>{}.add({2, Variance{-1}}); },
                     {"variance"});

  cj::Belief<cj::LinearGaussian<>> state{cj::MultivariateNormal{{0, 0}, {{1, 0}, {0, 1}}}};
  check_domain_error([&] { state.observe({{1}, {{1, 0}}, {{-1}}}); }, {"R"});
  check_invalid_argument([&] { state.observe({{1, 2}, {{1, 0}}, {{1}}}); }, {"size 2"});
  check_invalid_argument([&] { state.observe({1, std::array{1, 0, 0}, 1}); }, {"3", "2"});
  CHECK(!state.try_observe({1, std::array{not_a_number, 0.0}, Variance{1}}));
  CHECK(state.posterior() == state.prior());
  check_domain_error(
      [] { (void)cj::fit_mle<cj::LinearRegression<>>({{{1, 2}, 3}, {{2, 4}, 1}, {{3, 6}, 1}}); },
      {"coordinate 1"});
}

}  // namespace support
