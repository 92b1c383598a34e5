// The cases of scripts/any_scalar_references.py, each a function of one number in any type.
#pragma once

#include <fstream>
#include <map>
#include <string>

#include "support/checks.hpp"

namespace support {

template <class T>
cj::NormInvWishart<T, 2> wishart_prior_at(const T& t) {
  return {3 * t, cj::Matrix<T, 2>{{4 * t, t}, {t, T{5}}}, t, cj::Vector<T, 2>{t, T{1}}};
}

template <class T>
std::map<std::string, T> cases_at(const T& t) {
  const Eigen::Matrix<double, 3, 2> rows{{1, 2}, {0.5, -1}, {3, 0.25}};
  const cj::Dirichlet<T> dirichlet{t, t / 8, 3};
  const cj::NormInvGamma<T> scalar_prior{t, 2 * t, t, t};
  const auto prior = wishart_prior_at(t);
  const cj::MeanCovariance<T, 2> theta{rows.row(0).cast<T>(),
                                       Eigen::Matrix2d{{2, -0.5}, {-0.5, 1}}.cast<T>()};
  return {
      {"Bernoulli", cj::Bernoulli<T>{t / 4}.log_pdf(0)},
      {"Categorical", cj::Categorical<T>::from_weights({t, 3}).log_pdf(0)},
      {"Beta", cj::Beta<T>{t, 1000 * t}.log_pdf(0.125)},
      {"Dirichlet", dirichlet.log_pdf({0.25, 0.25, 0.5})},
      {"Gamma", cj::Gamma<T>{t, cj::Rate<T>{t * t}}.log_pdf(0.5)},
      {"Normal", cj::Normal<T>{t, cj::Variance<T>{t * t}}.log_pdf(3)},
      {"StudentT", cj::StudentT<T>{t, 1, t}.log_pdf(3)},
      {"NormInvGamma", scalar_prior.log_pdf({3, 2})},
      {"MultivariateNormal", cj::MultivariateNormal<T>{prior.delta(), prior.psi()}.log_pdf({1, 2})},
      {"NormInvWishart", prior.log_pdf(theta)},
      {"Bernoulli.evidence",
       cj::log_evidence<cj::Bernoulli<T>>(cj::Beta<T>{t, 2 * t}, std::array{1, 0, 1})},
      {"Categorical.evidence", cj::log_evidence<cj::Categorical<T>>(dirichlet, {0, 2, 2})},
      {"MultivariateBernoulli.evidence",
       cj::log_evidence<cj::MultivariateBernoulli<T>>(cj::IndependentBeta<T>{{t, 1}, {2, t}},
                                                      Eigen::Matrix2i{{1, 0}, {1, 1}})},
      {"Normal.evidence", cj::log_evidence<cj::Normal<T>>(scalar_prior, rows.col(0))},
      {"MultivariateNormal.evidence", cj::log_evidence<cj::MultivariateNormal<T>>(prior, rows)},
  };
}

// Calls `check(name, t, value, derivative)` for each line of the table.
template <class Check>
void for_each_reference(const Check& check) {
  std::ifstream file{CONJUGACY_TESTS_DIR "/pairs/any_scalar.txt"};
  std::string name;
  std::string value;
  int lines = 0;
  for (double t = 0, derivative = 0; file >> name >> t >> value >> derivative; ++lines) {
    INFO(name << " at " << t);
    check(name, t, value, derivative);
  }
  CHECK(lines == 45);
}

}  // namespace support
