// A pair from outside the library, whose likelihood is a mere tag and whose statistics only add.
#pragma once

#include <algorithm>
#include <cmath>
#include <conjugacy/conjugacy.hpp>

namespace user {

namespace cj = conjugacy;

struct UniformFromZero {};

struct Pareto {
  using value_type = double;
  using scalar_type = double;
  [[nodiscard]] double log_pdf(double x) const {
    return x < minimum ? -HUGE_VAL : std::log(shape / x) + shape * std::log(minimum / x);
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

}  // namespace user

template <>
struct conjugacy::conjugate_traits<user::UniformFromZero> {
  using Pareto = user::Pareto;
  using CountAndLargest = user::CountAndLargest;
  using prior_type = Pareto;
  using observation_type = double;
  using statistics_type = CountAndLargest;

  static Pareto posterior(const Pareto& prior, const CountAndLargest& seen) {
    return {prior.shape + seen.count, std::max(prior.minimum, seen.largest)};
  }
  static user::NextUniform predictive(const Pareto& prior) { return {prior}; }
  static double log_evidence(const Pareto& prior, const CountAndLargest& seen) {
    const Pareto after = posterior(prior, seen);
    return std::log(prior.shape / after.shape) + prior.shape * std::log(prior.minimum) -
           after.shape * std::log(after.minimum);
  }
};
