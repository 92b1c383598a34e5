// expect: Trials{n}
#include <conjugacy/conjugacy.hpp>

auto mistake(const conjugacy::Beta<>& belief) {
  return conjugacy::predictive<conjugacy::Binomial<>>(belief, 10);
}
