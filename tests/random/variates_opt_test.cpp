// The normal and gamma variates under every sampler: their far tails, their independence, and
// engines other than ours.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "support/goodness_of_fit.hpp"

namespace support {
namespace {

// The two gamma laws whose cdfs are elementary.
double gamma_half_cdf(double x) { return x <= 0 ? 0 : std::erf(std::sqrt(x)); }
double gamma_two_cdf(double x) { return x <= 0 ? 0 : -std::expm1(-x) - x * std::exp(-x); }

std::vector<double> normal_edges() { return {-6.5, -4.5, -4, -3.5, 3.5, 4, 4.5, 6.5}; }

void check_tails(const Sampler& sampler, const Cdf& cdf, const std::vector<double>& edges) {
  CHECK(tail_surprise(sampler, Path::one_by_one, cdf, edges) < surprise_limit);
  CHECK(tail_surprise(sampler, Path::batch, cdf, edges) < surprise_limit);
}

// The largest correlation of a[i] with b[i + lag], in standard errors, among values and among
// squares: Box-Muller's pairs would share a radius and still be uncorrelated.
double dependence(const std::vector<double>& a, const std::vector<double>& b, std::size_t lag) {
  double of_values = 0;
  double of_squares = 0;
  const std::size_t count = a.size() - lag;
  for (std::size_t i = 0; i < count; ++i) {
    of_values += a[i] * b[i + lag];
    of_squares += (a[i] * a[i] - 1) * (b[i + lag] * b[i + lag] - 1) / 2;
  }
  return std::max(std::abs(of_values), std::abs(of_squares)) /
         std::sqrt(static_cast<double>(count));
}

constexpr double dependence_limit = 5.5;
constexpr std::size_t sequence_length = 1U << 16U;

double serial_dependence(const std::vector<double>& draws) {
  double worst = 0;
  for (std::size_t lag = 1; lag <= 4096; lag = lag < 64 ? lag + 1 : 2 * lag) {
    worst = std::max(worst, dependence(draws, draws, lag));
  }
  return worst;
}

std::vector<double> normals(const cj::Rng& rng, Path path = Path::batch) {
  return sampler_of(cj::Normal{0.0, cj::Variance{1.0}}, rng)(path, sequence_length);
}

// The smallest engine there is with a range that is no power of two and does not start at 0.
class Die {
 public:
  using result_type = std::uint8_t;
  explicit Die(std::uint32_t seed) : source_(seed) {}
  static constexpr result_type min() { return 1; }
  static constexpr result_type max() { return 6; }
  result_type operator()() { return static_cast<result_type>(1 + source_() % 6); }

