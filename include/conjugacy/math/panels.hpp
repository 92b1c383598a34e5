// Adaptive quadrature on Boost.Math's Gauss-Legendre rule. A panel is also sampled at its two ends,
// and is trusted only if the polynomial through its nodes meets the function there. So a jump
// cannot hide between an end and the first node, as it can from a Kronrod rule.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "conjugacy/math/boost.hpp"
#include "conjugacy/math/compensated.hpp"

namespace conjugacy::detail {

/// The rule on [0, 1].
template <Scalar T>
class PanelRule {
 public:
  static constexpr std::size_t nodes = gauss_nodes;
  /// Values at the nodes, in order, and then at 0 and at 1.
  using Samples = std::array<T, nodes + 2>;

  static const PanelRule& get() {
    static const PanelRule rule;
    return rule;
  }

  template <std::invocable<T> F>
  [[nodiscard]] Samples sample(const F& f) const {
    Samples values;
    std::transform(places_.begin(), places_.end(), values.begin(), f);
    return values;
  }

  [[nodiscard]] const Samples& places() const { return places_; }
  [[nodiscard]] T integral(const Samples& values) const { return dot(weights_, values, false); }

  /// How far the polynomial misses the two ends.
  [[nodiscard]] T mismatch(const Samples& values) const {
    return abs(dot(at_zero_, values, false) - values[nodes]) +
           abs(dot(at_zero_, values, true) - values[nodes + 1]);
  }

  /// The integral from 0 up to node i, or from there up to 1.
  [[nodiscard]] T partial(const Samples& values, std::size_t i, bool lower) const {
    return dot(partials_[lower ? i : nodes - 1 - i], values, !lower);
  }

 private:
  using Weights = std::array<T, nodes>;

  PanelRule() {
    for (std::size_t i = 0; i < nodes / 2; ++i) {
      const std::size_t upper = nodes / 2 + i;
      const std::size_t lower = nodes / 2 - 1 - i;
      places_[upper] = (1 + GaussRule<T>::abscissa()[i]) / 2;
      places_[lower] = (1 - GaussRule<T>::abscissa()[i]) / 2;
      weights_[lower] = weights_[upper] = GaussRule<T>::weights()[i] / 2;
    }
    places_[nodes + 1] = 1;
    for (std::size_t j = 0; j < nodes; ++j) {
      const auto lagrange = [&](T u) {
        T above = 1;
        T below = 1;
        for (std::size_t k = 0; k < nodes; ++k) {
          above *= k == j ? 1 : u - places_[k];
          below *= k == j ? 1 : places_[j] - places_[k];
        }
        return above / below;
      };
      at_zero_[j] = lagrange(0);
      for (std::size_t i = 0; i < nodes; ++i) {
        partials_[i][j] = integrate_panel(lagrange, T{0}, places_[i]);
      }
    }
  }

  static T dot(const Weights& weights, const Samples& values, bool mirrored) {
    std::array<T, 2> sums{};
    for (std::size_t i = 0; i < nodes; i += 2) {
      sums[0] += weights[i] * values[mirrored ? nodes - 1 - i : i];
      sums[1] += weights[i + 1] * values[mirrored ? nodes - 2 - i : i + 1];
    }
    return sums[0] + sums[1];
  }

  Samples places_{};
  Weights weights_{};
  Weights at_zero_{};
  std::array<Weights, nodes> partials_{};
};

/// Covers an interval from left to right, halving each panel until `accept(start, width)` takes it.
/// False if that takes more than `budget` tries. Ends have twice the digits, so that panels can be
/// far narrower than their distance from 0.
template <Scalar T, std::predicate<Compensated<T>, T> Accept>
bool cover_with_panels(Compensated<T> from, const Compensated<T>& to, int budget,
                       const Accept& accept) {
  std::vector<Compensated<T>> ends{to};
  for (; !ends.empty() && budget > 0; --budget) {
    const T width = (ends.back() - from).value();
    if (width <= 0 || accept(from, width)) {
      from = ends.back();
      ends.pop_back();
    } else {
      ends.push_back(from + Compensated<T>{width / 2});
    }
  }
  return ends.empty();
}

/// Whether a panel is so wide that a peak of this width, `offset` after its start, could fall
/// between its nodes.
template <Scalar T>
bool could_miss_peak(T panel_width, T offset, T peak_width) {
  return panel_width > 4 * std::max({peak_width, -offset, offset - panel_width});
}

}  // namespace conjugacy::detail
