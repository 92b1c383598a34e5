#include "ours/entries.hpp"

// The last column is the response, and the others are the features.
void bench::enter(Contest& contest) {
  const Index size = contest.input_width - 1;
  const cj::MultivariateNormInvGamma<> prior{1, 1, Eigen::MatrixXd::Identity(size, size),
                                             Eigen::VectorXd::Zero(size)};
  contest.add_summary(
      method,
      [=, rows = input_table<double>(contest)] {
        return cj::posterior<cj::LinearRegression<>>(
            prior, cj::observations(rows.leftCols(size), rows.col(size)));
      },
      [](const auto& post) { return flatten(post.delta()); });
}
