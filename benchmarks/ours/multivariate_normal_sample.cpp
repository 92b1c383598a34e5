#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_size<2, 8, 16, 128>(contest, [&]<std::floating_point Real, int D>(Sized<Real, D>) {
    add_vector_draws<D>(contest, make_multivariate_normal<Real, D>(contest));
  });
}
