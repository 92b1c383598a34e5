#pragma once

#include "conjugacy/distributions/detail/counting.hpp"
#include "conjugacy/distributions/detail/gamma_kernel.hpp"

// NegativeBinomial(r, p):  P(k) = Gamma(r + k) / (k! Gamma(r)) p^r (1 - p)^k,  k = 0, 1, 2, ...

namespace conjugacy {

/// The negative binomial distribution: the failures before some successes, or a Poisson count
/// whose rate is uncertain.
template <Scalar Real = double>
class NegativeBinomial : public detail::Counting<NegativeBinomial<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Count;
  static constexpr const char* name = "NegativeBinomial";

  /// `successes` is above 0 and need not be whole. `p` is in (0, 1].
  template <Number R, Number P>
  NegativeBinomial(R successes, P p)
      : NegativeBinomial(static_cast<Real>(successes), Work{static_cast<Real>(p)},
                         1 - Work{static_cast<Real>(p)}) {}

  /// The same by its mean, which keeps the digits of 1 - p where that is tiny.
  static NegativeBinomial from_mean(Real successes, Wide<Real> mean) {
    const Work total = detail::require_positive({name, "successes"}, successes) +
                       detail::require_non_negative({name, "mean"}, mean);
    return {successes, successes / total, mean / total};
  }

  /// The number of successes.
  [[nodiscard]] Real successes() const { return successes_; }
  /// The probability of each success.
  [[nodiscard]] Real p() const { return detail::narrow<Real>(p_); }
  /// The mean.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(factorial_ratio(0)); }
  /// The most probable count; the lower in a tie.
  [[nodiscard]] Count mode() const { return detail::count_mode(factorial_ratio(-1) - 1); }

  /// One draw, at most about 2^62.
  template <Engine G>
  [[nodiscard]] Count sample(G& rng) const {
    return q_ == 0 ? 0 : detail::draw_poisson(detail::draw_scalar<double>(rates(), rng), rng);
  }

  /// The parameters, by name. q is 1 - p.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"successes">(successes_), field<"p">(p_), field<"q">(q_)};
  }
  /// The inverse of `fields()`.
  static NegativeBinomial from_fields(Real successes, Work p, Work q) { return {successes, p, q}; }
  /// What the batch densities run.
  [[nodiscard]] detail::CountKernel<detail::NegativeBinomialLaw<Work>> kernel() const {
    return {law()};
  }

  /// What the batch draws run.
  [[nodiscard]] auto sampler(Index draws) const {
    const detail::NegativeBinomialLaw<double> drawn{
        static_cast<double>(successes_), static_cast<double>(p_), static_cast<double>(q_)};
    return detail::CountSampler{
        detail::CountTable::of(drawn, mode(), sqrt(drawn.mean.high / drawn.p), draws),
        [gamma = rates()](auto& rng, Count* out, Index count) {
          detail::draw_compound(gamma, rng, out, count,
                                [&](double rate) { return detail::draw_poisson(rate, rng); });
        }};
  }

 private:
  friend detail::Counting<NegativeBinomial, Real>;

  NegativeBinomial(Real successes, Work p, Work q)
      : successes_(detail::require_positive({name, "successes"}, successes)), p_(p), q_(q) {
    detail::require(p > 0 && p <= 1, {name, "p"}, detail::narrow<Real>(p), "in (0, 1]");
    detail::require(q >= 0 && abs(p + q - 1) <= 4 * detail::epsilon<Work>, {name, "q"}, q, "1 - p");
    detail::require_finite({name, "the mean"}, factorial_ratio(0));
  }

  [[nodiscard]] detail::NegativeBinomialLaw<Work> law() const { return {successes_, p_, q_}; }
  [[nodiscard]] detail::OrdFamily<Work> family() const {
    return {factorial_ratio(0) / p_, q_ / p_};
  }
  [[nodiscard]] Work factorial_ratio(Work j) const { return (successes_ + j) * (q_ / p_); }

  [[nodiscard]] detail::GammaSampler<double, detail::Orientation::direct> rates() const {
    return {static_cast<double>(successes_), static_cast<double>(q_ / p_)};
  }

  [[nodiscard]] detail::Tail<Work> tail_inside(Work k) const {
    return detail::beta_tail<Work>(successes_, k + 1, p_, q_,
                                   [&] { return detail::log_quotient(p_, q_); })
        .tail;
  }

  Real successes_;
  Work p_;
  Work q_;
};

template <Number R, Number P>
NegativeBinomial(R, P) -> NegativeBinomial<detail::DeducedReal<R, P>>;

}  // namespace conjugacy
