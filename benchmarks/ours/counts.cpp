#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  const Parameters& p = contest.parameters;
  const auto add = [&](const auto& law) {
    add_draws<cj::Count>(contest, law, output_vector<cj::Count>(contest));
  };
  if (contest.family == "poisson") {
    add(cj::Poisson{p.mean_count});
  } else if (contest.family == "binomial") {
    add(cj::Binomial{cj::Trials{p.trials}, p.probability});
  } else {
    add(cj::NegativeBinomial{p.successes, p.probability});
  }
}
