// expect: Trials{n}
#include <conjugacy/conjugacy.hpp>
#include <vector>

auto mistake(const conjugacy::Beta<>& prior, const std::vector<int>& clicks) {
  return conjugacy::posterior<conjugacy::Binomial<>>(prior, clicks);
}
