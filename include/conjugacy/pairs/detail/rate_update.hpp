#pragma once

#include "conjugacy/distributions/gamma.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/math/precise_log.hpp"

namespace conjugacy::detail {

/// What the pairs of Poisson and Exponential share: a likelihood rate^events exp(-rate exposure),
/// under a Gamma prior. Sums 1 and 2 are the events and the exposure.
template <class L, Scalar Real, class Sums>
struct RateTraits {
  using Work = Wide<Real>;
  using prior_type = Gamma<Real>;
  using statistics_type = Sums;

  static auto totals(const Sums& data) { return protocol::held(data).sums.totals(); }

  /// shape + events, rate + exposure.
  template <Lanes V, std::size_t N>
  static std::array<V, 2> update(const prior_type& prior, const std::array<V, N>& totals) {
    return {totals[1] + Work{prior.shape()}, totals[2] + Work{prior.rate()}};
  }

  static prior_type posterior(const prior_type& prior, const Sums& data) {
    const auto sums = totals(data);
    const auto [shape, rate] = update(prior, sums);
    return sums[1] + sums[2] == 0 ? prior : prior_type{shape, Rate{rate}};
  }

  /// constant + log(Gamma(shape') / Gamma(shape)) + shape log(rate) - shape' log(rate').
  static Work log_evidence(const prior_type& prior, const Sums& data) {
    const Compensated<Work> shape{prior.shape()};
    const Compensated<Work> rate{prior.rate()};
    const auto& sums = protocol::held(data).sums;
    const auto& events = sums[1].sum;
    const auto& exposure = sums[2].sum;
    return (sums.constant() + precise_log_rising(shape, events) -
            shape * precise_log1p_quotient(exposure, rate) - events * precise_log(rate + exposure))
        .value();
  }

  static L fit_mle(const Sums& data) {
    return L(data.events() / require_positive({"fit_mle", "the total exposure"}, data.exposure()));
  }
};

}  // namespace conjugacy::detail
