#pragma once

// Evaluates the rows that name a distribution's member function.

#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "accuracy/inputs.hpp"
#include "accuracy/routes.hpp"

namespace accuracy {

// A moment that is shaped like a value has one more input, which picks an entry.
template <class Moment, class Real>
Outcomes moment_outcome(const Moment& moment, Inputs<Real>& in) {
  if constexpr (std::is_arithmetic_v<Moment>) {
    return scalar_outcome(moment);
  } else {
    const std::vector<long double> entries = entries_of(moment);
    return scalar_outcome(entries[static_cast<std::size_t>(in.integer()) % entries.size()]);
  }
}

template <class Distribution, class Real>
long double call_scalar_only(const Distribution& d, Inputs<Real>& in) {
  using Value = typename Distribution::value_type;
  const std::string& function = in.row().function;
  if (function == "cdf") return d.cdf(in.template value<Value>());
  if (function == "survival") return d.survival(in.template value<Value>());
  if (function == "log_cdf") return d.log_cdf(in.template value<Value>());
  if (function == "log_survival") return d.log_survival(in.template value<Value>());
  if (function == "quantile") return d.quantile(in.real());
  if (function == "skewness") return d.skewness();
  if (function == "excess_kurtosis") return d.excess_kurtosis();
  if (function == "raw_moment") return d.raw_moment(in.integer());
  if (function == "central_moment") return d.central_moment(in.integer());
  throw std::invalid_argument{"unknown function " + function};
}

template <class Distribution, class Real>
Outcomes call(const Distribution& d, Inputs<Real>& in) {
  using Value = typename Distribution::value_type;
  const std::string& function = in.row().function;
  if (function == "log_pdf") return log_pdf_routes(d, in.template value<Value>());
  if (function == "entropy") return scalar_outcome(d.entropy());
  if (function == "mean") return moment_outcome(d.mean(), in);
  if (function == "variance") return moment_outcome(d.variance(), in);
  if (function == "mode") return moment_outcome(d.mode(), in);
  if constexpr (requires { d.mean_log(); }) {
    if (function == "mean_log") return moment_outcome(d.mean_log(), in);
  }
  if constexpr (std::is_arithmetic_v<Value>) {
    return scalar_outcome(call_scalar_only(d, in));
  } else {
    throw std::invalid_argument{"unknown function " + function};
  }
}

// One line a subject: how to build it from a row's first inputs.
template <class Real>
const Evaluators<Real>& distribution_evaluators() {
  using In = Inputs<Real>;
  using Normals = cj::MultivariateNormal<Real>;
  // clang-format off
  static const Evaluators<Real> evaluators{
    {"Bernoulli", [](In& in) { return call(cj::Bernoulli<Real>{in.real()}, in); }},
    {"Categorical", [](In& in) { return call(cj::Categorical<Real>{in.vector()}, in); }},
    {"Beta", [](In& in) { return call(cj::Beta<Real>{in.real(), in.real()}, in); }},
    {"Gamma", [](In& in) { return call(cj::Gamma<Real>{in.real(), cj::Rate{in.real()}}, in); }},
    {"Gamma(Scale)", [](In& in) {
      return call(cj::Gamma<Real>{in.real(), cj::Scale{in.real()}}, in); }},
    {"InvGamma", [](In& in) { return call(cj::InvGamma<Real>{in.real(), in.real()}, in); }},
    {"Normal", [](In& in) {
      return call(cj::Normal<Real>{in.real(), cj::Variance{in.real()}}, in); }},
    {"Normal(StdDev)", [](In& in) {
      return call(cj::Normal<Real>{in.real(), cj::StdDev{in.real()}}, in); }},
    {"StudentT", [](In& in) {
      return call(cj::StudentT<Real>{in.real(), in.real(), in.real()}, in); }},
    {"Dirichlet", [](In& in) { return call(cj::Dirichlet<Real>{in.vector()}, in); }},
    {"MultivariateBernoulli", [](In& in) {
      return call(cj::MultivariateBernoulli<Real>{in.vector()}, in); }},
    {"IndependentBeta", [](In& in) {
      return call(cj::IndependentBeta<Real>{in.vector(), in.vector()}, in); }},
    {"MultivariateNormal", [](In& in) { return call(Normals{in.vector(), in.symmetric()}, in); }},
    {"MultivariateNormal(precision)", [](In& in) {
      const auto mean = in.vector();
      return call(Normals::from_precision(mean, in.symmetric()), in); }},
    {"MultivariateStudentT", [](In& in) {
      return call(cj::MultivariateStudentT<Real>{in.real(), in.vector(), in.symmetric()}, in); }},
    {"Wishart", [](In& in) { return call(cj::Wishart<Real>{in.real(), in.symmetric()}, in); }},
    {"InvWishart", [](In& in) {
      return call(cj::InvWishart<Real>{in.real(), in.symmetric()}, in); }},
    {"Poisson", [](In& in) { return call(cj::Poisson<Real>{in.real()}, in); }},
    {"Binomial", [](In& in) { return call(cj::Binomial<Real>{in.trials(), in.real()}, in); }},
    {"NegativeBinomial", [](In& in) {
      return call(cj::NegativeBinomial<Real>{in.real(), in.real()}, in); }},
    {"BetaBinomial", [](In& in) {
      return call(cj::BetaBinomial<Real>{in.trials(), in.real(), in.real()}, in); }},
    {"Multinomial", [](In& in) {
      return call(cj::Multinomial<Real>{in.trials(), in.vector()}, in); }},
    {"DirichletMultinomial", [](In& in) {
      return call(cj::DirichletMultinomial<Real>{in.trials(), in.vector()}, in); }},
    {"Exponential", [](In& in) { return call(cj::Exponential<Real>{in.real()}, in); }},
    {"Lomax", [](In& in) { return call(cj::Lomax<Real>{in.real(), in.real()}, in); }},
    {"MultivariateNormInvGamma", [](In& in) { return call(in.regression_prior(), in); }},
    {"NormInvGamma", [](In& in) { return call(in.norm_inv_gamma(), in); }},
    {"NormInvWishart", [](In& in) { return call(in.norm_inv_wishart(), in); }},
  };
  // clang-format on
  return evaluators;
}

}  // namespace accuracy
