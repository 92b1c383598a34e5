// Thompson sampling on arms that drift, against epsilon-greedy, with a restart halfway.
#include <algorithm>
#include <cmath>
#include <conjugacy/interop/json.hpp>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <utility>
#include <vector>

#include "support.hpp"

namespace cj = conjugacy;

namespace {

constexpr int arm_count = 5;
constexpr int rounds = 40'000;

using Arms = std::vector<cj::Belief<cj::Bernoulli<>>>;
using State = std::pair<Arms, cj::Rng>;

double true_rate(int arm, int round) {
  return 0.4 + 0.3 * std::sin(2 * std::numbers::pi * (round / 30'000.0 + 1.0 * arm / arm_count));
}

int choose(const Arms& arms, cj::Rng& rng, bool thompson) {
  Eigen::VectorXd scores(arm_count);
  const bool explores = !thompson && cj::Bernoulli{0.1}.sample(rng) == 1;
  std::ranges::transform(arms, scores.begin(), [&](const auto& arm) {
    return thompson   ? arm.sample(rng)
           : explores ? cj::Beta{1, 1}.sample(rng)
                      : arm.posterior().mean();
  });
  int best = 0;
  scores.maxCoeff(&best);
  return best;
}

// The regret so far, at each round.
Eigen::VectorXd play(bool thompson, bool restart) {
  State state{Arms(arm_count, Arms::value_type{cj::Beta{1, 1}}), cj::Rng{1}};
  auto& [arms, rng] = state;
  Eigen::VectorXd regret(rounds);
  double total = 0;
  for (int round = 0; round < rounds; ++round) {
    if (restart && round == rounds / 2) {
      cj::save("bandit.json", state);
      state = cj::load<State>("bandit.json");
    }
    const int chosen = choose(arms, rng, thompson);
    arms.begin()[chosen].observe(cj::Bernoulli{true_rate(chosen, round)}.sample(rng));
    double best_rate = 0;
    for (int arm = 0; arm < arm_count; ++arm) {
      arms.begin()[arm].decay(0.999);  // a memory of about 1000 rounds
      best_rate = std::max(best_rate, true_rate(arm, round));
    }
    regret[round] = total += best_rate - true_rate(chosen, round);
  }
  return regret;
}

}  // namespace

int main() {
  const Eigen::VectorXd thompson = play(true, false);
  const Eigen::VectorXd greedy = play(false, false);
  const bool restart_changes_nothing = play(true, true) == thompson;
  std::cout << "Regret after " << rounds << " rounds: Thompson " << thompson[rounds - 1]
            << ", epsilon-greedy " << greedy[rounds - 1] << ".\nA save and restart halfway changes "
            << (restart_changes_nothing ? "nothing" : "the run") << ".\n";
  example::plot(
      "bandit", {thompson, greedy},
      "set xlabel 'round'\nset ylabel 'regret'\nset key left\n"
      "plot $t0 with lines title 'Thompson sampling', $t1 with lines title 'epsilon-greedy'");
  return restart_changes_nothing && thompson[rounds - 1] < greedy[rounds - 1] ? EXIT_SUCCESS
                                                                              : EXIT_FAILURE;
}
