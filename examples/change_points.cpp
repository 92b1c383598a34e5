// Online change-point detection (Adams and MacKay, 2007), written once for any conjugate pair.
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <vector>

#include "support.hpp"

namespace cj = conjugacy;

namespace {

// The probability that the current run began at each observation, after all of them.
template <cj::Likelihood L>
Eigen::VectorXd start_of_last_run(const cj::conjugate_prior_t<L>& prior,
                                  const Eigen::VectorXd& data) {
  constexpr double hazard = 1e-3;  // of a change at any one step
  std::vector<cj::Belief<L>> runs;
  std::vector<double> log_weights;
  for (const double x : data) {
    log_weights.push_back(
        runs.empty() ? 0 : cj::log_sum_exp(log_weights) + std::log(hazard / (1 - hazard)));
    runs.emplace_back(prior);
    for (auto weight = log_weights.begin(); auto& run : runs) {
      *weight++ += run.log_predictive(x);
      run.observe(x);
    }
  }
  return cj::Categorical<>::from_log_weights(log_weights).probabilities();
}

// Adds that probability as a third column, and returns the likeliest year.
template <cj::Likelihood L>
double detect(const cj::conjugate_prior_t<L>& prior, Eigen::MatrixXd& table) {
  table.conservativeResize(Eigen::NoChange, 3);
  table.col(2) = start_of_last_run<L>(prior, table.col(1));
  Eigen::Index row = 0;
  table.col(2).maxCoeff(&row);
  return table(row, 0);
}

}  // namespace

int main() {
  Eigen::MatrixXd nile = example::read_table("nile.csv");
  const double nile_change = detect<cj::Normal<>>({2, 2e4, 0.1, 1000}, nile);

  // Explosions in each year up to 1940. Their rate falls once more after that.
  Eigen::MatrixXd coal = Eigen::MatrixXd::Zero(90, 2);
  coal.col(0).setLinSpaced(1851, 1940);
  const Eigen::VectorXd dates = example::read_table("coal.csv");
  for (const double date : dates) {
    if (date < 1941) {
      coal(static_cast<int>(date) - 1851, 1) += 1;
    }
  }
  const double coal_change = detect<cj::Poisson<>>({1, cj::Rate{0.5}}, coal);

  std::cout << "The Nile's new flow begins in " << nile_change
            << ".\nThe new rate of coal-mining disasters begins in " << coal_change << ".\n";
  example::plot("change_points", {nile, coal}, R"(
set multiplot layout 2,1
set border 11
set y2range [0:1]
set y2tics 0.5
set y2label 'P(change)'
set style fill solid 0.6 noborder
unset key
set title 'The Nile at Aswan: Normal with NormInvGamma'
set ylabel 'flow, 1e8 cubic metres'
set ytics 300
plot [1870:1971] $t0 using 1:3 axes x1y2 with boxes lc '#d95f02', $t0 using 1:2 with linespoints pt 7 ps 0.5 lc '#1f5f99'
set title 'Coal-mining disasters: Poisson with Gamma'
set ylabel 'explosions a year'
set ytics 2
plot [1850:1941] $t1 using 1:3 axes x1y2 with boxes lc '#d95f02', $t1 using 1:2 with linespoints pt 7 ps 0.5 lc '#1f5f99')");
  return std::abs(nile_change - 1898) <= 2 && std::abs(coal_change - 1890) <= 3 ? EXIT_SUCCESS
                                                                                : EXIT_FAILURE;
}
