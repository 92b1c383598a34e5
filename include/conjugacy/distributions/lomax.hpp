#pragma once

#include "conjugacy/distributions/detail/gamma_kernel.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/moments.hpp"

// Lomax(shape, scale):  p(x) = shape / scale (1 + x / scale)^(-shape - 1),  x >= 0

namespace conjugacy {

namespace detail {

template <Scalar T>
struct LomaxKernel {
  T constant;
  T exponent;
  Divisor<T> scale;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return exponent * rows.sum_log1p([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return select(x[0] < T{0}, V(not_a_number<T>), x[0] / scale);
    });
  }
};

/// An exponential variate, whose mean is an inverse gamma one.
template <Scalar T>
struct LomaxSampler {
  GammaSampler<T, Orientation::inverse> mean;

  static constexpr Index variates() { return 3; }
  CONJUGACY_INLINE void draw(VariateSource auto& source) const {
    mean.draw(source);
    source.log_uniform(2);
  }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    mean(in, in);
    out.set(0, inside_positive(in[0] * -in[2]));
  }
};

}  // namespace detail

/// The Lomax distribution: the time until an event whose rate is uncertain.
template <Scalar Real = double>
class Lomax : public detail::Univariate<Lomax<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Real;
  static constexpr const char* name = "Lomax";

  /// Both parameters are finite and above 0.
  template <Number A, Number S>
  Lomax(A shape, S scale)
      : shape_(detail::require_positive({name, "shape"}, static_cast<Real>(shape))),
        scale_(detail::require_positive({name, "scale"}, static_cast<Real>(scale))) {}

  /// The shape: moments of this order and above are infinite.
  [[nodiscard]] Real shape() const { return shape_; }
  /// The scale.
  [[nodiscard]] Real scale() const { return scale_; }
  /// The mean; infinite up to shape 1.
  [[nodiscard]] Real mean() const { return detail::narrow<Real>(raw(1)); }
  /// The variance; infinite up to shape 2.
  [[nodiscard]] Real variance() const { return detail::narrow<Real>(central(2)); }
  /// The most probable value.
  [[nodiscard]] Real mode() const { return 0; }

  /// The standardised third moment; infinite up to shape 3, and undefined up to 2.
  [[nodiscard]] Real skewness() const {
    detail::require_finite_variance({name, "skewness"}, shape_);
    return a() > 3 ? detail::narrow<Real>(2 * ((a() + 1) / (a() - 3)) * sqrt((a() - 2) / a()))
                   : detail::infinity<Real>;
  }

  /// The standardised fourth moment, less 3; infinite up to shape 4, and undefined up to 2.
  [[nodiscard]] Real excess_kurtosis() const {
    detail::require_finite_variance({name, "excess_kurtosis"}, shape_);
    return a() > 4 ? detail::narrow<Real>(6 * (a() + 1 - (6 + 2 / a()) / a()) / (a() - 3) *
                                          (a() / (a() - 4)))
                   : detail::infinity<Real>;
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::log_quotient(s(), a()) + 1 / a() + 1);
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
  [[nodiscard]] detail::LomaxKernel<Real> kernel() const {
    return {detail::narrow<Real>(detail::log_quotient(a(), s())),
            -shape_ - 1,
            {detail::is_usable_anchor(scale_) ? scale_ : detail::not_a_number<Real>}};
  }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::odds(1, a(), s()); }
  /// What the batch draws run.
  [[nodiscard]] detail::LomaxSampler<Real> sampler() const { return {{shape_, scale_}}; }

 private:
  friend detail::Univariate<Lomax, Real>;

  [[nodiscard]] Work a() const { return shape_; }
  [[nodiscard]] Work s() const { return scale_; }

  [[nodiscard]] Work log_density(Work x) const {
    return x >= 0 ? detail::log_quotient(a(), s()) - (a() + 1) * detail::log1p_quotient(x, s())
                  : detail::outside_support(x);
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    if (x <= 0) {
      return detail::Tail<Work>::empty(true);
    }
    const Work growth = detail::log1p_quotient(x, s());
    const Work log_hazard =
        log(a()) +
        (detail::is_positive_normal(growth) ? log(growth) : detail::log_quotient(x, s()));
    return detail::Tail<Work>::of_hazard(
        detail::is_positive_normal(growth) ? a() * growth : exp(log_hazard), log_hazard);
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    const Work growth = 0 - log1p(-p) / a();
    return growth > 40                      ? detail::times_exp(s(), growth)
           : growth < detail::epsilon<Work> ? 0 - log1p(-p) * (s() / a())
                                            : s() * expm1(growth);
  }

  [[nodiscard]] Work central(int k) const {
    if (a() <= 1 && k % 2 == 1) {
      detail::undefined({name, "central_moment"}, "shape ", shape_, " gives an infinite mean");
    }
    const Work m = raw(1);
    return k < a()
               ? detail::pearson_central_moment<Work>(k, s() + 2 * m, m * (s() + m), a() - 1, -1)
               : detail::infinity<Work>;
  }

  [[nodiscard]] Work raw(int k) const {
    return k < a() ? detail::moment_product<Work>(
                         k, [&](Work j) { return (j + 1) * (s() / (a() - (j + 1))); })
                   : detail::infinity<Work>;
  }

  Real shape_;
  Real scale_;
};

template <Number A, Number S>
Lomax(A, S) -> Lomax<detail::DeducedReal<A, S>>;

}  // namespace conjugacy
