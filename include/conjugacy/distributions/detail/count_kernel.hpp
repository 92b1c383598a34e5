// The probabilities of counts, in the saddle-point form of Loader ("Fast and accurate computation
// of binomial probabilities", 2000): the largest value that a Poisson term can have, less a
// deviance. A count is a compensated number, so that its gap from the mean keeps every digit.
#pragma once

#include <algorithm>

#include "conjugacy/math/counts.hpp"
#include "conjugacy/math/gamma.hpp"
#include "conjugacy/math/tail.hpp"
#include "conjugacy/simd/rows.hpp"

namespace conjugacy::detail {

/// k log(k / mean) - gap, for k > 0 and gap = k - mean.
template <Lanes V>
CONJUGACY_INLINE V count_deviance(const V& k, const V& mean, const V& gap) {
  if constexpr (Packed<V>) {
    const V inverse = Lane<V>{1} / mean;
    return mul_add(k, log_ratio(k * inverse, Lane<V>{1}, gap * inverse), -gap);
  } else {
    return 2 * abs(gap) < k ? -k * log1p_less_linear(-gap / k) : k * log_quotient(k, mean) - gap;
  }
}

/// log(k^k e^-k / k!), for k >= 1.
template <Lanes V>
CONJUGACY_INLINE V log_count_peak(const V& k) {
  return log_ratio(k * two_pi<Lane<V>>, Lane<V>{1}) * Lane<V>{-0.5} - stirling_remainder(k);
}

/// The same for a, plus that for b, less that for a + b.
template <Lanes V>
CONJUGACY_INLINE V log_split_peak(const V& a, const V& b, const V& total,
                                  const V& remainder_of_total) {
  return log_ratio(a * (b / total) * two_pi<Lane<V>>, Lane<V>{1}) * Lane<V>{-0.5} +
         (remainder_of_total - stirling_remainder(a) - stirling_remainder(b));
}

/// The kernel of a `Law`, which gives `at_zero()`, `at_top()`, `top`, and between those
/// `inside(k)`.
template <class Law>
struct CountKernel {
  using T = decltype(Law::top);

  Law law;
  T at_zero = law.at_zero();
  T at_top = law.at_top();
  T constant = 0;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    V sum = T{0};
    for (std::size_t i = 0; i < N; ++i) {
      sum = sum + at(rows.row(i)[0]);
    }
    return sum;
  }

  /// NaN for what is not a count in the support.
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V at(const V& k) const {
    const V inner = law.top < 2 ? V(not_a_number<T>)
                                : select(nearest_whole(k) == k,
                                         law.inside(Compensated<V>{clamp(k, T{1}, law.top - 1)}),
                                         not_a_number<T>);
    const V outer = select(k == T{0}, V(at_zero), select(k == law.top, V(at_top), not_a_number<T>));
    return select(clamp(k, T{0.5}, law.top - T{0.5}) == k, inner, outer);
  }
};

/// The log probability of any number. Between two counts it is smooth, for `sum_over_counts`.
template <class Law, Scalar T>
T smooth_log_mass(const Law& law, const Compensated<T>& k) {
  return k.high == 0                       ? law.at_zero()
         : k.high == law.top && k.low == 0 ? law.at_top()
                                           : law.inside(k);
}

template <class Law, Scalar T>
T log_mass(const Law& law, T k) {
  return is_count(k) && k <= law.top ? smooth_log_mass(law, Compensated<T>{k}) : outside_support(k);
}

template <Scalar T>
struct PoissonLaw {
  T rate;
  T top = infinity<T>;

  [[nodiscard]] T at_zero() const { return 0 - rate; }
  [[nodiscard]] T at_top() const { return -infinity<T>; }
  /// P(k + 1) / P(k).
  [[nodiscard]] T ratio(T k) const { return rate / (k + 1); }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V inside(const Compensated<V>& k) const {
    return log_count_peak(k.high) - count_deviance(k.high, V(rate), (k.high - rate) + k.low);
  }
};

