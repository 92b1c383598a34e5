#pragma once

// Evaluates the rows that name the log evidence of a conjugate pair.

#include <Eigen/Core>
#include <conjugacy/conjugacy.hpp>

#include "accuracy/inputs.hpp"
#include "accuracy/routes.hpp"

namespace accuracy {

template <class Real>
Outcomes bernoulli_evidence(Inputs<Real>& in) {
  const cj::Beta<Real> prior{in.real(), in.real()};
  cj::Statistics<cj::Bernoulli<Real>> statistics;
  statistics.add(1, in.real());
  statistics.add(0, in.real());
  return scalar_outcome(cj::log_evidence<cj::Bernoulli<Real>>(prior, statistics));
}

template <class Real>
Outcomes categorical_evidence(Inputs<Real>& in) {
  const cj::Dirichlet<Real> prior{in.vector()};
  const auto statistics = cj::Statistics<cj::Categorical<Real>>::from_counts(in.vector());
  return scalar_outcome(cj::log_evidence<cj::Categorical<Real>>(prior, statistics));
}

template <class Real>
Outcomes multivariate_bernoulli_evidence(Inputs<Real>& in) {
  using Likelihood = cj::MultivariateBernoulli<Real>;
  const cj::IndependentBeta<Real> prior{in.vector(), in.vector()};
  // A float could not hold the difference exactly.
  const auto count = static_cast<double>(in.real());
  const Eigen::VectorXd ones = in.vector().template cast<double>();
  const Eigen::VectorXd zeros = count - ones.array();
  const auto statistics = cj::Statistics<Likelihood>::from_counts(ones, zeros);
  return scalar_outcome(cj::log_evidence<Likelihood>(prior, statistics));
}

template <class Likelihood, class Prior, class Count, class Mean, class Scatter>
Outcomes evidence_of_moments(const Prior& prior, Count count, const Mean& mean,
                             const Scatter& scatter) {
  const auto statistics = cj::Statistics<Likelihood>::from_moments(count, mean, scatter);
  return scalar_outcome(cj::log_evidence<Likelihood>(prior, statistics));
}

template <class Likelihood, class Prior, class Data>
Outcomes evidence_of_rows(const Prior& prior, const Data& data) {
  return on_every_target(
      [&] { return Outcomes{{"batch", cj::log_evidence<Likelihood>(prior, data)}}; });
}

template <class Real>
Outcomes normal_evidence(Inputs<Real>& in) {
  const auto prior = in.norm_inv_gamma();
  const Real count = in.real();
  const Real mean = in.real();
  return evidence_of_moments<cj::Normal<Real>>(prior, count, mean, in.real());
}

template <class Real>
Outcomes normal_evidence_of_rows(Inputs<Real>& in) {
  const auto prior = in.norm_inv_gamma();
  return evidence_of_rows<cj::Normal<Real>>(prior, in.vector());
}

template <class Real>
Outcomes multivariate_normal_evidence(Inputs<Real>& in) {
  const auto prior = in.norm_inv_wishart();
  const Real count = in.real();
  const auto mean = in.vector();
  return evidence_of_moments<cj::MultivariateNormal<Real>>(prior, count, mean, in.symmetric());
}

template <class Real>
Outcomes multivariate_normal_evidence_of_rows(Inputs<Real>& in) {
  const auto prior = in.norm_inv_wishart();
  return evidence_of_rows<cj::MultivariateNormal<Real>>(prior, in.rows(prior.dimension()));
}

template <class Likelihood, class Real>
Outcomes evidence_of_columns(const cj::conjugate_prior_t<Likelihood>& prior, Inputs<Real>& in) {
  const auto first = in.vector();
  return evidence_of_rows<Likelihood>(prior, cj::observations(first, in.vector()));
}

template <class Real>
Outcomes linear_gaussian_evidence(Inputs<Real>& in) {
  const cj::MultivariateNormal<Real> prior{in.vector(), in.symmetric()};
  const auto h = in.rows(prior.dimension());
  const cj::Measurement<Real> seen{in.vector(), h,
                                   Eigen::MatrixX<Real>::Identity(h.rows(), h.rows())};
  return evidence_of_rows<cj::LinearGaussian<Real>>(prior, seen);
}

template <class Real>
Outcomes regression_evidence(Inputs<Real>& in) {
  const auto prior = in.regression_prior();
  const auto features = in.rows(prior.dimension());
  return evidence_of_rows<cj::LinearRegression<Real>>(prior,
                                                      cj::observations(features, in.vector()));
}

// The subject is the likelihood.
template <class Real>
const Evaluators<Real>& evidence_evaluators() {
  static const Evaluators<Real> evaluators{
      {"Binomial",
       [](Inputs<Real>& in) {
         return evidence_of_columns<cj::Binomial<Real>>({in.real(), in.real()}, in);
       }},
      {"Poisson",
       [](Inputs<Real>& in) {
         return evidence_of_columns<cj::Poisson<Real>>({in.real(), cj::Rate{in.real()}}, in);
       }},
      {"NormalKnownVariance",
       [](Inputs<Real>& in) {
         return evidence_of_columns<cj::NormalKnownVariance<Real>>(
             {in.real(), cj::Variance{in.real()}}, in);
       }},
      {"Multinomial",
       [](Inputs<Real>& in) {
         const cj::Dirichlet<Real> prior{in.vector()};
         return evidence_of_rows<cj::Multinomial<Real>>(prior, in.rows(3));
       }},
      {"Exponential",
       [](Inputs<Real>& in) {
         const cj::Gamma<Real> prior{in.real(), cj::Rate{in.real()}};
         return evidence_of_rows<cj::Exponential<Real>>(prior, in.vector());
       }},
      {"NormalKnownMean",
       [](Inputs<Real>& in) {
         const cj::InvGamma<Real> prior{in.real(), in.real()};
         return evidence_of_rows<cj::NormalKnownMean<Real>>(prior, in.vector());
       }},
      {"LinearGaussian", linear_gaussian_evidence<Real>},
      {"LinearRegression", regression_evidence<Real>},
      {"Bernoulli", bernoulli_evidence<Real>},
      {"Categorical", categorical_evidence<Real>},
      {"MultivariateBernoulli", multivariate_bernoulli_evidence<Real>},
      {"Normal", normal_evidence<Real>},
      {"Normal(rows)", normal_evidence_of_rows<Real>},
      {"MultivariateNormal", multivariate_normal_evidence<Real>},
      {"MultivariateNormal(rows)", multivariate_normal_evidence_of_rows<Real>},
  };
  return evaluators;
}

}  // namespace accuracy
