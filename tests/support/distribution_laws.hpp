// The laws that every distribution obeys, stated over what one instantiation answered.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "support/any_density.hpp"
#include "support/integrals.hpp"

namespace support {

// The family's density in long double, and its integrals. Every instantiation is held to them.
struct Reference {
  const AnyDensity& density;
  Integrals integrals;
  Point mode;
};

struct Summaries {
  Point mean, variance, moments, mode;
  Wide entropy;
  Point covariance{}, mean_log{};  // Empty where the family has none.
};

inline constexpr int highest_order = 4;
inline constexpr std::array quantile_levels{0.0078125, 0.15625, 0.46875, 0.78125, 0.9921875};

struct Tail {
  Wide level, quantile, cdf, survival, log_cdf, log_survival;
};

struct ScalarSummaries {
  Wide skewness, excess_kurtosis;
  Point raw_moments{}, central_moments{};
  std::vector<Tail> tails{};
};

inline Wide value_tolerance(Wide epsilon) { return 256 * epsilon; }

inline void check_density_laws(const Reference& reference, const Points& draws, Wide epsilon) {
  const Integrals& integrals = reference.integrals;
  check_near("total mass", integrals.total(), 1, integrals.tolerance() + value_tolerance(epsilon));
  const Wide peak = reference.density.log_pdf(reference.mode);
  CHECK(peak >= integrals.highest_log_pdf() - value_tolerance(epsilon));
  if (integrals.is_discrete()) return;
  for (const Point& draw : draws) {
    for (const Wide step : {-1e-5L, 1e-5L}) {
      CHECK(reference.density.log_pdf(towards(reference.mode, draw, step)) < peak);
    }
  }
}

inline void check_summaries(const Reference& reference, const Summaries& got, Wide epsilon) {
  const Integrals& integrals = reference.integrals;
  const Wide tolerance = integrals.tolerance() + value_tolerance(epsilon);
  check_near("mean", got.mean, integrals.mean(), tolerance);
  check_near("variance", got.variance, integrals.variance(), tolerance);
  check_near("entropy", got.entropy, integrals.entropy(), 4 * tolerance);
  check_near("mode", got.mode, reference.mode, value_tolerance(epsilon));
  Point both = integrals.mean();
  for (const Wide variance : integrals.variance()) both.push_back(variance);
  check_near("moments", got.moments, both, tolerance);
  if (!got.covariance.empty()) {
    check_near("covariance", got.covariance, integrals.covariance(), tolerance);
  }
  if (!got.mean_log.empty()) check_near("mean_log", got.mean_log, integrals.mean_log(), tolerance);
}

inline void check_tail(const Reference& reference, const Tail& tail, Wide tolerance) {
  INFO("at level " << tail.level);
  check_near("cdf + survival", tail.cdf + tail.survival, 1, tolerance);
  check_near("log_cdf", tail.log_cdf, std::log(tail.cdf), tolerance);
  check_near("log_survival", tail.log_survival, std::log(tail.survival), tolerance);
  if (reference.integrals.is_discrete()) {
    CHECK(tail.cdf >= tail.level);
    CHECK(tail.cdf - reference.density.pdf({tail.quantile}) < tail.level);
  } else {
    check_relative("cdf of quantile", tail.cdf, tail.level, tolerance);
  }
}

inline void check_scalar_summaries(const Reference& reference, const ScalarSummaries& got,
                                   Wide epsilon) {
  const Integrals& integrals = reference.integrals;
  const Wide tolerance = integrals.tolerance() + value_tolerance(epsilon);
  Point raw;
  Point central;
  for (int order = 0; order <= highest_order; ++order) {
    raw.push_back(integrals.moment_about(0, order));
    central.push_back(integrals.moment_about(integrals.mean()[0], order));
  }
  check_near("raw moments", got.raw_moments, raw, tolerance);
  check_near("central moments", got.central_moments, central, tolerance);
  check_near("skewness", got.skewness, central[3] / std::pow(central[2], 1.5L), tolerance);
  check_near("excess kurtosis", got.excess_kurtosis + 3, central[4] / (central[2] * central[2]),
             tolerance);
  const Tail* previous = nullptr;
  for (const Tail& tail : got.tails) {
    check_tail(reference, tail, 4 * value_tolerance(epsilon));
    if (previous != nullptr) {
      check_near("cdf against the integral of pdf", tail.cdf - previous->cdf,
                 mass_between(reference.density, previous->quantile, tail.quantile,
                              integrals.is_discrete()),
                 tolerance);
    }
    previous = &tail;
  }
}

inline void check_densities(const Reference& reference, const AnyDensity& density,
                            const Points& draws, Wide epsilon) {
  const Wide tolerance = value_tolerance(epsilon);
  const Point scalar = log_pdf_one_by_one(density, draws);
  check_near("log_pdf", scalar, log_pdf_one_by_one(reference.density, draws), tolerance);
  for (std::size_t i = 0; i < draws.size(); ++i) {
    REQUIRE(std::isfinite(scalar[i]));
    check_relative("pdf", density.pdf(draws[i]), std::exp(scalar[i]), tolerance);
  }
  on_every_target([&] { check_batch_calls(density, draws, scalar, tolerance); });
}

// A coarse check that reaches every instantiation. tests/random has the fine ones.
inline void check_draws(const Reference& reference, const Points& draws) {
  const Point& mean = reference.integrals.mean();
  const auto count = static_cast<Wide>(draws.size());
  REQUIRE(draws.front().size() == mean.size());
  for (std::size_t i = 0; i < mean.size(); ++i) {
    Wide sum = 0;
    for (const Point& draw : draws) sum += draw[i] - mean[i];
    CHECK(std::abs(sum) < 5 * std::sqrt(count * reference.integrals.variance()[i]));
  }
  CHECK(std::ranges::count(draws, draws.front()) < std::ssize(draws));
}

inline void check_draws_are_valid(const AnyDensity& density, const Points& draws) {
  const Point in_batch = density.log_pdf_each(draws);
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const Wide log_pdf = density.log_pdf(draws[i]);
    if (std::isfinite(log_pdf) && std::isfinite(in_batch[i])) continue;
    FAIL_CHECK("draw " << Catch::Detail::stringify(draws[i]) << " has log_pdf " << log_pdf
                       << ", and in a batch " << in_batch[i]);
    return;
  }
}

}  // namespace support
