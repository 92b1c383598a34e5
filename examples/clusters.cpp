// A Dirichlet-process mixture of Old Faithful's eruptions, by collapsed Gibbs sampling (Neal,
// 2000).
#include <algorithm>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <list>
#include <vector>

#include "support.hpp"

namespace cj = conjugacy;

int main() {
  using Cluster = cj::Belief<cj::MultivariateNormal<double, 2>>;
  const Eigen::MatrixX2d data =
      example::read_table("faithful.csv");  // duration and wait, in minutes
  const Cluster empty{{5, {{0.4, 0}, {0, 70}}, 0.05, data.colwise().mean()}};
  constexpr double concentration = 0.5;
  cj::Rng rng{1};

  std::list<Cluster> clusters{empty};
  clusters.front().observe_all(data);
  std::vector homes(static_cast<std::size_t>(data.rows()), clusters.begin());
  std::vector<double> scores;
  for (int sweep = 0; sweep < 200; ++sweep) {
    for (Eigen::Index i = 0; auto& home : homes) {
      const Eigen::Vector2d x = data.row(i++);
      home->forget(x);
      if (home->statistics().count() == 0) {
        clusters.erase(home);
      }
      scores.clear();
      for (const Cluster& cluster : clusters) {
        scores.push_back(std::log(cluster.statistics().count()) + cluster.log_predictive(x));
      }
      scores.push_back(std::log(concentration) + empty.log_predictive(x));
      home = std::next(clusters.begin(), cj::sample_log_weights(scores, rng));
      home = home == clusters.end() ? clusters.insert(home, empty) : home;
      home->observe(x);
    }
  }

  clusters.sort([](const Cluster& a, const Cluster& b) {
    return a.statistics().count() > b.statistics().count();
  });
  std::vector<double> durations;
  for (const Cluster& cluster : clusters) {
    const Eigen::Vector2d centre = cluster.posterior().delta();
    durations.push_back(centre[0]);
    std::cout << std::setprecision(3) << cluster.statistics().count() << " eruptions of about "
              << centre[0] << " minutes, " << centre[1] << " minutes apart\n";
  }
  Eigen::MatrixX3d labelled(data.rows(), 3);
  labelled.leftCols(2) = data;
  std::ranges::transform(homes, labelled.col(2).begin(),
                         [&](auto home) { return std::distance(clusters.begin(), home) + 1; });
  example::plot("clusters", {labelled},
                "set xlabel 'eruption, minutes'\nset ylabel 'wait, minutes'\nplot $t0 with points "
                "pt 7 lc variable notitle");
  const bool two_main = durations.size() >= 2 && (labelled.col(2).array() <= 2).count() > 240 &&
                        std::abs(durations[0] - 4.3) < 0.2 && std::abs(durations[1] - 2) < 0.2;
  return two_main ? EXIT_SUCCESS : EXIT_FAILURE;
}
