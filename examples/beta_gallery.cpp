// What three heads do to a belief about a coin, and the shapes that such a belief can take.
#include <array>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <vector>

#include "support.hpp"

namespace cj = conjugacy;

int main() {
  using Coin = cj::Bernoulli<>;
  const double mle = cj::fit_mle<Coin>({1, 1, 1}).p();
  const double map = cj::fit_map<Coin>(cj::Beta{2, 2}, {1, 1, 1}).p();
  std::cout << "After three heads, maximum likelihood says " << mle
            << " and a Beta(2, 2) prior says " << map << ".\n";

  // In each panel the mean stays the same, and the belief grows weaker.
  const std::array<std::vector<cj::Beta<>>, 3> panels{{
      {{10, 10}, {4, 4}, {2, 2}, {1, 1}, {0.5, 0.5}, {0.1, 0.1}},
      {{4, 12}, {2, 6}, {1, 3}, {0.5, 1.5}, {0.25, 0.75}},
      {{12, 4}, {6, 2}, {3, 1}, {1.5, 0.5}, {0.75, 0.25}},
  }};
  const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(499, 0.002, 0.998);
  std::vector<Eigen::MatrixXd> curves;
  std::ostringstream commands;
  commands << "set multiplot layout 1,3\nset yrange [0:5]\nset xtics 0.25\nset key top center "
              "samplen 2\n";
  bool each_has_its_mean = true;
  for (const auto& panel : panels) {
    commands << "set title 'Beta densities of mean " << panel.front().mean() << "'\nplot ";
    for (const cj::Beta<>& belief : panel) {
      commands << "$t" << curves.size() << " with lines title '(" << belief.alpha() << ", "
               << belief.beta() << ")', ";
      curves.emplace_back(x.size(), 2) << x, cj::log_pdf_each(belief, x).array().exp();
      const double mean = cj::expectation(belief, [](double p) { return p; });
      each_has_its_mean = each_has_its_mean && std::abs(mean - panel.front().mean()) < 1e-9;
    }
    commands << '\n';
  }
  example::plot("beta_gallery", curves, commands.str());
  return mle == 1 && std::abs(map - 0.8) < 1e-15 && each_has_its_mean ? EXIT_SUCCESS : EXIT_FAILURE;
}
