// The program of conjugacy.cpp, on Stan Math.
#include <cstdio>
#include <stan/math/prim.hpp>
#include <vector>

int main(int argc, char** /*argv*/) {
  const double alpha = 4.0 + argc;
  const double beta = 3.0 - argc;
  std::printf("%.6f %.6f\n", stan::math::beta_lpdf(0.5, alpha, beta),
              stan::math::beta_cdf(0.5, alpha, beta));

  const std::vector<Eigen::VectorXd> points{Eigen::Vector2d{0.5, 1.0}, Eigen::Vector2d{-1.0, 2.0},
                                            Eigen::Vector2d{0.0, 0.25}};
  const Eigen::MatrixXd covariance{{2.0, 0.5}, {0.5, 1.0}};
  const Eigen::VectorXd mean = Eigen::VectorXd::Ones(2);
  std::printf("%.6f\n", stan::math::multi_normal_lpdf(points, mean, covariance));
}
