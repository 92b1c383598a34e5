#pragma once

#include "conjugacy/distributions/detail/simplex.hpp"

namespace conjugacy::detail {

/// log(B(shape + count) / B(shape)): the log probability of a sequence of labels under a Dirichlet
/// prior. With m and m' the prior and posterior means, its large terms are the sums of
/// count log m' and of shape (log(m' / m) - (m' / m - 1)). Neither is ever positive, so they cannot
/// cancel.
template <Scalar T, std::invocable<Index> A, std::invocable<Index> C>
T count_log_evidence(Index size, const A& shape, const C& count) {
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

/// The same for a beta prior.
template <Scalar T>
T bit_log_evidence(T alpha, T beta, T ones, T zeros) {
  return count_log_evidence<T>(
      2, [&](Index k) { return k == 0 ? alpha : beta; },
      [&](Index k) { return k == 0 ? ones : zeros; });
}

}  // namespace conjugacy::detail
