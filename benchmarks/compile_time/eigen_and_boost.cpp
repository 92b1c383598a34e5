// The program of conjugacy.cpp, on bare Eigen and Boost.Math.
#include <Eigen/Dense>
#include <boost/math/distributions/beta.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>

int main(int argc, char** /*argv*/) {
  const boost::math::beta_distribution<> coin{4.0 + argc, 3.0 - argc};
  std::printf("%.6f %.6f\n", std::log(pdf(coin, 0.5)), cdf(coin, 0.5));

  const Eigen::MatrixXd points{{0.5, 1.0}, {-1.0, 2.0}, {0.0, 0.25}};
  const Eigen::MatrixXd covariance{{2.0, 0.5}, {0.5, 1.0}};
  const Eigen::LLT<Eigen::MatrixXd> factor{covariance};
  const Eigen::MatrixXd centred = points.transpose().colwise() - Eigen::VectorXd::Ones(2);
  const double distances = factor.matrixL().solve(centred).squaredNorm();
  const double log_volume = factor.matrixLLT().diagonal().array().log().sum();
  std::printf("%.6f\n", -(distances / 2) - (3 * (log_volume + std::log(2 * std::numbers::pi))));
}
