// The same calls, compiled once in each of two source files that get different flags.
#pragma once

#include <array>
#include <conjugacy/conjugacy.hpp>
#include <vector>

namespace mixed_flags {

// Eigen's own types change their alignment with the flags, so only plain numbers cross over.
using Results = std::array<double, 4>;

Results work_with_native_flags(conjugacy::Rng& rng);

// Static, so that each source file keeps its own copy.
static Results work(conjugacy::Rng& rng) {
  namespace cj = conjugacy;
  const cj::Beta beta{2.5, 4.0};
  const cj::Normal normal{1.0, cj::StdDev{2.0}};
  std::vector<double> proportions(1001);
  std::vector<double> heights(1001);
  cj::sample_into(beta, rng, proportions);
  cj::sample_into(normal, rng, heights);
  const cj::NormInvGamma prior{1.0, 1.0, 1.0, 0.0};
  return {beta.sample(rng), cj::log_likelihood(beta, proportions),
          cj::log_likelihood(normal, heights), cj::posterior<cj::Normal<>>(prior, heights).beta()};
}

}  // namespace mixed_flags
