#pragma once

// Evaluates the rows that name a function of the probability calculus.

#include <conjugacy/conjugacy.hpp>
#include <string>

#include "accuracy/inputs.hpp"
#include "accuracy/routes.hpp"

namespace accuracy {

inline bool is_calculus(const std::string& function) {
  return function == "kl_divergence" || function == "highest_density_interval" ||
         function.starts_with("expect") || function == "probability_greater";
}

// `make` reads one distribution.
template <class Real, class Make>
Outcomes calculate(Inputs<Real>& in, const Make& make) {
  const std::string& function = in.row().function;
  const auto p = make();
  if constexpr (requires {
                  p.mean_log();
                  p.cdf(0);
                }) {
    if (function == "expectation")
      return scalar_outcome(cj::expectation(p, [](auto x) { return x * x; }));
    if (function == "probability_greater")
      return scalar_outcome(cj::probability_greater(p, make()));
    if (function == "expected_loss") return scalar_outcome(cj::expected_loss(p, make()));
    if (function == "highest_density_interval")
      return scalar_outcome(cj::highest_density_interval(p, in.real()).lower);
  }
  return scalar_outcome(cj::kl_divergence(p, make()));
}

template <class Real>
const Evaluators<Real>& calculus_evaluators() {
#define SUBJECT(name, ...) \
  {#name,                  \
   [](Inputs<Real>& in) { return calculate(in, [&] { return cj::name<Real>{__VA_ARGS__}; }); }}
  static const Evaluators<Real> evaluators{
      SUBJECT(Bernoulli, in.real()),
      SUBJECT(Categorical, in.vector()),
      SUBJECT(Beta, in.real(), in.real()),
      SUBJECT(Dirichlet, in.vector()),
      SUBJECT(Gamma, in.real(), cj::Rate{in.real()}),
      SUBJECT(InvGamma, in.real(), in.real()),
      SUBJECT(Normal, in.real(), cj::Variance{in.real()}),
      SUBJECT(MultivariateNormal, in.vector(), in.symmetric()),
      SUBJECT(Wishart, in.real(), in.symmetric()),
      SUBJECT(InvWishart, in.real(), in.symmetric()),
      SUBJECT(NormInvGamma, in.norm_inv_gamma()),
      SUBJECT(NormInvWishart, in.norm_inv_wishart()),
  };
#undef SUBJECT
  return evaluators;
}

}  // namespace accuracy
