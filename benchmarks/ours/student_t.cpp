#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    const Parameters& p = contest.parameters;
    add_scalar_batches(contest,
                       cj::StudentT{static_cast<Real>(p.dof), static_cast<Real>(p.location),
                                    static_cast<Real>(p.scale)});
  });
}
