#pragma once

#include "conjugacy/distributions/bernoulli.hpp"
#include "conjugacy/inference/blocks/count_ones.hpp"
#include "conjugacy/pairs/detail/beta_update.hpp"

namespace conjugacy {
namespace detail {

/// The weights of the ones and of the zeros.
template <Scalar T>
struct BitSums : Summary<BitSums<T>, T, Sums<T, Whole<"successes">, Whole<"failures">>> {
  using BitSums::Summary::Summary;
  static constexpr const char* owner = "Bernoulli";

  /// From those weights.
  template <Number A, Number B>
  static BitSums from_counts(A successes, B failures) {
    const T ones = require_non_negative({owner, "successes"}, static_cast<T>(successes));
    const T zeros = require_non_negative({owner, "failures"}, static_cast<T>(failures));
    BitSums result;
    auto& sums = result.start_from(ones + zeros).sums;
    sums[0].sum = Compensated<T>::sum(ones, zeros);
    sums[1].sum = {ones};
    sums[2].sum = {zeros};
    return result;
  }

  /// The weight of the ones.
  [[nodiscard]] T successes() const { return this->total(1); }
  /// The weight of the zeros.
  [[nodiscard]] T failures() const { return this->total(2); }

  static Refusal check(T x) {
    return x == 0 || x == 1 ? Refusal{} : Refusal::of_value(x, "0 or 1");
  }
  static std::array<Compensated<T>, 2> terms(T x) { return {{{x}, {1 - x}}}; }
  static void validate(const auto& sums, NoStore<T> /*store*/) {
    require_total({owner, "count"}, sums[0], &sums[1], 2);
  }

  template <Number Element>
  using block_type = Element;
  static BlockRows block_rows(Index /*size*/, bool /*removable*/) {
    return {block_capacity, 1 << 20};
  }
  static bool add_block(NoStore<T> /*store*/, Tally<T>* sums, const auto& block,
                        const auto& weights, bool /*removable*/) {
    return weigh_bits(block.data, weights, sums);
  }
};

}  // namespace detail

/// Bernoulli with a Beta prior: the ones add to alpha, and the zeros to beta.
template <Scalar Real>
struct conjugate_traits<Bernoulli<Real>> : detail::BetaTraits<Real, detail::BitSums<Wide<Real>>> {
  using Work = Wide<Real>;
  using observation_type = int;

  /// P(1) = alpha / (alpha + beta).
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& shapes, Work x) {
    return detail::log_share(shapes[x == 1 ? 0 : 1], shapes[x == 1 ? 1 : 0]);
  }
  static Bernoulli<Real> predictive(const Beta<Real>& prior) {
    return Bernoulli<Real>::from_weights(prior.alpha(), prior.beta());
  }

  static Bernoulli<Real> fit_mle(const detail::BitSums<Work>& data) {
    return Bernoulli<Real>::from_weights(data.successes(), data.failures());
  }
  static Bernoulli<Real> fit_map(const Beta<Real>& posterior) {
    const auto weights =
        detail::mode_weights<Work>(posterior.alpha(), posterior.beta(), posterior.mode());
    return Bernoulli<Real>::from_weights(weights[0], weights[1]);
  }
};

}  // namespace conjugacy
