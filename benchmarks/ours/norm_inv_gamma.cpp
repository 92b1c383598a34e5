#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  with_real(contest, [&]<std::floating_point Real>(Real) {
    using Pair = cj::MeanVariance<Real>;
    const auto law = make_norm_inv_gamma<Real>(contest);
    const auto count = static_cast<std::size_t>(contest.form.count);
    add_draws<Real>(contest, law, std::span{contest.output<Pair>(), count});
    add_density(contest, law, std::span{contest.input<Pair>(), count});
  });
}
