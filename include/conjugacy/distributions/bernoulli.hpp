#pragma once

#include "conjugacy/distributions/detail/bit.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"

// Bernoulli(p):  P(1) = p,  P(0) = 1 - p

namespace conjugacy {

/// The Bernoulli distribution: one toss of a coin.
template <Scalar Real = double>
class Bernoulli : public detail::Univariate<Bernoulli<Real>, Real> {
 public:
  using value_type = int;
  static constexpr const char* name = "Bernoulli";

  /// `p` is in [0, 1].
  template <Number P>
  explicit Bernoulli(P p) : p_(detail::require_probability({name, "p"}, static_cast<Real>(p))) {}

  /// The probability of a 1.
  [[nodiscard]] Real p() const { return p_; }

  /// The probability of x.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real pdf(X x) const {
    const auto bit = static_cast<Work>(x);
    return bit == 1 ? p_ : bit == 0 ? 1 - p_ : detail::narrow<Real>(exp(log_density(bit)));
  }

  /// The mean.
  [[nodiscard]] Real mean() const { return p_; }
  /// The variance.
  [[nodiscard]] Real variance() const { return p_ * (1 - p_); }
  /// The more probable value; 0 in a tie.
  [[nodiscard]] int mode() const { return 2 * p_ > 1 ? 1 : 0; }
  /// The standardised third moment; undefined where p is 0 or 1.
  [[nodiscard]] Real skewness() const { return (1 - 2 * p_) / sqrt(positive_variance("skewness")); }
  /// The standardised fourth moment, less 3; undefined where p is 0 or 1.
  [[nodiscard]] Real excess_kurtosis() const {
    return 1 / positive_variance("excess_kurtosis") - 6;
  }
  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const { return detail::narrow<Real>(detail::bit_entropy<Work>(p_)); }

  /// One draw.
  template <Engine G>
  [[nodiscard]] int sample(G& rng) const {
    return detail::uniform(rng) < static_cast<double>(p_) ? 1 : 0;
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::make_tuple(field<"p">(p_)); }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const { return detail::BitKernel<Real>::of(p_); }
  /// What the batch draws run.
  [[nodiscard]] detail::BitSampler<Real> sampler() const { return {&p_}; }

 private:
  friend detail::Univariate<Bernoulli, Real>;
  using Work = Wide<Real>;

  [[nodiscard]] Real positive_variance(const char* quantity) const {
    if (variance() == 0) {
      detail::undefined({name, quantity}, "p is ", p_, ", so the variance is 0");
    }
    return variance();
  }

  [[nodiscard]] Work log_density(Work x) const { return detail::bit_log_probability<Work>(p_, x); }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return x < 0 || x >= 1 ? detail::Tail<Work>::empty(x < 0)
                           : detail::Tail<Work>::of_sides(1 - Work{p_}, p_);
  }

  [[nodiscard]] int inverse_cdf(Work probability) const {
    // At the top, 1 - p may have rounded to 1. Elsewhere the comparison is with `cdf` as returned.
    const bool one = probability == 1 ? p_ > 0 : p_ == 1 || probability > 1 - p_;
    return one ? 1 : 0;
  }

  [[nodiscard]] Work central(int k) const {
    using std::pow;
    const Work p = p_;
    const auto order = static_cast<Work>(k - 1);
    return k == 0 ? 1 : p * (1 - p) * (pow(1 - p, order) - pow(-p, order));
  }

  [[nodiscard]] Work raw(int k) const { return k == 0 ? 1 : p_; }

  Real p_;
};

template <Number P>
Bernoulli(P) -> Bernoulli<detail::DeducedReal<P>>;

}  // namespace conjugacy
