#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_size<2, 8, 16, 128>(contest, [&]<std::floating_point Real, int D>(Sized<Real, D>) {
    with_vectors<Real, D>(contest, [&](const auto& xs) {
      add_log_pdf(contest, make_multivariate_normal<Real, D>(contest), xs);
    });
  });
}
