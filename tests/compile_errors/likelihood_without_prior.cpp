// expect: likelihood
// expect: posterior<Bernoulli<>>
#include <conjugacy/conjugacy.hpp>

auto mistake(const conjugacy::Beta<>& prior) {
  return conjugacy::posterior<conjugacy::Beta<>>(prior, {1, 0});
}
