#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    const Parameters& p = contest.parameters;
    add_density(contest, cj::InvGamma{static_cast<Real>(p.shape), static_cast<Real>(p.scale)},
                input_vector<Real>(contest));
  });
}
