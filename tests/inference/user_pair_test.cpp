// A pair from outside the library, whose likelihood is a mere tag and whose statistics only add.
#include <algorithm>
#include <cmath>
#include <list>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"

namespace {

struct UniformFromZero {};

struct Pareto {
  using value_type = double;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(double x) const {
    return x < minimum ? -support::infinity : std::log(shape / x) + shape * std::log(minimum / x);
  }
  double sample(auto& rng) const {
    return minimum * std::exp(cj::Gamma{1, cj::Rate{shape}}.sample(rng));
  }

  double shape;
  double minimum;
};

struct CountAndLargest {
  void add(double x) {
    count += 1;
    largest = std::max(largest, x);
  }

  double count = 0;
  double largest = 0;
};

// Flat up to the prior's minimum, and then falling as the prior does.
struct NextUniform {
  using value_type = double;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(double x) const {
    return bound.log_pdf(std::max(x, bound.minimum)) - std::log1p(bound.shape);
  }
  double sample(auto& rng) const { return bound.sample(rng) * cj::Beta{1, 1}.sample(rng); }

  Pareto bound;
};

}  // namespace

template <>
struct conjugacy::conjugate_traits<UniformFromZero> {
  using prior_type = Pareto;
  using observation_type = double;
  using statistics_type = CountAndLargest;

  static Pareto posterior(const Pareto& prior, const CountAndLargest& seen) {
    return {prior.shape + seen.count, std::max(prior.minimum, seen.largest)};
  }
  static NextUniform predictive(const Pareto& prior) { return {prior}; }
  static double log_evidence(const Pareto& prior, const CountAndLargest& seen) {
    const Pareto after = posterior(prior, seen);
    return std::log(prior.shape / after.shape) + prior.shape * std::log(prior.minimum) -
           after.shape * std::log(after.minimum);
  }
};

namespace support {

static_assert(cj::ConjugatePair<UniformFromZero, Pareto>);
static_assert(!cj::ConjugatePair<UniformFromZero, cj::Beta<>>);
static_assert(std::same_as<cj::conjugate_prior_t<UniformFromZero>, Pareto>);

TEST_CASE("A user's pair takes every form of data") {
  const Pareto prior{2, 3};
  const auto check = [](const Pareto& got) { CHECK(Point{got.shape, got.minimum} == Point{5, 7}); };
  check(cj::posterior<UniformFromZero>(prior, {1, 7, 4}));
  check(cj::posterior<UniformFromZero>(prior, std::list{1.0F, 7.0F, 4.0F}));
  check(cj::posterior<UniformFromZero>(prior, vector_of({1, 7, 4})));
  check(cj::posterior<UniformFromZero>(Pareto{4, 3}, 7));

  cj::Statistics<UniformFromZero> statistics;
  for (const double x : {1, 7, 4}) statistics.add(x);
  check(cj::posterior<UniformFromZero>(prior, statistics));
}

TEST_CASE("A user's pair has a Belief") {
  cj::Belief<UniformFromZero> belief{Pareto{2, 3}};
  belief.observe(1);
  belief.observe_all({7, 4});
  CHECK(Point{belief.posterior().shape, belief.posterior().minimum} == Point{5, 7});
  check_near("the predictive", belief.log_predictive(2), std::log(5.0L / 42), 1e-15L);
}

TEST_CASE("A user's pair has an evidence and a predictive") {
  const Pareto prior{2, 3};
  const auto next = cj::predictive<UniformFromZero>(cj::posterior<UniformFromZero>(prior, 7));
  check_near("the chain rule", cj::log_evidence<UniformFromZero>(prior, 7) + next.log_pdf(4),
             cj::log_evidence<UniformFromZero>(prior, {7, 4}), 1e-15L);
}

}  // namespace support
