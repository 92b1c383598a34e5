#pragma once

#include "conjugacy/core/error.hpp"
#include "conjugacy/math/logarithms.hpp"
#include "conjugacy/random/labels.hpp"
#include "conjugacy/simd/rows.hpp"

// Formulas shared by Bernoulli and MultivariateBernoulli.

namespace conjugacy::detail {

/// The probabilities of a 1 and of a 0. Each is kept, since one near 1 cannot hold the other.
template <Scalar T>
struct BitChances {
  T one;
  T zero;

  /// From a probability that has been checked.
  static BitChances of(T p) { return {p, 1 - p}; }

  /// In proportion to two weights.
  static BitChances from_weights(const char* owner, T ones, T zeros) {
    const T top = std::max(require_non_negative({owner, "the weight of the ones"}, ones),
                           require_non_negative({owner, "the weight of the zeros"}, zeros));
    const T unit = require_positive({owner, "the larger weight"}, top) > 1 ? T{0.5} : T{1};
    return {ones * unit / (ones * unit + zeros * unit),
            zeros * unit / (ones * unit + zeros * unit)};
  }

  /// Checks a saved pair, where p was rounded to `Real`.
  template <Scalar Real>
  static BitChances saved(const char* owner, Real p, T q) {
    require_probability({owner, "p"}, p);
    return {p, require(q >= 0 && abs(p + q - 1) <= 4 * epsilon<Real>, {owner, "q"}, q, "1 - p")};
  }

  [[nodiscard]] T log_probability(T x) const {
    if (x != 0 && x != 1) {
      return outside_support(x);
    }
    const auto [own, other] = x == 1 ? *this : BitChances{zero, one};
    return own < other ? log(own) : log1p(-other) + 0;  // not -0
  }

  [[nodiscard]] T entropy() const {
    return (one > 0 ? -one * log_probability(1) : 0) + (zero > 0 ? -zero * log_probability(0) : 0) +
           0;
  }
};

template <Scalar T>
struct BitKernel {
  T constant = 0;
  T log_one = 0;
  T log_zero = 0;

  static BitKernel of(const BitChances<Wide<T>>& chances) {
    return {0, narrow<T>(chances.log_probability(1)), narrow<T>(chances.log_probability(0))};
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows, Index j = 0) const {
    return rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return select(x[j] == T{1}, V(log_one), select(x[j] == T{0}, V(log_zero), not_a_number<T>));
    });
  }
};

}  // namespace conjugacy::detail
