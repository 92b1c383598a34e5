#pragma once

#include "conjugacy/distributions/beta.hpp"
#include "conjugacy/distributions/beta_binomial.hpp"
#include "conjugacy/distributions/binomial.hpp"
#include "conjugacy/inference/accumulators/linear_sums.hpp"
#include "conjugacy/inference/belief.hpp"

namespace conjugacy {

namespace detail {

/// The successes and the failures, and the logarithm of the binomial coefficients.
template <Scalar T>
class BinomialSums : public LinearSums<BinomialSums<T>, T, BinomialCount<T>, "successes",
                                       "failures", "log_coefficients"> {
 public:
  using BinomialSums::LinearSums::LinearSums;
  static constexpr const char* owner = "Binomial";
  static constexpr std::size_t never_negative = 3;

  /// The weight of the successes.
  [[nodiscard]] T successes() const { return this->sums()[1].value(); }
  /// The weight of the failures.
  [[nodiscard]] T failures() const { return this->sums()[2].value(); }

  template <class X>
  static BinomialCount<T> read(const X& x) {
    if constexpr (Paired<X>) {
      return {only_number(x.first), Trials{x.second}};
    } else if constexpr (requires { x.trials; }) {
      return {x.successes, Trials{x.trials}};
    } else {
      static_assert(never<X>, "write {successes, Trials{n}}, or observations(successes, trials)");
      return {0, Trials{0}};
    }
  }

  static Refusal terms(const BinomialCount<T>& x, std::array<Compensated<T>, 4>& out) {
    if (!is_count(x.trials)) {
      return Refusal::of_part(x.trials, "its trials, but they must be a whole number, 0 or more");
    }
    if (!is_count(x.successes) || x.successes > x.trials) {
      return Refusal::of_part(
          x.successes, "its successes, but they must be a whole number from 0 to the trials");
    }
    out[1] = {x.successes};
    out[2] = Compensated<T>::sum(x.trials, -x.successes);
    const bool few = x.successes < out[2].high;
    const T fewer = few ? x.successes : out[2].high;
    out[3] = (x.trials < tabled_factorials
                  ? precise_log_factorial(x.trials) - precise_log_factorial(x.trials - fewer)
                  : precise_log_rising<T>(out[few ? 2 : 1] + Compensated<T>{1}, {fewer})) -
             precise_log_factorial(fewer);
    return {};
  }
};

}  // namespace detail

/// Binomial with a Beta prior: the successes add to alpha, and the failures to beta.
template <Scalar Real>
struct conjugate_traits<Binomial<Real>> {
  using Work = Wide<Real>;
  using prior_type = Beta<Real>;
  using observation_type = BinomialCount<Real>;
  using statistics_type = detail::BinomialSums<Work>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Binomial<Real> is Beta<Real>");
  };

  template <class Data>
    requires detail::VectorLike<std::remove_const_t<Data>>
  struct WrongData {
    static_assert(detail::never<Data>,
                  "pair each count with its Trials{n}, or write observations(successes, trials)");
  };

  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    return {prior.alpha() + data.successes(), prior.beta() + data.failures()};
  }

  template <Number N>
  static BetaBinomial<Real> predictive(const prior_type& prior, Trials<N> trials) {
    return {trials, prior.alpha(), prior.beta()};
  }

  template <class X>
  static Real log_predictive(const prior_type& prior, const X& x) {
    const auto seen = statistics_type::read(x);
    return predictive(prior, Trials{seen.trials}).log_pdf(seen.successes);
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    const auto& [count, successes, failures, coefficients] = data.sums();
    const Work alpha = prior.alpha();
    const Work beta = prior.beta();
    return (coefficients + detail::precise_log_rising<Work>({alpha}, successes) +
            detail::precise_log_rising<Work>({beta}, failures) -
            detail::precise_log_rising(detail::Compensated<Work>::sum(alpha, beta),
                                       successes + failures))
        .value();
  }

  /// The probability of a success.
  static Real fit_mle(const statistics_type& data) {
    const Work trials = detail::require_positive({"fit_mle", "the number of trials"},
                                                 data.successes() + data.failures());
    return detail::narrow<Real>(data.successes() / trials);
  }
};

}  // namespace conjugacy
