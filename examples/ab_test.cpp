// A report on a simulated A/B test, whose truth is known.
#include <array>
#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <vector>

namespace cj = conjugacy;

int main() {
  constexpr std::array true_rates{0.040, 0.046};
  const cj::Trials visitors{30'000};
  const cj::Beta prior{1, 19};  // a rate near 5%, held weakly
  cj::Rng rng{7};

  std::vector<cj::Beta<>> beliefs;
  for (const double rate : true_rates) {
    const auto orders = cj::Binomial{visitors, rate}.sample(rng);
    beliefs.push_back(cj::posterior<cj::Binomial<>>(prior, {orders, visitors}));
  }

  std::cout << std::fixed << std::setprecision(4)
            << "page  rate    95% interval      P(better)  loss if chosen\n";
  bool truth_is_inside = true;
  for (const std::size_t page : {0U, 1U}) {
    const cj::Beta<>& own = beliefs[page];
    const cj::Beta<>& other = beliefs[1 - page];
    const auto [lower, upper] = cj::highest_density_interval(own, 0.95);
    std::cout << "AB"[page] << "     " << own.mean() << "  " << lower << " to " << upper << "  "
              << cj::probability_greater(own, other) << "     " << std::setprecision(7)
              << cj::expected_loss(own, other) << std::setprecision(4) << '\n';
    truth_is_inside = truth_is_inside && lower < true_rates[page] && true_rates[page] < upper;
  }

  const double lift =
      cj::expectation(beliefs[0], beliefs[1], [](double a, double b) { return b / a - 1; });
  const bool ship = cj::expected_loss(beliefs[1], beliefs[0]) < 1e-4;
  std::cout << std::setprecision(1) << "Expected lift of B: " << 100 * lift << "%. "
            << (ship ? "Ship B" : "Keep testing") << ".\n";
  return ship && truth_is_inside ? EXIT_SUCCESS : EXIT_FAILURE;
}
