#pragma once

#include "conjugacy/distributions/beta_binomial.hpp"
#include "conjugacy/distributions/binomial.hpp"
#include "conjugacy/pairs/detail/beta_update.hpp"

namespace conjugacy {

/// One observation of a `Binomial`: `{30, Trials{1000}}`.
template <Scalar Real = double>
struct BinomialCount {
  Wide<Real> successes;
  Wide<Real> trials;

  template <Number K, Number N>
  BinomialCount(K k, Trials<N> n)
      : successes(static_cast<Wide<Real>>(k)), trials(static_cast<Wide<Real>>(n.value)) {}

  /// What the predictive scores, and what it is given.
  [[nodiscard]] Wide<Real> outcome() const { return successes; }
  [[nodiscard]] Trials<Wide<Real>> known() const { return {trials}; }
};

namespace detail {

/// The successes and the failures, and the logarithm of the binomial coefficients.
template <Scalar T>
struct BinomialSums
    : TaggedSummary<BinomialSums<T>, BinomialCount, Trials,
                    Sums<T, Whole<"successes">, Whole<"failures">, Constant<"log_coefficients">>> {
  using BinomialSums::TaggedSummary::TaggedSummary;
  static constexpr const char* owner = "Binomial";

  /// The weight of the successes.
  [[nodiscard]] T successes() const { return this->total(1); }
  /// The weight of the failures.
  [[nodiscard]] T failures() const { return this->total(2); }

  static Refusal check(const BinomialCount<T>& x) {
    if (!is_count(x.trials)) {
      return Refusal::of_part(x.trials, "its trials, but they must be a whole number, 0 or more");
    }
    return is_count(x.successes) && x.successes <= x.trials
               ? Refusal{}
               : Refusal::of_part(
                     x.successes,
                     "its successes, but they must be a whole number from 0 to the trials");
  }

  /// log C(n, k) = log(n! / (n - k)!) - log k!, for the smaller of the two counts as k.
  static std::array<Compensated<T>, 3> terms(const BinomialCount<T>& x) {
    using Sum = Compensated<T>;
    const Sum failures = Sum::sum(x.trials, -x.successes);
    const T fewer = std::min(x.successes, failures.high);
    const Sum falling =
        x.trials < tabled_factorials
            ? precise_log_factorial(x.trials) - precise_log_factorial(x.trials - fewer)
            : precise_log_rising<T>(Sum::sum(x.trials, -fewer) + Sum{1}, {fewer});
    return {Sum{x.successes}, failures, falling - precise_log_factorial(fewer)};
  }
};

}  // namespace detail

/// Binomial with a Beta prior: the successes add to alpha, and the failures to beta.
template <Scalar Real>
struct conjugate_traits<Binomial<Real>>
    : detail::BetaTraits<Real, detail::BinomialSums<Wide<Real>>> {
  using Work = Wide<Real>;
  using observation_type = BinomialCount<Real>;

  /// P(k) = C(n, k) B(alpha + k, beta + n - k) / B(alpha, beta).
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& shapes, const BinomialCount<Work>& x) {
    return x.trials == 0
               ? V(Work{0})
               : detail::beta_binomial_log_mass(shapes[0], shapes[1], x.trials, {x.successes});
  }
  template <Number N>
  static BetaBinomial<Real> predictive(const Beta<Real>& prior, Trials<N> trials) {
    return {trials, prior.alpha(), prior.beta()};
  }

  /// The probability of a success.
  static Real fit_mle(const detail::BinomialSums<Work>& data) {
    const Work trials = detail::require_positive({"fit_mle", "the number of trials"},
                                                 data.successes() + data.failures());
    return detail::narrow<Real>(data.successes() / trials);
  }
};

}  // namespace conjugacy
