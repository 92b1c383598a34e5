#pragma once

#include "conjugacy/simd/pack.hpp"

namespace conjugacy::detail {

/// A number held as high + low, with twice the digits of T (Dekker, "A floating-point technique
/// for extending the available precision", 1971).
template <Lanes T>
struct Compensated {
  T high = Lane<T>{0};
  T low = Lane<T>{0};

  /// a + b, exactly (Knuth's two-sum).
  CONJUGACY_INLINE static Compensated sum(const T& a, const T& b) {
    const T total = a + b;
    const T b_part = total - a;
    return {total, (a - (total - b_part)) + (b - b_part)};
  }

  /// a * b, exactly.
  CONJUGACY_INLINE static Compensated product(const T& a, const T& b) {
    const T rounded = a * b;
    if constexpr (std::same_as<Lane<T>, double>) {
      return {rounded, fused(a, b, -rounded)};
    } else {  // other types have no fused multiply in hardware: split them in halves
      const auto upper_half = [](T x) {
        using std::ldexp;
        const T shifted = x * (ldexp(T{1}, (std::numeric_limits<T>::digits + 1) / 2) + 1);
        return shifted - (shifted - x);
      };
      const T a1 = upper_half(a);
      const T b1 = upper_half(b);
      return {rounded, (a1 * b1 - rounded) + a1 * (b - b1) + (a - a1) * b1 + (a - a1) * (b - b1)};
    }
  }

  CONJUGACY_INLINE friend Compensated operator+(const Compensated& a, const Compensated& b) {
    const Compensated leading = sum(a.high, b.high);
    const T rest = leading.low + (a.low + b.low);
    const T total = leading.high + rest;
    return {total, rest - (total - leading.high)};
  }
  CONJUGACY_INLINE friend Compensated operator*(const Compensated& a, const Compensated& b) {
    const Compensated leading = product(a.high, b.high);
    return {leading.high, leading.low + (a.high * b.low + a.low * b.high)};
  }
  CONJUGACY_INLINE friend Compensated operator/(const Compensated& a, const Compensated& b) {
    const T quotient = a.high / b.high;
    return sum(quotient, (a - b * Compensated{quotient}).value() / b.high);
  }
  CONJUGACY_INLINE friend Compensated operator-(const Compensated& a) { return {-a.high, -a.low}; }
  CONJUGACY_INLINE friend Compensated operator-(const Compensated& a, const Compensated& b) {
    return a + -b;
  }
  CONJUGACY_INLINE Compensated& operator+=(const Compensated& other) {
    return *this = *this + other;
  }
  CONJUGACY_INLINE Compensated& operator+=(T x) { return *this += Compensated{x}; }

  /// This times a plain number, with `high` the rounded result again.
  [[nodiscard]] CONJUGACY_INLINE Compensated scaled(const T& factor) const {
    const Compensated raw = *this * Compensated{factor};
    const T total = raw.high + raw.low;
    return {total, raw.low - (total - raw.high)};
  }

  [[nodiscard]] CONJUGACY_INLINE T value() const { return high + low; }
};

/// A sum that is correct to its last digit. Minus infinity outweighs plus infinity, as an
/// impossible observation outweighs a pole in a sum of log densities.
template <Scalar T>
class RunningSum {
 public:
  CONJUGACY_INLINE void add(T term) {
    if (term == -infinity<T>) {
      impossible_ = true;
    } else {
      const auto step = Compensated<T>::sum(total_, term);
      total_ = step.high;
      lost_ += step.low;
    }
  }

  [[nodiscard]] T value() const {
    if (impossible_) {
      return outside_support(total_);
    }
    return is_finite(total_) ? total_ + lost_ : total_;
  }

 private:
  T total_ = 0;
  T lost_ = 0;
  bool impossible_ = false;
};

/// The sum of `term(i)` for i below `count`.
template <Scalar T, std::invocable<Index> F>
T accurate_sum(Index count, const F& term) {
  RunningSum<T> sum;
  for (Index i = 0; i < count; ++i) {
    sum.add(static_cast<T>(term(i)));
  }
  return sum.value();
}

}  // namespace conjugacy::detail
