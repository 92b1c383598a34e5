#pragma once

#include <utility>

#include "conjugacy/core/scalar.hpp"

// Higher moments of the Pearson family, by recurrences whose terms never cancel.

namespace conjugacy::detail {

/// The central moment m_k, from m_(j+1) = j (skew m_j + spread m_(j-1)) / (base + j growth).
template <Scalar T>
T pearson_central_moment(int k, T skew, T spread, T base, T growth) {
  T previous = 1;
  T current = 0;
  for (int j = 1; j < k; ++j) {
    const auto order = static_cast<T>(j);
    // A zero times an overflowed moment is still zero.
    const T sum =
        (skew == 0 || current == 0 ? 0 : skew * current) + (previous == 0 ? 0 : spread * previous);
    previous = std::exchange(current, sum * (order / (base + order * growth)));
  }
  return k == 0 ? 1 : current;
}

/// The product of `factor(j)` for j from 0 to k - 1.
template <Scalar T, std::invocable<T> F>
T moment_product(int k, const F& factor) {
  T product = 1;
  for (int j = 0; j < k; ++j) {
    product *= factor(static_cast<T>(j));
  }
  return product;
}

/// The raw moment of a distribution symmetric about `centre`, by the binomial theorem.
template <Scalar T, std::invocable<int> F>
T symmetric_raw_moment(int k, T centre, const F& central_moment) {
  using std::pow;
  T sum = 0;
  T choose = 1;
  for (int j = 0; j <= k; j += 2) {
    const auto rest = static_cast<T>(k - j);
    sum += centre == 0 && j < k ? 0 : choose * pow(centre, rest) * central_moment(j);
    choose *= rest * (rest - 1) / (static_cast<T>(j + 1) * static_cast<T>(j + 2));
  }
  return sum;
}

}  // namespace conjugacy::detail
