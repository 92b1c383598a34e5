// Hand-written Eigen: the densities that are sums of logarithms.
#include <concepts>

#include "contest/contest.hpp"
#include "contest/loops.hpp"
#include "peers/array_densities.hpp"

void bench::enter(Contest& contest) {
  if (contest.is_density()) {
    with_real(contest, [&]<std::floating_point Real>(Real) {
      add_array_densities<Real>(contest, "Eigen: arrays", EigenLog{});
    });
  }
}
