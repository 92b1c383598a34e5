#pragma once

#include "conjugacy/distributions/normal.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/mean_scatter.hpp"

namespace conjugacy {

/// The likelihood of a normal whose variance comes with each observation.
template <Scalar Real = double>
struct NormalKnownVariance {
  static constexpr const char* name = "NormalKnownVariance";
};

/// One observation of a `NormalKnownVariance`: `{value, Variance{v}}`.
template <Scalar Real = double>
struct NoisyValue {
  Wide<Real> value;
  Wide<Real> variance;

  template <Number X, Number V>
  NoisyValue(X x, Variance<V> v)
      : value(static_cast<Wide<Real>>(x)), variance(static_cast<Wide<Real>>(v.value)) {}

  /// What the predictive scores, and what it is given.
  [[nodiscard]] Wide<Real> outcome() const { return value; }
  [[nodiscard]] Variance<Wide<Real>> known() const { return {variance}; }
};

namespace detail {

/// The mean and scatter of the values, each weighted by its precision, and the sum of log(2 pi v).
template <Scalar T>
struct PrecisionSums
    : WithMoments<
          TaggedSummary<PrecisionSums<T>, NoisyValue, Variance, Sums<T, Constant<"log_variances">>,
                        protocol::CentredProducts<T, 1>>,
          Shape::scalar> {
  using PrecisionSums::WithMoments::WithMoments;
  static constexpr const char* owner = "NormalKnownVariance";

  /// The weighted sum of 1 / variance.
  [[nodiscard]] T precision() const { return this->weight(); }

  static Refusal check(const NoisyValue<T>& x) {
    if (!(x.variance > 0 && is_finite(x.variance))) {
      return Refusal::of_part(x.variance, "its variance, but that must be finite and above 0");
    }
    return is_finite(x.value) ? Refusal{} : Refusal::of_value(x.value, "finite");
  }
  static std::array<Compensated<T>, 1> terms(const NoisyValue<T>& x) {
    return {{{log_product(two_pi<T>, x.variance)}}};
  }
  static protocol::Point<T> entry(const NoisyValue<T>& x) { return {&x.value, 1 / x.variance}; }
};

}  // namespace detail

/// NormalKnownVariance with a Normal prior on the mean.
template <Scalar Real>
struct conjugate_traits<NormalKnownVariance<Real>> {
  using Work = Wide<Real>;
  using prior_type = Normal<Real>;
  using observation_type = NoisyValue<Real>;
  using statistics_type = detail::PrecisionSums<Work>;

  static auto totals(const statistics_type& data) {
    return detail::MeanScatter<Work>::of(protocol::held(data).store);
  }

  /// The mean and the variance. Precisions add, and means are weighted by them.
  template <detail::Lanes V>
  static std::array<V, 2> update(const prior_type& prior, const detail::MeanScatter<V>& data) {
    const auto means = data.with(precision_of(prior), prior.mean());
    return {means.mean().value(), V(Work{1}) / (means.gamma + means.n)};
  }
  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    const auto own = totals(data);
    const auto [mean, variance] = update(prior, own);
    return own.weight == 0 ? prior : prior_type{mean, Variance{variance}};
  }

  /// A normal about the mean, with the two variances added.
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& posterior, const NoisyValue<Work>& x) {
    const V gap = V(x.value) - posterior[0];
    const V variance = posterior[1] + x.variance;
    return (detail::log_ratio(V(variance * detail::two_pi<Work>), Work{1}) + gap / variance * gap) *
           Work{-0.5};
  }
  template <Number V>
  static Normal<Real> predictive(const prior_type& prior, Variance<V> noise) {
    const Work variance = detail::require_non_negative({"NormalKnownVariance", "the variance"},
                                                       static_cast<Work>(noise.value));
    return {prior.mean(), Variance{prior.variance() + variance}};
  }

  /// -(the sum of log(2 pi v) + the least sum of squares + log(precision' / precision)) / 2.
  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    const auto own = totals(data);
    const auto means = own.with(precision_of(prior), prior.mean());
    const Work log_variances = protocol::held(data).sums[1].value();
    return 0 - (own.weight == 0 ? log_variances
                                : log_variances + own.squares(means) +
                                      detail::log1p_quotient(means.n, means.gamma)) /
                   2;
  }

  static detail::Errors<Work> errors(const prior_type& prior, const statistics_type& data) {
    const auto& held = protocol::held(data);
    return detail::scalar_normal_errors(held, precision_of(prior), Work{prior.mean()}, Work{1},
                                        1 + held.count());
  }

  /// The mean.
  static Real fit_mle(const statistics_type& data) { return detail::narrow<Real>(data.mean()); }

 private:
  static Work precision_of(const prior_type& prior) {
    return 1 / Work{prior.stddev()} / prior.stddev();
  }
};

}  // namespace conjugacy
