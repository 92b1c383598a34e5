#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "work.hpp"

int main() {
  const auto agree = [](double a, double b) { return std::abs(a - b) <= 1e-11 * std::abs(b); };
  for (const auto target : conjugacy::supported_cpu_targets()) {
    conjugacy::set_cpu_target(target);
    conjugacy::Rng plain_rng{1};
    conjugacy::Rng native_rng{1};
    if (!std::ranges::equal(mixed_flags::work(plain_rng),
                            mixed_flags::work_with_native_flags(native_rng), agree)) {
      std::cerr << "The two source files disagree on " << conjugacy::to_string(target) << '\n';
      return EXIT_FAILURE;
    }
  }
  return EXIT_SUCCESS;
}
