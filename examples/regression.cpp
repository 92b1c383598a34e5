// How far a car takes to stop: polynomials in its speed, chosen by their evidence.
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <vector>

#include "support.hpp"

namespace cj = conjugacy;

namespace {

using Model = cj::LinearRegression<>;

// Powers of the speed, in units of 15 mph, from 0 to `degree`.
Eigen::MatrixXd powers(const Eigen::VectorXd& speeds, int degree) {
  return Eigen::MatrixXd::NullaryExpr(
      speeds.size(), degree + 1,
      [&](Eigen::Index i, Eigen::Index j) { return std::pow(speeds[i] / 15, j); });
}

// Noise of about 15 feet, and weights of about twice that.
cj::MultivariateNormInvGamma<> prior(int degree) {
  return {2, 450, 0.25 * Eigen::MatrixXd::Identity(degree + 1, degree + 1),
          Eigen::VectorXd::Zero(degree + 1)};
}

}  // namespace

int main() {
  const Eigen::MatrixXd cars = example::read_table("cars.csv");
  const auto data = [&](int degree) {
    return cj::observations(powers(cars.col(0), degree), cars.col(1));
  };
  std::vector<double> evidences;
  for (int degree = 0; degree <= 6; ++degree) {
    evidences.push_back(cj::log_evidence<Model>(prior(degree), data(degree)));
  }
  const auto degrees = cj::Categorical<>::from_log_weights(evidences);
  const int best = degrees.mode();
  std::cout << std::setprecision(2) << "The probability of each degree: " << degrees
            << "\nThe best is " << best << ".\n";

  const auto posterior = cj::posterior<Model>(prior(best), data(best));
  const auto band_at = [&](double speed) {
    return cj::credible_interval(
        cj::predictive<Model>(posterior, powers(Eigen::VectorXd::Constant(1, speed), best)), 0.9);
  };
  int inside = 0;
  for (const auto& car : cars.rowwise()) {
    const auto [lower, upper] = band_at(car[0]);
    inside += lower <= car[1] && car[1] <= upper ? 1 : 0;
  }
  std::cout << inside << " of " << cars.rows() << " cars lie in the 90% predictive band.\n";

  Eigen::MatrixX3d band(27, 3);
  for (int speed = 2; auto row : band.rowwise()) {
    const auto [lower, upper] = band_at(speed);
    row << speed++, lower, upper;
  }
  example::plot("regression", {cars, band},
                "set xlabel 'speed, mph'\nset ylabel 'stopping distance, feet'\nset key left\n"
                "plot $t1 with filledcurves lc '#cfe0f0' title '90% predictive band', "
                "$t1 using 1:(($2 + $3) / 2) with lines title 'mean', $t0 with points pt 7 lc "
                "'black' title 'cars'");
  return (best == 1 || best == 2) && inside >= 42 && inside < 50 ? EXIT_SUCCESS : EXIT_FAILURE;
}
