// The probabilities of BetaBinomial and DirichletMultinomial. By Bayes' rule they are
// likelihood * prior / posterior at any point. At the posterior's mean, all three are in the
// saddle-point form of count_kernel.hpp.
#pragma once

#include <algorithm>

#include "conjugacy/distributions/detail/count_kernel.hpp"

namespace conjugacy::detail {

/// The deviances of one label with this shape and count. `gap` is the count less its share of the
/// trials, and `share` is the posterior's mean.
template <Lanes V>
V polya_deviance(V shape, Lane<V> count, V gap, V share, V total_shape, Lane<V> trials) {
  return count_deviance<V>(shape, total_shape * share, -gap) +
         (count > 0 ? count_deviance<V>(count, share * trials, gap) : V(-gap));
}

/// The largest value of one label's term. That of the totals is subtracted.
template <Lanes V>
V polya_peak(V shape, Lane<V> count) {
  if (count == 0) {
    return Lane<V>{0};
  }
  return log_count_peak(count) - log_gamma_peak_rise<V>(shape, count);
}

/// polya_peak(shape + more, count + others) - polya_peak(shape, count), for a count above 0.
template <Lanes V>
V polya_peak_rise(V shape, Lane<V> count, V more, Lane<V> others) {
  return log_gamma_peak_rise(count, others) - log1p(others / count) -
         (log_gamma_peak_rise<V>(shape + count, more + others) - log_gamma_peak_rise(shape, more));
}

/// The log probability of k successes, where there are some trials.
template <Lanes V, Scalar T>
V beta_binomial_log_mass(const V& alpha, const V& beta, const T& top, const Compensated<T>& k) {
  using Sum = Compensated<V>;
  const Compensated<T> others = Compensated<T>{top} - k;
  const T rest = others.value();
  const V all = alpha + beta + top;
  const V unit = select(V(T{1e100}) < detail::max(alpha, beta), V(T{0x1p-400}), V(T{1}));
  const V gap =
      (Sum{k.high, k.low} * Sum{beta * unit} - Sum{others.high, others.low} * Sum{alpha * unit})
          .value() /
      (all * unit);
  const V peak = k.high >= rest
                     ? polya_peak(beta, rest) - polya_peak_rise(alpha, k.high, beta, rest)
                     : polya_peak(alpha, k.high) - polya_peak_rise(beta, rest, alpha, k.high);
  return peak - polya_deviance<V>(alpha, k.high, gap, (alpha + k.high) / all, alpha + beta, top) -
         polya_deviance<V>(beta, rest, -gap, (beta + rest) / all, alpha + beta, top);
}

template <Scalar T>
struct BetaBinomialLaw {
  T top;
  T alpha;
  T beta;

  [[nodiscard]] T at_zero() const { return top == 0 ? 0 : inside(Compensated<T>{}); }
  [[nodiscard]] T at_top() const { return top == 0 ? 0 : inside(Compensated<T>{top}); }
  [[nodiscard]] T ratio(T k) const {
    return (top - k) / (k + 1) * ((alpha + k) / (beta + (top - k - 1)));
  }

  [[nodiscard]] T inside(const Compensated<T>& k) const {
    return beta_binomial_log_mass(alpha, beta, top, k);
  }
};

/// The log probability of the counts that `for_each(visit)` lists as `visit(shape, count)`. Labels
/// with no count are left out, but for their part in `total_shape`; so that this part is exact, the
/// shapes are compensated.
template <Scalar T, class ForEach>
T polya_log_mass(const Compensated<T>& total_shape, T trials, const ForEach& for_each) {
  using Sum = Compensated<T>;
  if (trials == 0) {
    return 0;
  }
  const T total = total_shape.high;
  // A factor for each trial is quicker, and enough unless they all but cancel.
  if (trials <= 4096) {
    LogOfProduct<T> product;
    T done = 0;
    for_each([&, total](const Sum& shape, T count) CONJUGACY_INLINE_LAMBDA {
      for (T i = 0; i < count; i += 1, done += 1) {
        product.multiply((shape.high + i) * (done + 1) / ((total + done) * (i + 1)));
      }
    });
    if (const T result = product.value(); -2 * result > trials && is_finite(result)) {
      return result;
    }
  }
  const T all = total + trials;
  Sum sum;
  Sum unseen = total_shape;
  std::pair<Sum, T> most{{}, 0};  // the shape and count of the label with the highest count
  for_each([&](const Sum& exact, T count) {
    const T shape = exact.high;
    const T gap =
        (Sum{count} * (total_shape / Sum{all}) - Sum{trials} * (exact / Sum{all})).value();
    sum += -polya_deviance(shape, count, gap, (shape + count) / all, total, trials);
    unseen += -exact;
    const auto other =
        count > most.second ? std::exchange(most, {exact, count}) : std::pair{exact, count};
    sum += polya_peak(other.first.high, other.second);
  });
  if (const T shape = unseen.value(); shape > 0) {
    sum += -polya_deviance(shape, T{0}, -trials * (shape / all), shape / all, total, trials);
  }
  return sum.value() - polya_peak_rise(most.first.high, most.second,
                                       std::max((total_shape - most.first).value(), T{0}),
                                       trials - most.second);
}

}  // namespace conjugacy::detail
