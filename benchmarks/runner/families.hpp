// The distributions' parameters, and data that follow them.
#pragma once

#include <random>
#include <string>

#include "contest/contest.hpp"

namespace bench {

/// What one value of a family is.
enum class Kind { real, label, pair, vector, matrix, vector_and_matrix };

/// Draws one row of input.
using Generator = Values (*)(const Parameters&, std::mt19937_64&);

struct Family {
  std::string name;
  Kind kind;
  Generator generator = nullptr;
};

const Family& find_family(const std::string& name);

/// How many numbers make one value.
Index value_width(Kind kind, Index dimension);

Parameters make_parameters(Kind kind, const Form& form);

/// For the operations that construct: alpha, beta and a draw from that Beta. A normal takes the
/// first two as its mean and standard deviation.
Values draw_new_parameters(const Parameters& parameters, std::mt19937_64& engine);

}  // namespace bench
