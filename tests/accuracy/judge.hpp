#pragma once

// Takes a row down every route and reports the worst.

#include <exception>
#include <limits>
#include <string>

#include "accuracy/calculus.hpp"
#include "accuracy/distributions.hpp"
#include "accuracy/evidence.hpp"
#include "accuracy/table.hpp"

namespace accuracy {

struct Verdict {
  long double score;
  Outcome worst;
};

template <class Real>
Outcomes evaluate(const Row& row) {
  const Evaluators<Real>& evaluators = row.function == "log_evidence" ? evidence_evaluators<Real>()
                                       : is_calculus(row.function)
                                           ? calculus_evaluators<Real>()
                                           : distribution_evaluators<Real>();
  Inputs<Real> inputs{row};
  try {
    return evaluators.at(row.subject)(inputs);
  } catch (const std::exception& error) {
    return {{std::string{"threw: "} + error.what(), std::numeric_limits<long double>::quiet_NaN()}};
  }
}

template <class Real>
Verdict judge(const Row& row) {
  const Outcomes outcomes = evaluate<Real>(row);
  // Among equals the last wins, which is the scalar route.
  Verdict verdict{0, outcomes.at(0)};
  for (const Outcome& outcome : outcomes) {
    const long double scored = score<Real>(row, outcome.value);
    if (scored >= verdict.score) verdict = {scored, outcome};
  }
  return verdict;
}

}  // namespace accuracy
