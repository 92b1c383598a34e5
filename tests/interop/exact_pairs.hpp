// Every pair by its textbook formulas, in 160 digits. Observations are points as in pair_forms.hpp.
#pragma once

#include <string>
#include <vector>

namespace exact {

using Point = std::vector<long double>;

// A right value, and the size against which an error in it is measured.
struct Value {
  long double value;
  long double scale;
};
using Values = std::vector<Value>;

// An observation, whose exact weight is the product of some factors.
struct Held {
  Point x;
  std::vector<double> factors;
};

struct Answers {
  Values posterior;  // in the order of `parameters_of`
  Values accessors;  // the count, and then those of the pair's kind
  long double log_evidence;
  long double log_predictive;
  long double condition;       // the largest A_jj (A^-1)_jj, for a pair with a matrix
  long double next_condition;  // the same, before or after the next observation
};

// `prior` is in the order of `parameters_of`, and `next` is the observation to score.
Answers answers(const std::string& pair, const Point& prior, const std::vector<Held>& data,
                const Point& next);

}  // namespace exact
