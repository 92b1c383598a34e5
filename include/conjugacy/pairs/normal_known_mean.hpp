#pragma once

#include "conjugacy/distributions/inv_gamma.hpp"
#include "conjugacy/distributions/student_t.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy {

/// The likelihood of a normal whose mean is known. An observation is the value less that mean.
template <Scalar Real = double>
struct NormalKnownMean {
  static constexpr const char* name = "NormalKnownMean";
};

namespace detail {

/// The sum of squares. The weight of the values that are not 0 tells when it is exactly 0.
template <Scalar T>
struct SquareSums
    : Summary<SquareSums<T>, Listed<T>,
              Sums<T, Amount<"scatter">, protocol::Sum<"nonzero", protocol::Terms::whole, false>>> {
  using SquareSums::Summary::Summary;
  using braced_type = OneOrMany<Listed<T>>;
  static constexpr const char* owner = "NormalKnownMean";

  /// The weighted sum of squares.
  [[nodiscard]] T scatter() const {
    return protocol::held(*this).sums[2].is_surely_zero() ? 0 : this->total(1);
  }

  static Refusal check(T x) { return is_finite(x) ? Refusal{} : Refusal::of_value(x, "finite"); }
  static std::array<Compensated<T>, 2> terms(T x) {
    return {Compensated<T>::product(x, x), {T(x == 0 ? 0 : 1)}};
  }

  template <Number Element>
  using block_type = T;
  static bool add_block(NoStore<T> /*store*/, Tally<T>* sums, const auto& block,
                        const auto& weights, bool removable) {
    const auto square = []<Lanes V>(const V& x) CONJUGACY_INLINE_LAMBDA { return std::pair{x, x}; };
    const auto nonzero = []<Lanes V>(const V& x) CONJUGACY_INLINE_LAMBDA {
      return std::pair<V, V>{T{1}, select(x == V(T{0}), x, T{1})};
    };
    sums[0] = weights.sum_over(block.data, square);
    sums[1] = removable ? weights.sum_over(block.data, nonzero) : weights.total;
    return is_finite(sums[0].value());
  }
};

}  // namespace detail

/// NormalKnownMean with an InvGamma prior on the variance.
template <Scalar Real>
struct conjugate_traits<NormalKnownMean<Real>> {
  using Work = Wide<Real>;
  using prior_type = InvGamma<Real>;
  using observation_type = Real;
  using statistics_type = detail::SquareSums<Work>;

  static auto totals(const statistics_type& data) { return protocol::held(data).sums.totals(); }

  /// shape + n / 2, scale + (the sum of squares) / 2.
  template <detail::Lanes V>
  static std::array<V, 2> update(const prior_type& prior, const std::array<V, 3>& totals) {
    return {totals[0] * Work{0.5} + Work{prior.shape()},
            totals[1] * Work{0.5} + Work{prior.scale()}};
  }
  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    return std::make_from_tuple<prior_type>(update(prior, totals(data)));
  }

  /// Student's t, with 2 shape degrees of freedom and a squared scale of scale / shape.
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& posterior, Work x) {
    return detail::student_log_density<V>(posterior[0] * Work{2}, posterior[1] * Work{2}, x);
  }
  static StudentT<Real> predictive(const prior_type& prior) {
    return {2 * prior.shape(), 0, sqrt(Work{prior.scale()}) / sqrt(Work{prior.shape()})};
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    const auto sums = totals(data);
    return detail::variance_log_evidence<Work>(prior.shape(), prior.scale(), sums[0] / 2,
                                               sums[1] / 2, prior.shape());
  }

  /// The variance.
  static Real fit_mle(const statistics_type& data) {
    return detail::require_positive({"fit_mle", "the variance"},
                                    detail::narrow<Real>(data.scatter() / data.count()));
  }
};

}  // namespace conjugacy