template <Scalar T>
struct BinomialLaw {
  T top;
  T p;
  Compensated<T> mean = Compensated<T>::product(top, p);
  T remainder = stirling_remainder(std::max(top, T{1}));

  [[nodiscard]] T at_zero() const { return top == 0 ? 0 : top * log1p(-p) + 0; }
  [[nodiscard]] T at_top() const { return top == 0 ? 0 : top * log(p); }
  [[nodiscard]] T ratio(T k) const { return (top - k) / (k + 1) * (p / (1 - p)); }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V inside(const Compensated<V>& k) const {
    const V rest = (top - k.high) - k.low;
    const V gap = (k.high - mean.high) + (k.low - mean.low);
    return log_split_peak(k.high, rest, V(top), V(remainder)) -
           count_deviance(k.high, V(mean.high), gap) - count_deviance(rest, V(top * (1 - p)), -gap);
  }
};

template <Scalar T>
struct NegativeBinomialLaw {
  T successes;
  T p;
  T q;
  T top = infinity<T>;
  T height = successes >= 1 ? -half_log_two_pi<T> - stirling_remainder(successes)
                            : log_gamma_peak(successes);
  Compensated<T> mean = Compensated<T>::product(successes, q) / Compensated<T>{p};

  [[nodiscard]] T at_zero() const { return successes * (p < q ? log(p) : log1p(-q)) + 0; }
  [[nodiscard]] T at_top() const { return -infinity<T>; }
  [[nodiscard]] T ratio(T k) const { return (successes + k) / (k + 1) * q; }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V inside(const Compensated<V>& k) const {
    const V n = k.high + successes;
    const V gap = ((k.high - mean.high) + (k.low - mean.low)) * p;
    return height + log_ratio(k.high * (n / std::max(successes, T{1})), T{1}) * T{-0.5} +
           (stirling_remainder(n) - stirling_remainder(k.high)) -
           count_deviance(k.high, n * q, gap) - count_deviance(V(successes), n * p, -gap);
  }
};

/// The mean of `term(k, log P(k))` over a law with this mean and variance.
template <class Law, Scalar T, std::invocable<Compensated<T>, T> F>
T mean_over_law(const Law& law, T mean, T variance, const F& term) {
  const T spread = sqrt(variance) + 1;
  const auto weighted = [&](const Compensated<T>& k) {
    const T log_p = smooth_log_mass(law, k);
    return log_p > -infinity<T> ? exp(log_p) * term(k, log_p) : 0;
  };
  const T middle = floor(mean);
  const T far = floor(mean + 1000 * (spread + variance / std::max(mean, smallest_normal<T>)));
  const T last = is_finite(law.top) ? law.top : std::min(far, largest<T> / 4);
  // Both halves start at the middle, because past 2^53 the next count is not a T.
  return sum_over_counts(weighted, middle, T{0}, middle, spread) +
         (sum_over_counts(weighted, middle, std::max(last, middle), middle, spread) -
          weighted({middle}));
}

/// The least count whose `cdf` is at least `probability`, of a distribution whose largest is `top`.
template <class D, Scalar T>
Count count_quantile(const D& d, T probability, T top) {
  if (probability == 1 && d.variance() > 0) {
    return is_finite(top) ? static_cast<Count>(top) : std::numeric_limits<Count>::max();
  }
  const auto guess = static_cast<Count>(std::min<T>(d.mean(), static_cast<T>(largest_count)));
  return first_count_where(guess, [&](Count k) {
    return probability == 0 ? d.log_cdf(k) > -infinity<T> : d.cdf(k) >= probability;
  });
}

/// The lowest mode of a law whose ratio falls to 1 or less at `turn`.
template <Scalar T>
Count count_mode(T turn) {
  return static_cast<Count>(std::clamp<T>(-floor(-turn), 0, static_cast<T>(largest_count)));
}

}  // namespace conjugacy::detail
