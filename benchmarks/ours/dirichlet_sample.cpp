#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_size<8>(contest, [&]<std::floating_point Real, int D>(Sized<Real, D>) {
    add_vector_draws<D>(contest, make_dirichlet<Real, D>(contest));
  });
}
