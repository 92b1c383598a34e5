#include "ours/entries.hpp"

void bench::enter(Contest& contest) {
  const Parameters& p = contest.parameters;
  add_draws<int>(contest, cj::Bernoulli{p.probability}, output_vector<int>(contest));
  const auto add = [&](auto bits) {
    add_posterior<cj::Bernoulli<>>(
        contest, cj::Beta{p.shape, p.second_shape}, bits,
        [](const auto& post) { return Values{post.alpha(), post.beta()}; });
  };
  if (contest.form.element == Element::uint8) {
    add(input_vector<std::uint8_t>(contest));
  } else {
    add(input_vector<int>(contest));
  }
}
