#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    const Parameters& p = contest.parameters;
    if (contest.operation == "new_sample") {
      add_row_loop<Real>(contest, method, [rng = make_rng()](const Real* row) mutable {
        return cj::Beta<Real>{row[0], row[1]}.sample(rng);
      });
    } else if (contest.operation == "new_log_pdf") {
      add_row_loop<Real>(contest, method, [](const Real* row) {
        return cj::Beta<Real>{row[0], row[1]}.log_pdf(row[2]);
      });
    } else {
      add_scalar_batches(contest,
                         cj::Beta{static_cast<Real>(p.shape), static_cast<Real>(p.second_shape)});
    }
  });
}
