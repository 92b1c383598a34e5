#pragma once

#include "conjugacy/distributions/gamma.hpp"
#include "conjugacy/inference/accumulators/linear_sums.hpp"
#include "conjugacy/math/precise_log.hpp"

namespace conjugacy::detail {

/// What the pairs of Poisson and Exponential share: a likelihood rate^events exp(-rate exposure),
/// under a Gamma prior. The events add to its shape, and the exposure to its rate.
template <class L, Scalar Real, class Sums>
struct RateTraits {
  using Work = Wide<Real>;
  using prior_type = Gamma<Real>;
  using statistics_type = Sums;

  static prior_type posterior(const prior_type& prior, const Sums& data) {
    return data.count() == 0
               ? prior
               : prior_type{prior.shape() + data.events(), Rate{prior.rate() + data.exposure()}};
  }

  static Work log_evidence(const prior_type& prior, const Sums& data) {
    const Compensated<Work> shape{prior.shape()};
    const Compensated<Work> rate{prior.rate()};
    const auto& events = data.sums()[1];
    const auto& exposure = data.sums()[2];
    return (data.constant() + precise_log_rising(shape, events) -
            shape * precise_log1p_quotient(exposure, rate) - events * precise_log(rate + exposure))
        .value();
  }

  static L fit_mle(const Sums& data) {
    return L(data.events() / require_positive({"fit_mle", "the total exposure"}, data.exposure()));
  }
};

}  // namespace conjugacy::detail
