#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  const Values& alpha = contest.parameters.concentration;
  const auto add = [&](auto bits) {
    add_posterior<cj::MultivariateBernoulli<>>(
        contest, cj::IndependentBeta<>{alpha, alpha}, bits,
        [](const auto& post) { return flatten(post.alpha(), post.beta()); });
  };
  if (contest.form.layout == Layout::columns) {
    add(input_table<std::uint8_t>(contest));
  } else {
    add(input_table<std::uint8_t, dynamic, Eigen::RowMajor>(contest));
  }
}
