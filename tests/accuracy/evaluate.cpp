// Reads a table on standard input, and prints each row's worst score, its value and its route.
// SCORED_TYPE is float or double: one program each, so that they compile side by side.

#include <iomanip>
#include <iostream>
#include <limits>

#include "accuracy/judge.hpp"

#ifndef SCORED_TYPE
#define SCORED_TYPE double
#endif

int main() try {
  std::cout << std::setprecision(std::numeric_limits<double>::max_digits10);
  for (const accuracy::Row& row : accuracy::read_table<SCORED_TYPE>(std::cin)) {
    const auto [score, worst] = accuracy::judge<SCORED_TYPE>(row);
    std::cout << score << ' ' << worst.value << ' ' << worst.route << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
