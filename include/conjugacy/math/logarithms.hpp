#pragma once

#include <algorithm>

#include "conjugacy/core/scalar.hpp"
#include "conjugacy/simd/elementary.hpp"

// Logarithms of expressions that would cancel, overflow or underflow if formed first.

namespace conjugacy::detail {

/// atanh(s) / s - 1 = s^2/3 + s^4/5 + ..., for |s| <= 1/3.
template <Scalar T>
T atanh_excess(T s) {
  T sum = 0;
  T power = s * s;
  for (T odd = 3; power > epsilon<T> * sum; odd += 2) {
    sum += power / odd;
    power *= s * s;
  }
  return sum;
}

/// log(1 + u) - u.
template <Scalar T>
T log1p_less_linear(T u) {
  if (!(8 * abs(u) < 1)) {
    return log1p(u) - u;
  }
  const T s = u / (2 + u);
  return s * (2 * atanh_excess(s) - u);
}

/// e^t - 1 - t.
template <Scalar T>
T expm1_less_linear(T t) {
  const T u = expm1(t);
  return 16 * abs(t) < 1 ? -log1p_less_linear(u) : u - t;
}

/// log(a / b).
template <Scalar T>
T log_quotient(T a, T b) {
  return is_positive_normal(a / b) ? log(a / b) : log(a) - log(b);
}

/// log(a b).
template <Scalar T>
T log_product(T a, T b) {
  return is_positive_normal(a * b) ? log(a * b) : log(a) + log(b);
}

/// log(1 + a / b).
template <Scalar T>
T log1p_quotient(T a, T b) {
  return is_finite(a / b) ? log1p(a / b) : log(a) - log(b);
}

/// log(1 + e^t).
template <Scalar T>
T log1p_exp(T t) {
  return std::max(t, T{0}) + log1p(exp(-abs(t)));
}

/// log(part / (part + rest)).
template <Scalar T>
T log_share(T part, T rest) {
  if (const T share = part / (part + rest); share >= smallest_normal<T> && 2 * share < 1) {
    return log(share);  // quicker, and far enough from 0 to keep its digits
  }
  return is_finite(rest / part) ? -log_one_plus(rest / part) : log(part) - log(rest);
}

// The same on packs, for ordinary values. A lane that leaves the normal range is not finite.
template <Packed V>
CONJUGACY_INLINE V log_quotient(const V& a, const V& b) {
  return log_ratio(a / b, Lane<V>{1});
}
template <Packed V>
CONJUGACY_INLINE V log1p_quotient(const V& a, const V& b) {
  return log_one_plus(a / b);
}
template <Packed V>
CONJUGACY_INLINE V log_share(const V& part, const V& rest) {
  return -log1p_quotient(rest, part);
}

/// -p log p, which is 0 at p = 0.
template <Scalar T>
T entropy_term(T p) {
  return p > 0 ? -p * log(p) : T{0};
}

/// The logarithm of a product. It takes one logarithm unless the product leaves the normal range,
/// so that large and small factors cancel exactly.
template <Scalar T>
class LogOfProduct {
 public:
  CONJUGACY_INLINE void multiply(T factor) {
    if (!is_positive_normal<T>(product_ * factor)) [[unlikely]] {
      sum_ += log(std::exchange(product_, T{1}));
    }
    product_ *= factor;
  }

  [[nodiscard]] T value() const { return sum_ + log(product_); }

 private:
  T sum_ = 0;
  T product_ = 1;
};

/// That of `factor(i)` for i below `count`.
template <Scalar T, std::invocable<Index> F>
T log_of_product(Index count, const F& factor) {
  LogOfProduct<T> product;
  for (Index i = 0; i < count; ++i) {
    product.multiply(static_cast<T>(factor(i)));
  }
  return product.value();
}

}  // namespace conjugacy::detail
