// The samplers that a peer lacks, written in Eigen over its normal and gamma variates.
#pragma once

#include <concepts>
#include <functional>
#include <string>

#include "contest/contest.hpp"

namespace bench {

/// Fills arrays with standard variates.
template <std::floating_point Real>
struct Variates {
  std::string name;
  std::function<void(Real* out, Index count)> normal;
  std::function<void(Real shape, Real* out, Index count)> gamma;
};

template <std::floating_point Real>
void add_compound_draws(Contest& contest, const Variates<Real>& source);

template <std::floating_point Real>
void add_wishart_draws(Contest& contest, const Variates<Real>& source);

}  // namespace bench
