// The mean of a function of one continuous variable, by adaptive quadrature.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <optional>

#include "conjugacy/core/error.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/math/panels.hpp"

namespace conjugacy::detail {

/// The mean of a function, and that of its absolute value, against which errors are judged.
template <Scalar T>
struct Average {
  T value = 0;
  T size = 0;

  static Average of(T x) { return {x, abs(x)}; }
};

/// Tails are followed to a mass of exp(-depth), for each of these in turn while they still matter.
inline constexpr std::array tail_depths{46, 92, 184, 368, 690};

[[noreturn]] inline void diverges(const char* owner) {
  fail(ErrorKind::domain_error, owner, ": the tails do not die away, so the result may not exist");
}

template <Scalar T, Number X>
Average<T> require_finite_at(const Average<T>& f, X x) {
  if (!is_finite(f.size)) {
    fail(ErrorKind::domain_error, "expectation: the function is ", f.value, " at ", x,
         ", which has some probability, but must be finite");
  }
  return f;
}

/// Integrates outwards from the peak of a line, so that the bulk sets the tolerance for the tails.
template <Scalar T, std::invocable<T> F>
class LineAverage {
 public:
  LineAverage(const Line<T>& line, const F& f, T tolerance)
      : line_(line), f_(f), tolerance_(tolerance) {}

  Average<T> operator()() {
    std::array<T, 2> reached{};
    std::array<bool, 2> done{};
    for (const int depth : tail_depths) {
      for (const std::size_t i : {0U, 1U}) {
        if (!done[i]) {
          const T from = std::exchange(reached[i], line_.reach(side(i), static_cast<T>(depth)));
          integrate(side(i), from, reached[i], static_cast<T>(depth));
        }
      }
      for (const std::size_t i : {0U, 1U}) {
        const T s = side(i) * reached[i];
        const T beyond = line_.mass(s, reached[i]);
        done[i] = done[i] ||
                  ((size_ > 0 || depth == tail_depths.back()) && beyond <= tolerance_ * weight_ &&
                   (beyond == 0 || beyond * value_at(s).size <= tolerance_ * size_));
      }
      if (done[0] && done[1]) {
        if (doubt_ > 16 * tolerance_ * size_) {
          fail(ErrorKind::domain_error,
               "expectation: the result depends on values too near 1 to tell from it; write the "
               "function in terms of 1 - x, under the mirror image of the distribution");
        }
        return {sum_.value() / weight_, size_ / weight_};
      }
    }
    diverges("expectation");
  }

 private:
  static constexpr int most_panels = 10'000;

  static T side(std::size_t i) { return i == 0 ? -1 : 1; }

  struct Sample : Average<T> {
    T doubt = 0;
  };

  [[nodiscard]] Average<T> at(T x) const { return require_finite_at(f_(x), x); }

  [[nodiscard]] Sample value_at(T s) const {
    const auto [x, lost] = line_.point(s);
    constexpr T step = epsilon<T> / 2;
    // The support is open, and f may have a pole at its end.
    if (line_.axis == Axis::log_odds && x >= 1 - step) {
      const Average<T> last = at(1 - step);
      return {last, abs(last.value - at(1 - 2 * step).value)};
    }
    const Average<T> here = at(x);
    if (!(abs(lost) > tolerance_ / 256 * spread_)) {
      return {here};
    }
    // Under a peak only a few million numbers wide, the rounding of x would show.
    const T next = std::nextafter(x, lost * infinity<T>);
    return {{here.value + (at(next).value - here.value) * (lost / (next - x)), here.size}};
  }

  /// E|f| on one side, from panels that are only narrow enough to see the peak.
  [[nodiscard]] T rough_size(T side, T depth) const {
    const auto& rule = PanelRule<T>::get();
    T size = 0;
    cover_with_panels<T>({}, {line_.reach(side, depth)}, most_panels,
                         [&](const Compensated<T>& start, T width) {
                           if (could_miss_peak(width, -start.high, line_.width)) {
                             return false;
                           }
                           size += rule.integral(rule.sample([&](T u) {
                             const T s = side * (start.high + width * u);
                             const T weight = line_.mass(s, width);
                             return weight > 0 ? weight * value_at(s).size : 0;
                           }));
                           return true;
                         });
    return size;
  }

  void integrate(T side, T from, T to, T depth) {
    const auto& rule = PanelRule<T>::get();
    std::optional<T> ahead;
    const auto accept = [&](const Compensated<T>& start, T width) {
      if (could_miss_peak(width, -start.high, line_.width)) {
        return false;
      }
      // Where f first leaves 0, only what lies ahead tells how closely that must be resolved.
      if (!ahead && width < line_.width / 1024) {
        ahead = rough_size(-1, depth) + rough_size(1, depth);
      }
      const auto places =
          rule.sample([&](T u) { return side * (start.high + (start.low + width * u)); });
      auto weights = places;
      auto values = places;
      auto sizes = places;
      auto doubts = places;
      for (std::size_t i = 0; i < places.size(); ++i) {
        weights[i] = line_.mass(places[i], width);
        const Sample f = weights[i] > 0 ? value_at(places[i]) : Sample{};
        doubts[i] = f.doubt * weights[i];
        values[i] = f.value * weights[i];
        sizes[i] = f.size * weights[i];
      }
      const T weight = weight_ + rule.integral(weights);
      const T size = size_ + rule.integral(sizes);
      const bool at_a_jump = width < epsilon<T> * start.high;
      if (!at_a_jump && !(rule.mismatch(weights) <= tolerance_ * weight &&
                          rule.mismatch(values) <= tolerance_ * std::max(size, ahead.value_or(0)) +
                                                       smallest_normal<T>)) {
        return false;
      }
      sum_ += rule.integral(values);
      weight_ = weight;
      size_ = size;
      doubt_ += rule.integral(doubts);
      return true;
    };
    if (!cover_with_panels<T>({from}, {to}, most_panels, accept)) {
      fail(ErrorKind::domain_error,
           "expectation: the quadrature does not converge, because the function is too rough or "
           "too noisy");
    }
  }

  Line<T> line_;
  const F& f_;
  T tolerance_;
  T spread_ = line_.stretch(0) * line_.width;
  Compensated<T> sum_;
  T weight_ = 0;
  T size_ = 0;
  T doubt_ = 0;
};

}  // namespace conjugacy::detail
