#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    const Parameters& p = contest.parameters;
    add_scalar_batches(contest, cj::Gamma<Real>{static_cast<Real>(p.shape),
                                                cj::Scale{static_cast<Real>(p.scale)}});
  });
}
