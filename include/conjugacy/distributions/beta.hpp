#pragma once

#include "conjugacy/distributions/detail/beta_kernel.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"
#include "conjugacy/math/moments.hpp"

// Beta(alpha, beta):  p(x) = x^(alpha - 1) (1 - x)^(beta - 1) / B(alpha, beta),  0 <= x <= 1

namespace conjugacy {

/// The beta distribution: a belief about a probability.
template <Scalar Real = double>
class Beta : public detail::Univariate<Beta<Real>, Real> {
 public:
  using value_type = Real;
  static constexpr const char* name = "Beta";

  /// Both shapes are finite and above 0.
  template <Number A, Number B>
  Beta(A alpha, B beta)
      : alpha_(detail::require_positive({name, "alpha"}, static_cast<Real>(alpha))),
        beta_(detail::require_positive({name, "beta"}, static_cast<Real>(beta))) {}

  /// The shape that counts ones.
  [[nodiscard]] Real alpha() const { return alpha_; }
  /// The shape that counts zeros.
  [[nodiscard]] Real beta() const { return beta_; }

  /// The mean.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(a() / n()); }
  /// The variance.
  [[nodiscard]] Real variance() const {
    return detail::narrow<Real>(detail::beta_variance(a(), b()));
  }
  /// The most probable value. A flat or U-shaped density has none.
  [[nodiscard]] Real mode() const { return detail::beta_mode({name, "mode"}, alpha_, beta_); }
  /// E[log X].
  [[nodiscard]] Real mean_log() const {
    return detail::narrow<Real>(-detail::digamma_rise(a(), b()));
  }

  /// The standardised third moment.
  [[nodiscard]] Real skewness() const {
    return detail::narrow<Real>(2 * ((b() - a()) / (n() + 2)) * sqrt(n() + 1) / sqrt(a()) /
                                sqrt(b()));
  }

  /// The standardised fourth moment, less 3.
  [[nodiscard]] Real excess_kurtosis() const {
    const Work imbalance = (a() - b()) / a() * ((a() - b()) / (n() + 3)) / b();
    return detail::narrow<Real>(6 * (imbalance * ((n() + 1) / (n() + 2)) - 1 / (n() + 3)));
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(
        detail::simplex_entropy<Work>(2, [&](Index i) { return i == 0 ? a() : b(); }));
  }

  /// One draw, strictly between 0 and 1.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The logarithm of one draw, which tiny shapes would otherwise lose to underflow.
  template <Engine G>
  [[nodiscard]] Real sample_log(G& rng) const {
    const Real first = detail::log_gamma_variate(rng, alpha_);
    const Real gap = detail::log_gamma_variate(rng, beta_) - first;
    return -std::max(detail::log1p_exp(gap), detail::smallest_normal<Real>);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"alpha">(alpha_), field<"beta">(beta_)};
  }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const { return detail::BetaKernel<Real>(a(), b()).for_lanes(); }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::beta(a(), b()); }
  /// What the batch draws run.
  [[nodiscard]] detail::BetaSampler<Real> sampler() const { return {alpha_, beta_}; }

 private:
  friend detail::Univariate<Beta, Real>;
  using Work = Wide<Real>;

  [[nodiscard]] Work a() const { return alpha_; }
  [[nodiscard]] Work b() const { return beta_; }
  [[nodiscard]] Work n() const { return a() + b(); }

  [[nodiscard]] CONJUGACY_INLINE Work log_density(Work x) const {
    return detail::beta_log_density(a(), b(), x);
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    // NOLINTNEXTLINE(misc-redundant-expression)
    if (x <= 0 || x >= 1) {
      return detail::Tail<Work>::empty(x <= 0);
    }
    return detail::beta_tail(a(), b(), x, 1 - x, [&] { return log(x); }).tail;
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    const auto tail_at = [&](Work odds) {
      return detail::beta_tail_at_odds(a(), b(), odds, [&] { return log(odds); });
    };
    const Work odds = detail::invert_tail(tail_at, true, p, a() / b());
    return odds > 1 ? 1 - 1 / (1 + odds) : odds / (1 + odds);
  }

  [[nodiscard]] Work central(int k) const {
    return detail::pearson_central_moment<Work>(k, (b() - a()) / n(), a() / n() * (b() / n()), n(),
                                                1);
  }

  [[nodiscard]] Work raw(int k) const {
    return detail::moment_product<Work>(k, [&](Work j) { return (a() + j) / (n() + j); });
  }

  Real alpha_;
  Real beta_;
};

template <Number A, Number B>
Beta(A, B) -> Beta<detail::DeducedReal<A, B>>;

}  // namespace conjugacy
