#pragma once

#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/random/labels.hpp"
#include "conjugacy/simd/rows.hpp"

// Formulas shared by Bernoulli and MultivariateBernoulli.

namespace conjugacy::detail {

template <Scalar T>
T bit_log_probability(T p, T x) {
  if (x == 0 || x == 1) {
    return x == 1 ? log(p) : log1p(-p) + 0;  // not -0
  }
  return outside_support(x);
}

template <Scalar T>
T bit_entropy(T p) {
  return entropy_term(p) + (p < 1 ? -(1 - p) * log1p(-p) : 0);
}

template <Scalar T>
struct BitKernel {
  T constant = 0;
  T log_one = 0;
  T log_zero = 0;

  static BitKernel of(Wide<T> p) {
    return {0, narrow<T>(bit_log_probability<Wide<T>>(p, 1)),
            narrow<T>(bit_log_probability<Wide<T>>(p, 0))};
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows, Index j = 0) const {
    return rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return select(x[j] == T{1}, V(log_one), select(x[j] == T{0}, V(log_zero), not_a_number<T>));
    });
  }
};

}  // namespace conjugacy::detail
