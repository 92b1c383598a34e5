// A small program: a coin's posterior, and the likelihood of a few points under a normal.
#include <conjugacy/conjugacy.hpp>
#include <cstdio>

namespace cj = conjugacy;

int main(int argc, char** /*argv*/) {
  const auto coin = cj::posterior<cj::Bernoulli<>>(cj::Beta{2.0, 2.0}, {argc, 1, 1});
  std::printf("%.6f %.6f\n", coin.log_pdf(0.5), coin.cdf(0.5));

  const Eigen::MatrixXd points{{0.5, 1.0}, {-1.0, 2.0}, {0.0, 0.25}};
  const Eigen::MatrixXd covariance{{2.0, 0.5}, {0.5, 1.0}};
  const cj::MultivariateNormal<> normal{Eigen::VectorXd::Ones(2), covariance};
  std::printf("%.6f\n", cj::log_likelihood(normal, points));
}
