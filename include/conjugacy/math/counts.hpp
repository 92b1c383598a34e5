// Searches, sums and moments over the whole numbers, at a cost that does not grow with the counts.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <vector>

#include "conjugacy/core/error.hpp"
#include "conjugacy/math/panels.hpp"

namespace conjugacy::detail {

/// Counts and rates go up to this, so that draws and their sums fit in 64 bits.
inline constexpr Count largest_count = Count{1} << 62;

template <Scalar T>
bool is_count(T x) {
  return x == 1 || (x >= 0 && x <= static_cast<T>(largest_count) * T{1.5} && floor(x) == x);
}

template <Number N>
Count require_count(Parameter parameter, N n) {
  const auto x = static_cast<long double>(n);
  return static_cast<Count>(
      require(is_count(x) && x <= largest_count, parameter, n, "a whole number from 0 to 2^62"));
}

/// The least count for which `holds`, which stays true from there on; or `largest_count`.
template <std::predicate<Count> F>
Count first_count_where(Count guess, const F& holds) {
  Count low = std::clamp<Count>(guess, 0, largest_count);
  Count high = low;
  const bool downwards = holds(low);
  for (Count step = 1; downwards ? low >= 0 && holds(low) : high < largest_count && !holds(high);
       step = std::min(step, largest_count / 4) * 2) {
    if (downwards) {
      high = std::exchange(low, std::max<Count>(low - step, -1));
    } else {
      low = std::exchange(high, std::min(high + step, largest_count));
    }
  }
  while (high - low > 1) {
    const Count middle = low + (high - low) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

/// The sum of `term(k)` over whole k from `from` to `to`, in either direction, where `term` is
/// smooth and, but for one peak near `centre`, monotone. The terms next to each end are added. The
/// rest, if they still matter, vary so slowly that they follow from an integral (Euler and
/// Maclaurin).
template <Scalar T, std::invocable<Compensated<T>> F>
T sum_over_counts(const F& term, T from, T to, T centre, T spread) {
  using Sum = Compensated<T>;
  constexpr int direct = std::numeric_limits<T>::digits > 53 ? 16384 : 2048;
  const T way = to >= from ? 1 : -1;
  const Sum length = Sum::sum(to, -from) * Sum{way};
  const auto at = [&](const Sum& steps) { return term(Sum{from} + steps * Sum{way}); };
  Sum total;
  for (T k = 0; k <= length.high; k += 1) {
    if (k == direct && length.high > 3 * direct) {
      break;
    }
    const T next = at({k});
    total += next;
    const T left = length.high - k;
    if (left == 0 ||
        (k > (centre - from) * way &&
         abs(next) * std::min(left, 64 * (spread + k)) < epsilon<T> / 64 * abs(total.high) &&
         abs(at(length)) < epsilon<T> / 64 / left * abs(total.high))) {
      return total.value();
    }
  }
  const Sum end = length - Sum{direct - T{0.5}};
  for (T k = 0; k < direct && (k == 0 || abs(at(length)) + abs(at(end)) > 0); k += 1) {
    total += at(length - Sum{k});
  }
  total += (at({direct}) - at({direct - 1}) - at(end + Sum{T{0.5}}) + at(end - Sum{T{0.5}})) / 24;
  const auto& rule = PanelRule<T>::get();
  const T peak = std::max<T>((centre - from) * way, direct);
  int budget = 4000;
  cover_with_panels<T>({direct - T{0.5}}, end, 100'000, [&](const Sum& start, T width) {
    if (could_miss_peak(width, peak - start.high, std::min<T>(spread, peak))) {
      return false;
    }
    const auto values =
        rule.sample([&](T u) { return at(start + Sum::product(width, u)) * width; });
    const T part = rule.integral(values);
    // The rule has twice the digits of the polynomial that is judged.
    const bool resolved =
        --budget < 0 ||
        rule.mismatch(values) <=
            T{1e-10} * abs(part) +
                epsilon<T> / 64 * std::max(abs(total.high), abs(at({std::min(peak, length.high)})));
    total += resolved ? part : 0;
    return resolved;
  });
  return total.value();
}

/// A count whose E[(X - mean) g(X)] is E[(a + b d - c d^2) (g(X + 1) - g(X))], with d = X - mean:
/// the binomial, Poisson, negative binomial and beta-binomial (Ord, "Families of frequency
/// distributions", 1972). `sign` is -1 for the count taken from its largest value.
template <Scalar T>
struct OrdFamily {
  T a;
  T b;
  T c = 0;
  T sign = 1;

  /// With twice the digits, so that 3 can be taken from the kurtosis.
  [[nodiscard]] Compensated<T> central(int order) const {
    using Sum = Compensated<T>;
    std::vector<Sum> moments{{1}, {0}};
    for (int m = 1; m < order && is_finite(moments.back().high); ++m) {
      Sum sum;
      T choose = 1;
      for (int i = 0; i < m; ++i) {
        const Sum* const lower = moments.data() + i;
        sum += Sum{choose} *
               (Sum{a} * lower[0] + Sum{b} * lower[1] - (i + 1 < m ? Sum{c} * lower[2] : Sum{}));
        choose = choose * static_cast<T>(m - i) / static_cast<T>(i + 1);
      }
      moments.push_back(sum / (Sum{1} + Sum::product(c, static_cast<T>(m))));
    }
    const Sum moment = order == 0                       ? Sum{1}
                       : is_finite(moments.back().high) ? moments.back()
                                                        : Sum{infinity<T>};
    return order % 2 == 1 && sign < 0 ? -moment : moment;
  }

  [[nodiscard]] T variance() const { return a / (1 + c); }

  [[nodiscard]] T skewness(const char* owner) const {
    return central(3).high / positive_variance({owner, "skewness"}) / sqrt(variance());
  }

  [[nodiscard]] T excess_kurtosis(const char* owner) const {
    positive_variance({owner, "excess_kurtosis"});
    return (central(4) / central(2) / central(2) - Compensated<T>{3}).value();
  }

 private:
  T positive_variance(Parameter quantity) const {  // NOLINT(*-nodiscard)
    if (variance() == 0) {
      undefined(quantity, "one count is certain, so the variance is 0");
    }
    return variance();
  }
};

/// E[X^order], where the j-th factorial moment is the one before times `ratio(j)`, from j = 0. The
/// terms are those moments times Stirling's numbers of the second kind.
template <Scalar T, std::invocable<T> F>
T count_raw_moment(int order, const F& ratio) {
  std::vector<T> terms{1};
  T sum = 1;
  for (int m = 1; m <= order && is_finite(sum); ++m) {
    if (terms.back() != 0) {
      terms.push_back(0);
    }
    sum = 0;
    for (std::size_t j = terms.size() - 1; j > 0; --j) {
      sum += terms[j] = static_cast<T>(j) * terms[j] +
                        terms[j - 1] * std::max<T>(ratio(static_cast<T>(j - 1)), 0);
    }
    terms[0] = 0;
  }
  return sum;
}

}  // namespace conjugacy::detail
