#pragma once

#include "conjugacy/distributions/detail/polya.hpp"
#include "conjugacy/distributions/negative_binomial.hpp"
#include "conjugacy/distributions/poisson.hpp"
#include "conjugacy/inference/blocks/count_labels.hpp"
#include "conjugacy/pairs/detail/rate_update.hpp"

namespace conjugacy {

/// One observation of a `Poisson`: a count, or `{count, Exposure{t}}`.
template <Scalar Real = double>
struct PoissonCount {
  Wide<Real> count;
  Wide<Real> exposure;

  template <Number K, Number E = double>
  PoissonCount(K k, Exposure<E> t = {1})  // NOLINT(*-explicit-*)
      : count(static_cast<Wide<Real>>(k)), exposure(static_cast<Wide<Real>>(t.value)) {}

  /// What the predictive scores, and what it is given.
  [[nodiscard]] Wide<Real> outcome() const { return count; }
  [[nodiscard]] Exposure<Wide<Real>> known() const { return {exposure}; }
};

namespace detail {

/// The events, the exposure, and the sum of log(exposure^count / count!).
template <Scalar T>
struct PoissonSums
    : TaggedSummary<PoissonSums<T>, PoissonCount, Exposure,
                    Sums<T, Whole<"events">, Amount<"exposure">, Constant<"constant">>> {
  using PoissonSums::TaggedSummary::TaggedSummary;
  static constexpr const char* owner = "Poisson";

  /// The weighted sum of the counts.
  [[nodiscard]] T events() const { return this->total(1); }
  /// The weighted sum of the exposures.
  [[nodiscard]] T exposure() const { return this->total(2); }

  static Refusal check(const PoissonCount<T>& x) {
    if (!is_count(x.count)) {
      return Refusal::of_value(x.count, "a whole number, 0 or more");
    }
    return is_finite(x.exposure) && (x.exposure > 0 || (x.exposure == 0 && x.count == 0))
               ? Refusal{}
               : Refusal::of_part(x.exposure, "its exposure, but that must be finite and above 0");
  }

  static std::array<Compensated<T>, 3> terms(const PoissonCount<T>& x) {
    using Sum = Compensated<T>;
    const Sum power =
        x.exposure == 1 || x.count == 0 ? Sum{} : Sum{x.count} * precise_log<T>({x.exposure});
    return {Sum{x.count}, Sum{x.exposure}, power - precise_log_factorial(x.count)};
  }

  template <Number Element>
  using block_type = Element;
  static BlockRows block_rows(Index /*size*/, bool /*removable*/) {
    return {block_capacity, 1 << 16};
  }
  /// Small counts are tallied, so that each distinct one is worked out once.
  static bool add_block(NoStore<T> /*store*/, Tally<T>* sums, const auto& block,
                        const auto& weights, bool /*removable*/) {
    sums[1] = weights.total;
    return count_labels(block.data, weights, tabled_factorials,
                        [&](Index k, const Tally<T>& weight) {
                          if (k > 0 && weight.value() > 0) {
                            sums[0].add(weight, {{static_cast<T>(k)}});
                            sums[2].add(weight, {-precise_log_factorial(static_cast<T>(k))});
                          }
                        });
  }
};

}  // namespace detail

/// Poisson with a Gamma prior: the counts add to the shape, and the exposures to the rate.
template <Scalar Real>
struct conjugate_traits<Poisson<Real>>
    : detail::RateTraits<Poisson<Real>, Real, detail::PoissonSums<Wide<Real>>> {
  using Work = Wide<Real>;
  using observation_type = Count;

  /// P(k) = Gamma(shape + k) / (k! Gamma(shape)) rate^shape t^k / (rate + t)^(shape + k), found as
  /// likelihood * prior / posterior at the posterior's mean.
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& gamma, const PoissonCount<Work>& x) {
    const auto& [shape, rate] = gamma;
    const V all = rate + x.exposure;
    const V gap = rate / all * x.count - shape / all * x.exposure;
    return detail::polya_peak(shape, x.count) - detail::polya_deviance<V>(shape, x.count, gap,
                                                                          (shape + x.count) / all,
                                                                          rate, x.exposure);
  }
  template <Number E = double>
  static NegativeBinomial<Real> predictive(const Gamma<Real>& prior, Exposure<E> exposure = {1}) {
    const Work t = detail::require_non_negative({"Poisson", "the exposure"},
                                                static_cast<Work>(exposure.value));
    return NegativeBinomial<Real>::from_mean(prior.shape(), prior.shape() * (t / prior.rate()));
  }
};

}  // namespace conjugacy
