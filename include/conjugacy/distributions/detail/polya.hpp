// The probabilities of BetaBinomial and DirichletMultinomial. By Bayes' rule they are
// likelihood * prior / posterior at any point. At the posterior's mean, all three are in the
// saddle-point form of count_kernel.hpp.
#pragma once

#include <algorithm>

#include "conjugacy/distributions/detail/count_kernel.hpp"

namespace conjugacy::detail {

/// The deviances of one label with this shape and count. `gap` is the count less its share of the
/// trials, and `share` is the posterior's mean.
template <Scalar T>
T polya_deviance(T shape, T count, T gap, T share, T total_shape, T trials) {
  return count_deviance(shape, total_shape * share, -gap) +
         (count > 0 ? count_deviance(count, trials * share, gap) : -gap);
}

/// The largest value of one label's term. That of the totals is subtracted.
template <Scalar T>
T polya_peak(T shape, T count) {
  if (count == 0) {
    return 0;
  }
  return log_count_peak(count) - log_gamma_peak_rise(shape, count);
}

/// polya_peak(shape + more, count + others) - polya_peak(shape, count), for a count above 0.
template <Scalar T>
T polya_peak_rise(T shape, T count, T more, T others) {
  return log_gamma_peak_rise(count, others) - log1p(others / count) -
         (log_gamma_peak_rise(shape + count, more + others) - log_gamma_peak_rise(shape, more));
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
    using Sum = Compensated<T>;
    const Sum others = Sum{top} - k;
    const T rest = others.value();
    const T all = alpha + beta + top;
    const T unit = std::max(alpha, beta) > 1e100 ? T{0x1p-400} : 1;
    const T gap = (k * Sum{beta * unit} - others * Sum{alpha * unit}).value() / (all * unit);
    const T peak = k.high >= rest
                       ? polya_peak(beta, rest) - polya_peak_rise(alpha, k.high, beta, rest)
                       : polya_peak(alpha, k.high) - polya_peak_rise(beta, rest, alpha, k.high);
    return peak - polya_deviance(alpha, k.high, gap, (alpha + k.high) / all, alpha + beta, top) -
           polya_deviance(beta, rest, -gap, (beta + rest) / all, alpha + beta, top);
  }
};

/// The log probability of the counts that `for_each(visit)` lists as `visit(shape, count)`. Labels
/// with no count are left out, but for their part in `total_shape`.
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
    for_each([&](T shape, T count) CONJUGACY_INLINE_LAMBDA {
      for (T i = 0; i < count; i += 1, done += 1) {
        product.multiply((shape + i) * (done + 1) / ((total + done) * (i + 1)));
      }
    });
    if (const T result = product.value(); -2 * result > trials && is_finite(result)) {
      return result;
    }
  }
  const T all = total + trials;
  Sum sum;
  Sum unseen = total_shape;
  std::array<T, 2> most{};  // the shape and count of the label with the highest count
  for_each([&](T shape, T count) {
    const T gap =
        (Sum{count} * (total_shape / Sum{all}) - Sum{trials} * (Sum{shape} / Sum{all})).value();
    sum += -polya_deviance(shape, count, gap, (shape + count) / all, total, trials);
    unseen += -shape;
    std::array<T, 2> other{shape, count};
    if (count > most[1]) {
      std::swap(other, most);
    }
    sum += polya_peak(other[0], other[1]);
  });
  if (const T shape = unseen.value(); shape > 0) {
    sum += -polya_deviance(shape, T{0}, -trials * (shape / all), shape / all, total, trials);
  }
  return sum.value() - polya_peak_rise(most[0], most[1],
                                       std::max((total_shape - Sum{most[0]}).value(), T{0}),
                                       trials - most[1]);
}

}  // namespace conjugacy::detail
