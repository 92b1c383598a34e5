// A user's type needs only the four members of the concept to get every batch call.
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace support {
namespace {

struct Laplace {
  using value_type = double;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(double x) const { return -std::abs(x) - std::log(2.0); }
  double sample(auto& rng) const {
    std::exponential_distribution<> exponential;
    const double positive = exponential(rng);
    return positive - exponential(rng);
  }
};

struct TwoLaplaces {
  using value_type = Eigen::Vector2d;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(const value_type& x) const {
    return Laplace{}.log_pdf(x[0]) + Laplace{}.log_pdf(x[1] - 10);
  }
  value_type sample(auto& rng) const {
    const double first = Laplace{}.sample(rng);
    return {first, 10 + Laplace{}.sample(rng)};
  }
};

// A run of letters, which stops after each with probability 1/2.
struct Run {
  using value_type = std::string;
  using scalar_type = float;
  [[nodiscard]] float log_pdf(const std::string& x) const {
    return -static_cast<float>(x.size()) * std::log(2.0F);
  }
  std::string sample(auto& rng) const {
    std::string run = "a";
    while (rng() % 2 == 0) run += 'a';
    return run;
  }
};

struct WithoutSample {
  using value_type = double;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(double x) const { return x; }
};

static_assert(cj::Distribution<Laplace> && cj::Distribution<TwoLaplaces> && cj::Distribution<Run>);
static_assert(!cj::Distribution<WithoutSample> && !cj::Distribution<double>);

constexpr Wide log_two = std::numbers::ln2_v<Wide>;

template <class Distribution>
void check_batch_is_repeated_sample(const Distribution& d) {
  std::mt19937 engine{8};
  std::mt19937 same_engine = engine;
  const Points batch = flatten_each(cj::sample_n(d, engine, 40));
  REQUIRE(batch.size() == 40);
  for (const Point& draw : batch) CHECK(draw == flatten(d.sample(same_engine)));
}

}  // namespace

TEST_CASE("A user's scalar distribution") {
  check_near("log_pdf_each", flatten(cj::log_pdf_each(Laplace{}, {1, -2})),
             {-1 - log_two, -2 - log_two}, 1e-15L);
  check_near("log_likelihood", cj::log_likelihood(Laplace{}, Eigen::VectorXi::Ones(3000)),
             -3000 * (1 + log_two), 1e-13L);
  check_batch_is_repeated_sample(Laplace{});
}

TEST_CASE("A user's vector distribution") {
  const Eigen::MatrixXd rows = matrix_of({1, 2, 10, 7});
  std::vector<double> out(2);
  cj::log_pdf_into(TwoLaplaces{}, rows, out);
  check_near("log_pdf_into", {out[0], out[1]}, {-1 - 2 * log_two, -5 - 2 * log_two}, 1e-15L);
  check_near("one row", cj::log_likelihood(TwoLaplaces{}, rows.row(1)), -5 - 2 * log_two, 1e-15L);
  check_invalid_argument([] { (void)cj::log_likelihood(TwoLaplaces{}, matrix_of(Point(9))); },
                         {"2", "3"});
  check_batch_is_repeated_sample(TwoLaplaces{});
}

TEST_CASE("A user's distribution over values that are no numbers") {
  cj::Rng rng{9};
  const std::vector<std::string> runs = cj::sample_n(Run{}, rng, 50);
  REQUIRE(runs.size() == 50);
  Wide letters = 0;
  for (const std::string& run : runs) letters += static_cast<Wide>(run.size());
  CHECK(letters > 50);
  check_near("log_likelihood", cj::log_likelihood(Run{}, runs), -letters * log_two, 1e-6L);
}

}  // namespace support
