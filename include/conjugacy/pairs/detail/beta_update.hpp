#pragma once

#include "conjugacy/distributions/beta.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/count_evidence.hpp"

namespace conjugacy::detail {

/// What the pairs of Bernoulli and Binomial share: a likelihood p^successes (1 - p)^failures, under
/// a Beta prior. Sums 1 and 2 are the successes and the failures.
template <Scalar Real, class Sums>
struct BetaTraits {
  using Work = Wide<Real>;
  using prior_type = Beta<Real>;
  using statistics_type = Sums;

  static auto totals(const Sums& data) { return protocol::held(data).sums.totals(); }

  /// alpha + successes, beta + failures.
  template <Lanes V, std::size_t N>
  static std::array<V, 2> update(const prior_type& prior, const std::array<V, N>& totals) {
    return {totals[1] + Work{prior.alpha()}, totals[2] + Work{prior.beta()}};
  }

  static prior_type posterior(const prior_type& prior, const Sums& data) {
    return std::make_from_tuple<prior_type>(update(prior, totals(data)));
  }

  static Work log_evidence(const prior_type& prior, const Sums& data) {
    const auto& sums = protocol::held(data).sums;
    return dirichlet_log_evidence<Work>(
        2, [&](Index k) -> Work { return k == 0 ? prior.alpha() : prior.beta(); },
        [&](Index k) { return sums[k == 0 ? 1 : 2].sum; }, sums.constant());
  }
};

/// The weights of a 1 and of a 0 at the mode of a beta distribution.
template <Scalar T>
std::array<T, 2> mode_weights(T alpha, T beta, T mode) {
  return alpha > 1 && beta > 1 ? std::array<T, 2>{alpha - 1, beta - 1}
                               : std::array<T, 2>{mode, 1 - mode};
}

}  // namespace conjugacy::detail
