// interop/random_histories.hpp puts a Window of each of the library's pairs against exact
// arithmetic.
#include <deque>
#include <vector>

#include "support/any_pair.hpp"
#include "support/plain_pairs.hpp"
#include "support/uniform_pair.hpp"

namespace support {

using Scalar = cj::Normal<>;

TEST_CASE("A glitch leaves no trace in a window") {
  const cj::NormInvGamma prior{1, 1, 0.01, 0};
  cj::Window<Scalar> window{prior, 5};
  window.observe_all({1e20, 18, 20, 22, 10});
  check_near("leaving it out", window.log_predictive_without(1e20),
             cj::predictive<Scalar>(cj::posterior<Scalar>(prior, {18, 20, 22, 10})).log_pdf(1e20),
             1e-14L);
  window.observe(30);
  CHECK(window.size() == 5);
  check_near("the moments", {window.statistics().mean(), window.statistics().scatter()}, {20, 208},
             1e-15L);
}

TEST_CASE("A window refuses bad input, and changes nothing") {
  const cj::NormInvGamma prior{1, 1, 0.01, 0};
  const double decay = GENERATE(1.0, 0.5);
  cj::Window<Scalar> window{prior, 2, decay};
  window.observe_all({1, 2});
  const auto before = window;
  for (const double bad : {not_a_number, infinity, 1e200}) CHECK(!window.try_observe(bad));
  CHECK(!window.try_observe(1, -1));
  check_domain_error([&] { window.observe_all({3.0, not_a_number}); }, {"data[1]"});
  check_domain_error([&] { (void)window.log_predictive_without(100); }, {"more than was added"});
  CHECK((window == before && window.posterior() == before.posterior()));
  window.observe(7, 0);
  CHECK(window.statistics().count() == decay);
  CHECK_THAT(printed(window), ContainsSubstring("observations=[2, 7], weights=[1, 0]"));
  check_domain_error([&] { cj::Window<Scalar>(prior, 0); }, {"capacity"});
  check_domain_error([&] { cj::Window<Scalar>(prior, 5, 1.5); }, {"decay", "1.5"});
}

TEST_CASE("A window takes sparse counts, braces and a prior of fixed size") {
  cj::Window<cj::Multinomial<>> words{cj::Dirichlet{Eigen::Vector3d{1, 1, 1}}, 2};
  words.observe_all({{5, 0, 0}, {0, 1, 2}});
  words.observe({1, 0, 0});
  CHECK(words.posterior() == cj::Dirichlet<>{2, 2, 3});
  cj::Window<cj::Poisson<float>> traffic{{1, cj::Rate{1}}, 1};
  traffic.observe(9);
  traffic.observe({3, cj::Exposure{2}});
  CHECK(traffic.posterior() == cj::Gamma<float>{4, cj::Rate{3}});
}

TEST_CASE("A window with decay leaves out an observation at its faded weight") {
  const cj::NormInvGamma prior{1, 1, 0.01, 20};
  cj::Window<cj::Normal<>> window{prior, 3, 0.5};
  window.observe_all({19.0, 20.0, 22.0});
  cj::Belief<cj::Normal<>> others{prior};
  others.observe_all({20.0, 22.0}, {0.5, 1.0});
  check_near("the score", window.log_predictive_without(19), others.log_predictive(19), 1e-13L);
  check_domain_error([&] { (void)window.log_predictive_without(21); }, {"more than was added"});
}

TEST_CASE("Tiny responses can be fitted once a large one has left") {
  using Line = cj::LinearRegression<>;
  cj::Window<Line> window{cj::MultivariateNormInvGamma<>{1, 1, {{1, 0}, {0, 1}}, {0, 0}}, 3};
  for (int x = 0; const double y : {1e8, 1e-8, 1e-8, 4e-8}) window.observe({{1, x++}, y});
  check_relative("the noise", cj::fit_mle<Line>(window.statistics()).sigma2, 5e-17L, 1e-12L);
}

TEST_CASE("A window takes a batch with weights, or none of it") {
  cj::Window<cj::Normal<>> window{cj::NormInvGamma{1, 1, 1, 0}, 3};
  window.observe_all({9.0, 1.0, 7.0, 4.0}, {1, 2, 0, 1});
  check_invalid_argument([&] { window.observe_all({1.0, 2.0}, {1}); }, {"weights", "1", "2"});
  check_invalid_argument([&] { window.observe_all({1.0, 2.0}, {1, 1, 1}); }, {"weights", "3"});
  check_domain_error([&] { window.observe_all({1.0, 2.0}, {1, -1}); }, {"weight", "-1"});
  CHECK(window.statistics().count() == 3);
  CHECK(window.statistics().mean() == 2);
}

TEST_CASE("A user's constant may be negative or 0 after a removal") {
  cj::Window<user::Erlang> window{cj::Gamma{2, cj::Rate{1}}, 2, 0.9};
  window.observe_all({0.7, 0.5, 0.25});
  check_near("the logs", window.statistics().logs(), 0.9 * std::log(0.5) + std::log(0.25), 1e-15L);
  window.observe_all({1.0, 1.0});
  CHECK(std::abs(window.statistics().logs()) < 1e-25);
}

TEST_CASE("A window works for a pair that can only add") {
  cj::Window<user::UniformFromZero> window{user::Pareto{2, 3}, 3};
  window.observe_all({1e30, 4, 9, 5});
  CHECK(Point{window.posterior().shape, window.posterior().minimum} == Point{5, 9});
  check_near("leaving one out", window.log_predictive_without(9), std::log(0.8L * 625 / 59049),
             1e-15L);
  window.observe_all({1, 2});
  CHECK(window.posterior().minimum == 5);
  check_domain_error([] { cj::Window<user::UniformFromZero>(user::Pareto{2, 3}, 3, 0.9); },
                     {"scale(factor)"});
}

TEMPLATE_TEST_CASE("A window never subtracts from plain sums", "", user::Waits<user::Merging>,
                   user::Waits<user::Weighing>) {
  const double decay = GENERATE(1.0, 0.9);
  const int capacity = GENERATE(1, 2, 7);
  cj::Window<TestType> window{cj::Gamma{1, cj::Rate{1}}, capacity, decay};
  std::deque<double> newest_first;
  for (int i = 0; i < 40; ++i) {
    newest_first.push_front(i % 11 == 3 ? 1e38 : 0.1 * i);
    newest_first.resize(std::min<std::size_t>(newest_first.size(), capacity));
    CHECK(!window.try_observe(-1));
    window.observe(newest_first.front());
    Point expected{1, 1};
    for (Wide weight = 1; const double x : newest_first) {
      expected = {expected[0] + weight, expected[1] + weight * x};
      weight *= decay;
    }
    check_near("the posterior", {window.posterior().shape(), window.posterior().rate()}, expected,
               1e-14L);
  }
}

TEST_CASE(
    "A belief of a user's pair refuses to forget what the library's statistics inside it cannot") {
  cj::Belief<user::Shifted> belief{cj::NormInvGamma{1, 1, 0.01, 0}};
  belief.observe_all({18, 20, 22, 1e20});
  check_domain_error([&] { belief.forget(1e20); }, {"Window"});
  CHECK(belief.statistics().inner.count() == 4);
  belief.forget(18);
  CHECK(belief.statistics().inner.count() == 3);
}

}  // namespace support
