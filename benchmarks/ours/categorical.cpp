#include "ours/entries.hpp"
#include "ours/laws.hpp"

void bench::enter(Contest& contest) {
  add_draws<int>(contest, cj::Categorical<>{contest.parameters.probabilities},
                 output_vector<int>(contest));
  add_posterior<cj::Categorical<>>(contest, make_dirichlet<double, dynamic>(contest),
                                   input_vector<int>(contest),
                                   [](const auto& post) { return flatten(post.alpha()); });
}
