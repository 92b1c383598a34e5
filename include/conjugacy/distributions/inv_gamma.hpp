#pragma once

#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"
#include "conjugacy/math/moments.hpp"

// InvGamma(shape, scale):  p(x) = scale^shape x^(-shape - 1) exp(-scale / x) / Gamma(shape),  x > 0

namespace conjugacy {

/// The inverse gamma distribution: a belief about a variance.
template <Scalar Real = double>
class InvGamma : public detail::Univariate<InvGamma<Real>, Real> {
  static constexpr auto way = detail::Orientation::inverse;

 public:
  using value_type = Real;
  static constexpr const char* name = "InvGamma";

  /// Both parameters are finite and above 0.
  template <Number A, Number S>
  InvGamma(A shape, S scale)
      : shape_(detail::require_positive({name, "shape"}, static_cast<Real>(shape))),
        scale_(detail::require_positive({name, "scale"}, static_cast<Real>(scale))) {}

  /// The shape.
  [[nodiscard]] Real shape() const { return shape_; }
  /// The scale.
  [[nodiscard]] Real scale() const { return scale_; }

  /// The mean; infinite up to shape 1.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(raw(1)); }
  /// The variance; infinite up to shape 2.
  [[nodiscard]] Real variance() const { return detail::narrow<Real>(central(2)); }
  /// The most probable value.
  [[nodiscard]] Real mode() const { return scale_ / (shape_ + 1); }

  /// The standardised third moment; infinite up to shape 3, and undefined up to 2.
  [[nodiscard]] Real skewness() const {
    detail::require_finite_variance({name, "skewness"}, shape_);
    return shape_ > 3 ? 4 * sqrt(shape_ - 2) / (shape_ - 3) : detail::infinity<Real>;
  }

  /// The standardised fourth moment, less 3; infinite up to shape 4, and undefined up to 2.
  [[nodiscard]] Real excess_kurtosis() const {
    detail::require_finite_variance({name, "excess_kurtosis"}, shape_);
    return shape_ > 4 ? (30 + 24 / (shape_ - 3)) / (shape_ - 4) : detail::infinity<Real>;
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::gamma_entropy<way>(a(), s()));
  }

  /// One draw, finite and above 0.
  template <Engine G>
  [[nodiscard]] Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"shape">(shape_), field<"scale">(scale_)};
  }

  /// What the batch densities run.
  [[nodiscard]] detail::GammaKernel<Real, way> kernel() const { return {a(), s()}; }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::gamma(a(), s(), -1); }
  /// What the batch draws run.
  [[nodiscard]] detail::GammaSampler<Real, way> sampler() const { return {shape_, scale_}; }

 private:
  friend detail::Univariate<InvGamma, Real>;
  using Work = Wide<Real>;

  [[nodiscard]] Work a() const { return shape_; }
  [[nodiscard]] Work s() const { return scale_; }

  [[nodiscard]] Work log_density(Work x) const {
    return x > 0 && detail::is_finite(x)
               ? detail::evaluate(detail::GammaKernel<Work, way>(a(), s()), &x)
               : detail::outside_support(x);
  }

  [[nodiscard]] detail::TailPoint<Work> tail_point(Work x) const {
    const auto point = detail::gamma_tail(a(), s() / x, [&] { return log(s()) - log(x); });
    return {point.tail.mirrored(), point.log_density};
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return x > 0 ? tail_point(x).tail : detail::Tail<Work>::empty(true);
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    return detail::invert_tail([&](Work x) { return tail_point(x); }, true, p, s() / a());
  }

  [[nodiscard]] Work central(int k) const {
    if (a() <= 1 && k % 2 == 1) {
      detail::undefined({name, "central_moment"}, "shape ", shape_, " gives an infinite mean");
    }
    const Work m = raw(1);
    return k < a() ? detail::pearson_central_moment<Work>(k, 2 * m, m * m, a() - 1, -1)
                   : detail::infinity<Work>;
  }

  [[nodiscard]] Work raw(int k) const {
    return k < a() ? detail::moment_product<Work>(
                         k, [&](Work j) { return s() / (a() - (j + 1)); })
                   : detail::infinity<Work>;
  }

  Real shape_;
  Real scale_;
};

template <Number A, Number S>
InvGamma(A, S) -> InvGamma<detail::DeducedReal<A, S>>;

}  // namespace conjugacy
