#include <cmath>
#include <list>
#include <ranges>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"
#include "support/stuck_engine.hpp"

namespace support {

TEST_CASE("log_sum_exp neither overflows nor underflows") {
  for (const double offset : {-1e4, 0.0, 1e4}) {
    check_near("two terms", cj::log_sum_exp({offset, offset + 1}),
               offset + std::log1p(std::exp(1.0L)), 1e-15L);
  }
  check_relative("a tiny term", cj::log_sum_exp({0.0, -50.0}), std::exp(-50.0L), 1e-15L);
}

TEST_CASE("log_sum_exp takes any form of data, and sums in double") {
  const Wide expected = std::log(1 + std::exp(1.0L) + std::exp(2.0L));
  check_near("forms",
             flatten(cj::log_sum_exp(std::list{0, 1, 2}), cj::log_sum_exp(std::views::iota(0, 3)),
                     cj::log_sum_exp(vector_of({1, 2, 3}).array() - 1)),
             Point(3, expected), 1e-15L);
  check_near("many floats", cj::log_sum_exp(std::vector(100'000, 0.5F)), 0.5L + std::log(1e5L),
             1e-7L);
}

TEST_CASE("log_sum_exp finds a special value at any position") {
  CHECK(cj::log_sum_exp(std::vector<double>{}) == -infinity);
  CHECK(cj::log_sum_exp({-infinity, -infinity}) == -infinity);
  CHECK(cj::log_sum_exp({infinity, infinity}) == infinity);
  on_every_target([] {
    for (std::size_t position = 0; position < 35; ++position) {
      const auto with = [=](double special, double others) {
        std::vector<double> xs(35, others);
        xs[position] = special;
        return cj::log_sum_exp(xs);
      };
      check_near_or_nan("special values",
                        {with(-infinity, 0), with(infinity, 0), with(not_a_number, 0), with(900, 0),
                         with(3, -infinity), with(not_a_number, -infinity)},
                        {std::log(34.0L), infinity, not_a_number, 900, 3, not_a_number}, 1e-15L);
    }
  });
}

TEST_CASE("sample_log_weights never draws a label of weight 0") {
  const std::vector<double> logs{-infinity, 1, 1, -infinity};
  for (StuckEngine engine : stuck_engines) {
    const auto label = cj::sample_log_weights(logs, engine);
    CHECK((label == 1 || label == 2));
  }
}

TEST_CASE("sample_log_weights refuses weights that give no distribution") {
  cj::Rng rng{7};
  for (const Point& bad : Points{{0, not_a_number}, {infinity, 0}, {-infinity, -infinity}}) {
    check_domain_error([&] { (void)cj::sample_log_weights(vector_of(bad), rng); });
  }
  CHECK_THROWS_AS(cj::sample_log_weights(std::vector<double>{}, rng), std::logic_error);
}

}  // namespace support
