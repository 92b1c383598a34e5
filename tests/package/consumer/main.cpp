#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstdlib>

namespace cj = conjugacy;

int main() {
  const auto posterior = cj::posterior<cj::Bernoulli<>>(cj::Beta{2.0, 2.0}, {1, 1, 1});
  // The cdf of Beta(5, 2) is 6 x^5 - 5 x^6.
  return std::abs(posterior.cdf(0.5) - 7.0 / 64.0) < 1e-14 ? EXIT_SUCCESS : EXIT_FAILURE;
}
