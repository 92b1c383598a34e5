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
