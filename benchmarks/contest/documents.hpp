// The input of `naive_bayes` as a user holds it.
#pragma once

#include <Eigen/SparseCore>
#include <vector>

#include "contest/contest.hpp"

namespace bench {

using Documents = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// One row of word counts for each document.
inline Documents documents(const Contest& contest) {
  std::vector<Eigen::Triplet<double>> words;
  words.reserve(static_cast<std::size_t>(contest.form.count));
  for (Index i = 0; i < contest.form.count; ++i) {
    words.emplace_back(static_cast<int>(i / document_length), contest.input<int>()[i], 1);
  }
  Documents counts((contest.form.count / document_length) + 1, contest.form.dimension);
  counts.setFromTriplets(words.begin(), words.end());
  return counts;
}

}  // namespace bench