 private:
  std::mt19937_64 source_;
};

}  // namespace

TEMPLATE_TEST_CASE("Normal and gamma draws have the right tails", "", float, double) {
  check_tails(sampler_of(cj::Normal<TestType>{0, cj::Variance{1.0}}), normal_cdf, normal_edges());
  check_tails(sampler_of(cj::Gamma<TestType>{2, cj::Rate{1.0}}), gamma_two_cdf,
              {1e-5, 0.005, 0.03, 10, 14, 27});
  check_tails(sampler_of(cj::Gamma<TestType>{0.5F, cj::Rate{1.0}}), gamma_half_cdf,
              {1e-22, 1e-10, 1e-7, 7, 10, 22});
}

TEMPLATE_TEST_CASE("Rare Bernoulli outcomes are as rare as asked", "", float, double) {
  const TestType p = GENERATE(TestType{1e-12F}, TestType{2e-5F}, TestType{1 - 2e-5F});
  check_tails(sampler_of(cj::Bernoulli<TestType>{p}), [p](double) { return 1.0 - p; }, {0});
}

TEST_CASE("The tests reject samplers with the usual faults") {
  const cj::Normal normal{0.0, cj::Variance{1.0}};
  const auto without_tail =
      sampler_from([=](cj::Rng& rng) { return std::clamp(normal.sample(rng), -4.4, 4.4); });
  CHECK(tail_surprise(without_tail, Path::batch, normal_cdf, {-4.5, -4.41, 4.41}) > surprise_limit);

  const auto without_rejection = sampler_from([=](cj::Rng& rng) {
    constexpr double d = 2 - 1.0 / 3;
    return d * std::pow(1 + normal.sample(rng) / std::sqrt(9 * d), 3);
  });
  check_misfit(without_rejection, {{"x", entry(0), gamma_two_cdf}});

  std::vector<double> shared_radius = normals(cj::Rng{1});
  for (std::size_t i = 0; i + 8 < shared_radius.size(); i += 16) {
    shared_radius[i + 8] = std::copysign(shared_radius[i], shared_radius[i + 8]);
  }
  CHECK(serial_dependence(shared_radius) > dependence_limit);
}

TEMPLATE_TEST_CASE("Lanes are independent, and each has the right law", "", float, double) {
  const auto normal = sampler_of(cj::Normal<TestType>{0, cj::Variance{1.0}});
  const auto gamma = sampler_of(cj::Gamma<TestType>{2, cj::Rate{1.0}});
  const auto check_path = [&](Path path) {
    const std::vector<double> draws = normal(path, sequence_length);
    CHECK(serial_dependence(draws) < dependence_limit);
    for (std::size_t lane = 0; lane < 16; ++lane) {
      std::vector<double> of_lane;
      for (std::size_t i = lane; i < draws.size(); i += 16) of_lane.push_back(draws[i]);
      CHECK(surprise(of_lane, {"a lane", entry(0), normal_cdf}) < surprise_limit);
    }
    std::vector<double> uniforms = gamma(path, sequence_length);
    for (double& x : uniforms) x = (gamma_two_cdf(x) - 0.5) * std::sqrt(12.0);
    CHECK(serial_dependence(uniforms) < dependence_limit);
  };
  check_path(Path::one_by_one);
  on_every_target([&] { check_path(Path::batch); });
}

TEST_CASE("Neighbouring seeds and streams are independent") {
  std::vector<std::vector<double>> sequences;
  for (const std::uint64_t seed : {0ULL, 1ULL, 2ULL, 1ULL << 63U}) {
    for (const std::uint64_t stream : {0ULL, 1ULL, 2ULL, 1ULL << 32U}) {
      sequences.push_back(normals(cj::Rng{seed, stream}));
    }
  }
  for (const auto& a : sequences) {
    for (const auto& b : sequences) {
      if (&a == &b) continue;
      for (const std::size_t lag : {0U, 1U, 8U}) CHECK(dependence(a, b, lag) < dependence_limit);
    }
  }
}

TEST_CASE("The first draws of successive seeds, and of successive streams, are a fair sample") {
  const cj::Normal normal{0.0, cj::Variance{1.0}};
  const bool by_stream = GENERATE(false, true);
  std::vector<double> firsts;
  for (std::uint64_t i = 0; i < 8192; ++i) {
    cj::Rng rng = by_stream ? cj::Rng{7, i} : cj::Rng{i};
    firsts.push_back(normal.sample(rng));
  }
  CHECK(surprise(firsts, {"the first draw", entry(0), normal_cdf}) < surprise_limit);
  CHECK(serial_dependence(firsts) < dependence_limit);
}

TEST_CASE("Short batches and single draws from one engine never repeat a value") {
  const auto sampler = sampler_of(cj::Normal{0.0, cj::Variance{1.0}});
  std::vector<double> all;
  for (std::size_t count = 1; count < 200; ++count) {
    const auto draws = sampler(count % 3 == 0 ? Path::one_by_one : Path::batch, count);
    all.insert(all.end(), draws.begin(), draws.end());
  }
  CHECK(surprise(all, {"x", entry(0), normal_cdf}) < surprise_limit);
  std::ranges::sort(all);
  CHECK((std::ranges::adjacent_find(all) == all.end()));
}

TEMPLATE_TEST_CASE("Any standard engine will do", "", std::mt19937, std::mt19937_64,
                   std::minstd_rand, std::ranlux24_base, Die) {
  const TestType engine{11};
  check_fit(sampler_of(cj::Normal{0.0, cj::Variance{1.0}}, engine), {{"x", entry(0), normal_cdf}});
  check_fit(sampler_of(cj::Gamma<float>{0.5F, cj::Rate{1.0}}, engine),
            {{"x", entry(0), gamma_half_cdf}});
  // A sampler that took one call of a narrow engine for 64 bits would leave these bits empty.
  const auto fine_bits = [](const double* x) { return std::fmod(std::abs(*x) * 0x1p40, 1); };
  check_fit(sampler_of(cj::Normal{0.0, cj::Variance{1.0}}, engine),
            {{"the low bits", fine_bits, [](double u) { return u; }, 0.05, 0.95}});
}

}  // namespace support
