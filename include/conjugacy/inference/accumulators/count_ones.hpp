#pragma once

#include <optional>

#include "conjugacy/core/block.hpp"
#include "conjugacy/simd/dispatch.hpp"

// Counts the ones in a column of bits, at the speed of reading it. Both return nothing if a value
// is neither 0 nor 1.

namespace conjugacy::detail {

/// Integers of any width are added a 64-bit word at a time, in runs too short to carry.
template <std::integral T>
std::optional<Index> count_ones(const T* bits, Index count) {
  constexpr Index per_word = 8 / sizeof(T);
  constexpr int field = 8 * sizeof(T);
  constexpr std::uint64_t lowest_bits = ~std::uint64_t{0} / (~std::uint64_t{0} >> (64 - field));
  const Index words = count / per_word / 16 * 16;
  auto [ones, stray] = dispatch<std::uint64_t>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    constexpr Index run = Index{2 * 96} * width<V>;
    const T* const x = bits;
    V total = std::uint64_t{0};
    V seen = std::uint64_t{0};
    for (Index first = 0; first < words; first += run) {
      V sums = std::uint64_t{0};
      for (Index i = first, end = std::min(first + run, words); i < end; i += 2 * width<V>) {
        const V a = load<V>(x + i * per_word);
        const V b = load<V>(x + (i + width<V>)*per_word);
        sums = sums + (a + b);
        seen = seen | a | b;
      }
      CONJUGACY_UNROLL
      for (int shift = 0; shift < 64; shift += field) {
        total = total + ((sums >> shift) & std::uint64_t{0xFF});
      }
    }
    seen = seen & ~lowest_bits;
    return std::pair{lane_sum(total), lane_sum((seen | (seen >> 32)) & std::uint64_t{0xFFFFFFFF})};
  });
  for (Index i = words * per_word; i < count; ++i) {
    ones += static_cast<std::uint64_t>(bits[i]);
    stray |= static_cast<std::uint64_t>(bits[i]) >> 1;
  }
  return stray == 0 ? std::optional(static_cast<Index>(ones)) : std::nullopt;
}

/// The column has room to the end of its last granule, and few enough rows for T to count them.
template <Scalar T>
std::optional<Index> count_ones(const T* bits, Index count) {
  const auto [ones, stray] = dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    V sums = T{0};
    V misses = T{0};
    for (Index i = 0; i < count; i += width<V>) {
      const V x =
          i + width<V> <= count ? load<V>(bits + i) : first_lanes(load<V>(bits + i), count - i);
      sums = sums + x;
      misses = misses + abs(mul_add(x, x, -x));
    }
    return std::pair{lane_sum(sums), lane_sum(misses)};
  });
  return stray == 0 ? std::optional(static_cast<Index>(ones)) : std::nullopt;
}

}  // namespace conjugacy::detail
