#pragma once

#include "conjugacy/math/gamma.hpp"
#include "conjugacy/random/sampler.hpp"
#include "conjugacy/simd/dispatch.hpp"

// The beta density and sampler, shared by Beta and IndependentBeta.

namespace conjugacy::detail {

/// The log density at a point m near the mode, plus
/// (alpha - 1) log(x / m) + (beta - 1) log((1 - x) / (1 - m)).
template <Scalar T>
struct BetaKernel {
  T constant;
  Power<T> successes;
  Power<T> failures;
  T centre;  // m is centre + centre_low, so that 1 - m keeps its digits when m is close to 1
  T centre_low;

  BetaKernel() = default;

  template <Lanes V = Wide<T>>
  CONJUGACY_INLINE BetaKernel(Wide<T> alpha, Wide<T> beta, std::type_identity<V> /*lanes*/ = {}) {
    using W = Wide<T>;
    // A shape below 1 is raised by 1, with B(a, b) = B(a + 1, b) (a + b) / a.
    const W a = alpha < 1 ? alpha + 1 : alpha;
    const W b = beta < 1 ? beta + 1 : beta;
    const W n = a + b;
    const W m = a / n;
    const W rest = b / n;
    W height = n / sqrt(two_pi<W> * (a < b ? a * rest : b * m));  // by Stirling's formula
    if (alpha < 1 || beta < 1) {
      height *= alpha < 1 ? alpha / ((alpha + beta) * m) : 1;
      height *= beta < 1 ? beta / ((a + beta) * rest) : 1;
    }
    constant = narrow<T>(log_ratio(height, W{1}) + stirling_balance<V>(a, b));
    successes = {narrow<T>(alpha - 1), narrow<T>(m)};
    failures = {narrow<T>(beta - 1), narrow<T>(rest)};
    centre = narrow<T>(m);
    centre_low = narrow<T>(a < b ? m - centre : (1 - widen(centre)) - rest);
  }

  /// With a NaN constant if lanes cannot use the anchors, which sends each row the slow way.
  [[nodiscard]] BetaKernel for_lanes() const {
    BetaKernel checked = *this;
    if (!is_usable_anchor(successes.anchor) || !is_usable_anchor(failures.anchor)) {
      checked.constant = not_a_number<T>;
    }
    return checked;
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows, Index j = 0) const {
    const auto success = [&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return Rounded<V>{x[j], (x[j] - centre) - centre_low};
    };
    const auto failure = [&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return Rounded<V>{T{1} - x[j], -success(x).excess};
    };
    return rows.sum_log(successes, success) + rows.sum_log(failures, failure);
  }
};

template <Scalar T>
CONJUGACY_INLINE T beta_log_density(T alpha, T beta, T x) {
  // NOLINTNEXTLINE(misc-redundant-expression)
  if (x > 0 && x < 1) [[likely]] {
    return dispatch<T>([=]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      return evaluate(BetaKernel<T>(alpha, beta, std::type_identity<V>{}), &x);
    });
  }
  if (x != 0 && x != 1) {
    return outside_support(x);
  }
  const T near = x == 0 ? alpha : beta;
  return near == 1 ? log(x == 0 ? beta : alpha) : log_power_at_zero(near - 1);
}

/// G1 / (G1 + G2), for gamma variates of the two shapes.
template <Scalar T>
struct BetaSampler {
  T alpha;
  T beta;

  static constexpr Index variates() { return 4; }
  [[nodiscard]] CONJUGACY_INLINE bool is_boosted() const { return alpha < 1 || beta < 1; }

  CONJUGACY_INLINE void draw(VariateSource auto& source, Index first = 0) const {
    source.gamma(first, alpha);
    source.gamma(first + 1, beta);
    if (is_boosted()) {
      source.log_boost(first + 2, alpha);
      source.log_boost(first + 3, beta);
    }
  }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    const V second = is_boosted() ? times_exp(in[1], in[3] - in[2]) : in[1];
    const V total = in[0] + second;
    // Close to 1, rounding the sum first would skip every other number.
    const V smaller = detail::min(in[0], second) / total;
    out.set(0, inside_unit_interval(select(in[0] < second, smaller, T{1} - smaller)));
  }
};

}  // namespace conjugacy::detail
