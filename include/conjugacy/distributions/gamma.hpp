#pragma once

#include "conjugacy/core/tags.hpp"
#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"
#include "conjugacy/math/moments.hpp"

// Gamma(shape, rate):  p(x) = rate^shape x^(shape - 1) exp(-rate x) / Gamma(shape),  x >= 0

namespace conjugacy {

/// The gamma distribution: a belief about a rate or a precision.
template <Scalar Real = double>
class Gamma : public detail::Univariate<Gamma<Real>, Real> {
  static constexpr auto way = detail::Orientation::direct;

 public:
  using value_type = Real;
  static constexpr const char* name = "Gamma";

  /// `Gamma{shape, Rate{r}}`.
  template <Number A, Number R>
  Gamma(A shape, Rate<R> rate)
      : shape_(positive("shape", shape)),
        rate_(positive("rate", rate.value)),
        scale_(positive("1 / rate", 1 / rate_)) {}

  /// `Gamma{shape, Scale{s}}`.
  template <Number A, Number S>
  Gamma(A shape, Scale<S> scale)
      : shape_(positive("shape", shape)),
        rate_(positive("1 / scale", 1 / positive("scale", scale.value))),
        scale_(static_cast<Real>(scale.value)) {}

  /// Does not compile: textbooks read the second number as a rate, and <random> as a scale.
  template <Number A, Number S>
  Gamma(A /*shape*/, S /*rate_or_scale*/) {
    static_assert(!Number<S>, "write Gamma{shape, Rate{r}} or Gamma{shape, Scale{s}}");
  }

  /// The shape.
  [[nodiscard]] Real shape() const { return shape_; }
  /// The rate, 1 / scale.
  [[nodiscard]] Real rate() const { return rate_; }
  /// The scale, 1 / rate.
  [[nodiscard]] Real scale() const { return scale_; }

  /// The mean.
  [[nodiscard]] Real mean() const { return shape_ / rate_; }
  /// The variance.
  [[nodiscard]] Real variance() const { return shape_ / rate_ / rate_; }
  /// The most probable value.
  [[nodiscard]] Real mode() const { return shape_ > 1 ? (shape_ - 1) / rate_ : 0; }
  /// The standardised third moment.
  [[nodiscard]] Real skewness() const { return 2 / sqrt(shape_); }
  /// The standardised fourth moment, less 3.
  [[nodiscard]] Real excess_kurtosis() const { return 6 / shape_; }

  /// E[log X].
  [[nodiscard]] Real mean_log() const {
    return detail::narrow<Real>(detail::log_quotient(a(), r()) - detail::digamma_deficit(a()));
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::gamma_entropy<way>(a(), r()));
  }

  /// One draw, finite and above 0.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The logarithm of one draw, which a tiny shape would otherwise lose to underflow.
  template <Engine G>
  [[nodiscard]] Real sample_log(G& rng) const {
    return detail::log_gamma_variate(rng, shape_) - log(rate_);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"shape">(shape_), field<"rate">(rate_),
                      detail::hidden_field<"scale">(scale_)};
  }
  /// The inverse of `fields()`. One of rate and scale was given, and the other follows from it.
  static Gamma from_fields(Real shape, Real rate, Real scale) {
    const Gamma result = 1 / rate == scale ? Gamma(shape, Rate{rate}) : Gamma(shape, Scale{scale});
    detail::require(result.rate_ == rate, {name, "rate"}, rate, "1 / scale");
    return result;
  }

  /// What the batch densities run.
  [[nodiscard]] detail::GammaKernel<Real, way> kernel() const { return {a(), r()}; }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::gamma(a(), r(), 1); }
  /// What the batch draws run.
  [[nodiscard]] detail::GammaSampler<Real, way> sampler() const { return {shape_, scale_}; }

 private:
  friend detail::Univariate<Gamma, Real>;
  using Work = Wide<Real>;

  template <Number T>
  CONJUGACY_INLINE static Real positive(const char* parameter, T x) {
    return detail::require_positive({name, parameter}, static_cast<Real>(x));
  }

  [[nodiscard]] Work a() const { return shape_; }
  [[nodiscard]] Work r() const { return rate_; }

  [[nodiscard]] Work log_density(Work x) const {
    if (x > 0 && detail::is_finite(x)) [[likely]] {
      return detail::evaluate(detail::GammaKernel<Work, way>(a(), r()), &x);
    }
    if (x == 0) {
      return a() == 1 ? log(r()) : detail::log_power_at_zero(a() - 1);
    }
    return detail::outside_support(x);
  }

  [[nodiscard]] detail::TailPoint<Work> tail_point(Work x) const {
    return detail::gamma_tail(a(), r() * x, [&] { return log(r()) + log(x); });
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return x > 0 ? tail_point(x).tail : detail::Tail<Work>::empty(true);
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    return detail::invert_tail([&](Work x) { return tail_point(x); }, true, p, a() / r());
  }

  [[nodiscard]] Work central(int k) const {
    return detail::pearson_central_moment<Work>(k, 1 / r(), a() / r() / r(), 1, 0);
  }

  [[nodiscard]] Work raw(int k) const {
    return detail::moment_product<Work>(k, [&](Work j) { return (a() + j) / r(); });
  }

  Real shape_{};
  Real rate_{};
  Real scale_{};
};

template <Number A, Number R>
Gamma(A, Rate<R>) -> Gamma<detail::DeducedReal<A, R>>;
template <Number A, Number S>
Gamma(A, Scale<S>) -> Gamma<detail::DeducedReal<A, S>>;

}  // namespace conjugacy
