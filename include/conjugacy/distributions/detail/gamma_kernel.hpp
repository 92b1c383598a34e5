#pragma once

#include "conjugacy/math/gamma.hpp"
#include "conjugacy/random/sampler.hpp"

// The densities and samplers of Gamma, InvGamma and NormInvGamma. A gamma variate g of rate 1 is
// rate * x for the first, and scale / x for the others.

namespace conjugacy::detail {

enum class Orientation : bool { direct, inverse };

/// The log density at an anchor m, plus (+-shape - 1) log(x / m), less g(x) - g(m).
/// Below shape 1 there is no mode to anchor at, and the textbook formula loses nothing.
template <Scalar T, Orientation Way>
struct GammaKernel {
  static constexpr bool inverse = Way == Orientation::inverse;
  T constant;
  Power<T> power;
  T slope;
  T origin;
  T pull;  // 1 with an anchor, 0 without

  GammaKernel(Wide<T> shape, Wide<T> parameter) {
    using W = Wide<T>;
    const W centre = inverse ? parameter / shape : shape / parameter;
    const auto anchor = narrow<T>(centre);
    const auto exponent = narrow<T>(inverse ? -shape - 1 : shape - 1);
    if (shape >= 1 && is_usable_anchor(anchor)) {
      const W g = inverse ? parameter / anchor : parameter * anchor;
      constant = narrow<T>(log_peak_density<W>(shape, anchor) +
                           (anchor == centre ? 0 : gamma_deviance(shape, g)));
      power = {exponent, anchor};
      slope = narrow<T>(inverse ? g : parameter);
      origin = anchor;
      pull = 1;
    } else {
      const bool too_coarse = shape >= 1 && !std::same_as<T, W>;
      constant =
          too_coarse
              ? not_a_number<T>
              : narrow<T>(shape * (log_quotient(parameter, shape) + 1) + log_gamma_peak(shape));
      power = {exponent, 1};
      slope = narrow<T>(inverse ? 1 : parameter);
      origin = narrow<T>(inverse ? parameter : 0);
      pull = 0;
    }
  }

  /// For the inverse: (g(x) - g(m)) x / slope.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V inverse_gap(const V& x) const {
    return mul_add(x, -pull, origin);
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    const V rise = rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return inverse ? inverse_gap(x[0]) / x[0] : x[0] - origin;
    });
    return mul_add(rise, -slope, rows.sum_log(power, 0));
  }
};

/// `scale` times, or over, a gamma variate of rate 1.
template <Scalar T, Orientation Way>
struct GammaSampler {
  static constexpr bool inverse = Way == Orientation::inverse;
  T shape;
  T scale;

  static constexpr Index variates() { return 2; }

  CONJUGACY_INLINE void draw(VariateSource auto& source) const {
    source.gamma(0, shape);
    if (shape < 1) {
      source.log_boost(1, shape);
    }
  }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    const V x = inverse ? scale / in[0] : scale * in[0];
    out.set(0, inside_positive(shape < 1 ? times_exp(x, inverse ? -in[1] : in[1]) : x));
  }
};

/// For a standardised moment of a distribution whose tail falls as x^-shape.
template <Scalar T>
void require_finite_variance(Parameter quantity, T shape) {
  if (shape <= 2) {
    undefined(quantity, "shape ", shape, " gives an infinite variance");
  }
}

/// The entropy: minus the log density at g = shape, plus the mean fall from there.
template <Orientation Way, Scalar T>
T gamma_entropy(T shape, T parameter) {
  constexpr bool inverse = Way == Orientation::inverse;
  const T centre = inverse ? parameter / shape : shape / parameter;
  const T at_centre =
      is_positive_normal(centre)
          ? log_peak_density(shape, centre)
          : log_gamma_peak(shape) + (inverse ? 1 : -1) * log_quotient(shape, parameter);
  return (inverse ? shape + 1 : shape - 1) * digamma_deficit(shape) - at_centre;
}

}  // namespace conjugacy::detail
