#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    if (contest.operation == "new_sample") {
      add_row_loop<Real>(contest, method, [rng = make_rng()](const Real* row) mutable {
        return cj::Normal<Real>{row[0], cj::StdDev{row[1]}}.sample(rng);
      });
    }
    const Parameters& p = contest.parameters;
    add_scalar_batches(contest, cj::Normal<Real>{static_cast<Real>(p.location),
                                                 cj::StdDev{static_cast<Real>(p.scale)}});
    add_posterior<cj::Normal<Real>>(contest, make_norm_inv_gamma<Real>(contest),
                                    input_vector<Real>(contest), [](const auto& post) {
                                      return Values{post.alpha(), post.beta(), post.gamma(),
                                                    post.delta()};
                                    });
  });
}
