#pragma once

#include "conjugacy/distributions/detail/bit.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"

// Bernoulli(p):  P(1) = p,  P(0) = 1 - p

namespace conjugacy {

/// The Bernoulli distribution: one toss of a coin.
template <Scalar Real = double>
class Bernoulli : public detail::Univariate<Bernoulli<Real>, Real> {
  using Work = Wide<Real>;
  using Chances = detail::BitChances<Work>;

 public:
  using value_type = int;
  static constexpr const char* name = "Bernoulli";

  /// `p` is in [0, 1].
  template <Number P>
  explicit Bernoulli(P p)
      : Bernoulli(Chances::of(detail::require_probability({name, "p"}, static_cast<Real>(p)))) {}

  /// Probabilities in proportion to two weights, which keeps the digits of a rare 0.
  static Bernoulli from_weights(Wide<Real> ones, Wide<Real> zeros) {
    return Bernoulli(Chances::from_weights(name, ones, zeros));
  }

  /// The probability of a 1.
  [[nodiscard]] Real p() const { return p_; }

  /// The probability of x.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real pdf(X x) const {
    const auto bit = static_cast<Work>(x);
    return bit == 1 ? p_ : detail::narrow<Real>(bit == 0 ? q_ : exp(log_density(bit)));
  }

  /// The mean.
  [[nodiscard]] Real mean() const { return p_; }
  /// The variance.
  [[nodiscard]] Real variance() const { return detail::narrow<Real>(p_ * q_); }
  /// The more probable value; 0 in a tie.
  [[nodiscard]] int mode() const { return 2 * p_ > 1 ? 1 : 0; }
  /// The standardised third moment; undefined where p is 0 or 1.
  [[nodiscard]] Real skewness() const { return (1 - 2 * p_) / sqrt(positive_variance("skewness")); }
  /// The standardised fourth moment, less 3; undefined where p is 0 or 1.
  [[nodiscard]] Real excess_kurtosis() const {
    return 1 / positive_variance("excess_kurtosis") - 6;
  }
  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const { return detail::narrow<Real>(chances().entropy()); }

  /// One draw.
  template <Engine G>
  [[nodiscard]] int sample(G& rng) const {
    return detail::uniform(rng) < static_cast<double>(p_) ? 1 : 0;
  }

  /// The parameters, by name. q is 1 - p.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"p">(p_), detail::hidden_field<"q">(q_)};
  }
  /// The inverse of `fields()`.
  static Bernoulli from_fields(Real p, Work q) { return Bernoulli(Chances::saved(name, p, q)); }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const { return detail::BitKernel<Real>::of(chances()); }
  /// What the batch draws run.
  [[nodiscard]] detail::BitSampler<Real> sampler() const { return {&p_}; }

 private:
  friend detail::Univariate<Bernoulli, Real>;

  explicit Bernoulli(const Chances& chances)
      : p_(detail::narrow<Real>(chances.one)), q_(chances.zero) {}

  [[nodiscard]] Chances chances() const { return {p_, q_}; }

  [[nodiscard]] Real positive_variance(const char* quantity) const {
    if (variance() == 0) {
      detail::undefined({name, quantity}, "p is ", p_, ", so the variance is 0");
    }
    return variance();
  }

  [[nodiscard]] Work log_density(Work x) const { return chances().log_probability(x); }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return x < 0 || x >= 1 ? detail::Tail<Work>::empty(x < 0)
                           : detail::Tail<Work>::of_sides(q_, p_);
  }

  [[nodiscard]] int inverse_cdf(Work probability) const {
    // At the top, 1 - p may have rounded to 1. Elsewhere the comparison is with `cdf` as returned.
    const bool one = probability == 1 ? p_ > 0 : q_ == 0 || probability > detail::narrow<Real>(q_);
    return one ? 1 : 0;
  }

  [[nodiscard]] Work central(int k) const {
    using std::pow;
    const Work p = p_;
    const auto order = static_cast<Work>(k - 1);
    return k == 0 ? 1 : p * q_ * (pow(q_, order) - pow(-p, order));
  }

  [[nodiscard]] Work raw(int k) const { return k == 0 ? 1 : p_; }

  Real p_;
  Work q_;
};

template <Number P>
Bernoulli(P) -> Bernoulli<detail::DeducedReal<P>>;

}  // namespace conjugacy
