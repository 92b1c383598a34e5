#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_size<8>(contest, [&]<std::floating_point Real, int D>(Sized<Real, D>) {
    const cj::Wishart<Real, D> law{static_cast<Real>(contest.parameters.wishart_dof),
                                   covariance<Real, D>(contest)};
    add_owned_draws(contest, law, [](const auto& draw) { return flatten(draw); });
  });
}
