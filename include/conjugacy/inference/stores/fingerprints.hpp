#pragma once

#include "conjugacy/simd/pack.hpp"

// A scatter that is within its error of 0 may be that of constant data, or of data whose spread an
// outlier has erased. The scatter of a hash of each value, with no weights, tells which.

namespace conjugacy::detail {

/// A number in [1, 2) that is 1 for 0, and otherwise as good as random (Knuth's multiplicative
/// hash).
template <Lanes V>
CONJUGACY_INLINE V fingerprint(const V& x) {
  if constexpr (std::same_as<Lane<V>, double>) {
    const Bits<V> mixed = reinterpret<Bits<V>>(V(x + 0.0)) * std::uint64_t{0x9E3779B97F4A7C15};
    return reinterpret<V>(Bits<V>((mixed >> 12) | std::bit_cast<std::uint64_t>(1.0)));
  } else {
    return fingerprint(static_cast<double>(x));
  }
}

/// The number of some values, and the sums of their fingerprints and of the squares of those.
template <Scalar T>
struct Fingerprints {
  static constexpr double noise = 0x1p-24;
  T observation_count;
  T sum;
  T squares;

  [[nodiscard]] bool are_constant() const {
    return observation_count == 0 ? abs(sum) + abs(squares) < noise
                                  : abs(squares - sum / observation_count * sum) < noise;
  }
  [[nodiscard]] bool are_zero() const {
    return are_constant() && abs(sum - observation_count) < noise;
  }
};

}  // namespace conjugacy::detail
