#pragma once

#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/math/precise_log.hpp"

namespace conjugacy::detail {

/// log(B(shape + count) / B(shape)) where no constant cancels it. With m and m' the prior and
/// posterior means, its large terms are the sums of count log m' and of
/// shape (log(m' / m) - (m' / m - 1)). Neither is ever positive, so they cannot cancel.
template <Scalar T, std::invocable<Index> A, std::invocable<Index> C>
T sequence_log_evidence(Index size, const A& shape, const C& count) {
  const auto n = accurate_sum<T>(size, count);
  if (n == 0) {
    return 0;
  }
  const auto prior_total = accurate_sum<T>(size, shape);
  const Total<T> total(size, [&](Index k) { return shape(k) + count(k); });
  const T kept = prior_total / total.all();
  return accurate_sum<T>(size + 1, [&](Index k) {
    if (k == size) {
      return log_gamma_peak_rise(prior_total, n);
    }
    const auto a = static_cast<T>(shape(k));
    const auto c = static_cast<T>(count(k));
    const T gap = c * kept - a * (n / total.all());  // a (m' / m - 1)
    const T shift = 2 * abs(gap) < a
                        ? a * log1p_less_linear(gap / a)
                        : a * log_of_product<T>(
                                  4,
                                  [&](Index i) {
                                    return std::array{a + c, 1 / total.all(), prior_total,
                                                      1 / a}[static_cast<std::size_t>(i)];
                                  }) -
                              gap;
    return c == 0 ? shift
                  : shift + c * log_share(a + c, total.without(a + c)) - log_gamma_peak_rise(a, c);
  });
}

/// The log evidence of counts under a Beta or a Dirichlet prior: the posterior's log normaliser
/// less the prior's (Bishop, "Pattern Recognition and Machine Learning", 2.1 and 2.2),
///   constant + log B(shape + count) - log B(shape),
/// where log B(a) is the sum of log Gamma(a_k), less log Gamma(the sum of a_k). The constant holds
/// the binomial or multinomial coefficients, which may cancel most of the rest. `count(k)` is
/// compensated.
template <Scalar T, std::invocable<Index> A, std::invocable<Index> C>
T dirichlet_log_evidence(Index size, const A& shape, const C& count, Compensated<T> constant = {}) {
  const T sequence = sequence_log_evidence<T>(size, shape, [&](Index k) { return count(k).high; });
  if (2 * constant.high <= -sequence) {
    return sequence + constant.high;
  }
  Compensated<T> total;
  for (Index k = 0; k < size; ++k) {
    total += count(k);
    constant += precise_log_rising<T>({shape(k)}, count(k));
  }
  return (constant - precise_log_rising(Total<T>(size, shape).exactly(), total)).value();
}

}  // namespace conjugacy::detail
