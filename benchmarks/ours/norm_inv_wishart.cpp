#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_size<8>(contest, [&]<std::floating_point Real, int D>(Sized<Real, D>) {
    add_owned_draws(contest, make_norm_inv_wishart<Real, D>(contest),
                    [](const auto& draw) { return flatten(draw.mu, draw.sigma); });
  });
}
