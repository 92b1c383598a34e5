#pragma once

#include <array>
#include <numeric>
#include <optional>

#include "conjugacy/core/scratch.hpp"
#include "conjugacy/inference/blocks/row_weights.hpp"

// Counts the ones in a column of bits, at the speed of reading it. Each refuses a value that
// is neither 0 nor 1.

namespace conjugacy::detail {

/// Whether words that hold integers of type T hold only 0s and 1s.
template <std::integral T, Lanes V>
CONJUGACY_INLINE bool has_only_bits(const V& words) {
  constexpr std::uint64_t lowest_bits =
      ~std::uint64_t{0} / (~std::uint64_t{0} >> (64 - 8 * sizeof(T)));
  const V stray = words & ~lowest_bits;
  return lane_sum((stray | (stray >> 32)) & std::uint64_t{0xFFFFFFFF}) == 0;
}

/// Integers of any width are added a 64-bit word at a time, in runs too short to carry.
template <std::integral T>
std::optional<Index> count_ones(const T* bits, Index count) {
  constexpr Index per_word = 8 / sizeof(T);
  constexpr int field = 8 * sizeof(T);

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
    return std::pair{lane_sum(total), std::uint64_t{has_only_bits<T>(seen) ? 0U : 1U}};
  });
  for (Index i = words * per_word; i < count; ++i) {
    ones += static_cast<std::uint64_t>(bits[i]);
    stray |= static_cast<std::uint64_t>(bits[i]) >> 1;
  }
  return stray == 0 ? std::optional(static_cast<Index>(ones)) : std::nullopt;
}

/// Adds the ones of each column of a row-major table to `ones`. Enough rows to fill whole packs are
/// taken as one long row.
template <std::integral T>
bool count_ones_by_row(const T* bits, Index rows, Index columns, Index* ones) {
  constexpr Index per_line = cache_line / sizeof(T);
  const Index joined = per_line / std::gcd(per_line, columns);
  const Index long_rows = rows / joined;
  const Index span = joined * columns;
  bool valid = dispatch<std::uint64_t>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    constexpr Index per_pack = 8 * width<V> / Index{sizeof(T)};
    V seen = std::uint64_t{0};
    for (Index first = 0; first < long_rows; first += 255) {  // so that no byte carries
      for (Index offset = 0, column = 0; offset < span; offset += per_pack) {
        V sums = std::uint64_t{0};
        for (Index i = first, end = std::min(first + 255, long_rows); i < end; ++i) {
          const V x = load<V>(bits + i * span + offset);
          sums = sums + x;
          seen = seen | x;
        }
        std::array<std::make_unsigned_t<std::conditional_t<sizeof(T) == 1, char, T>>, per_pack>
            parts;
        store(parts.data(), sums);
        for (const auto part : parts) {
          ones[column] += static_cast<Index>(part & 0xFFU);
          column = column + 1 == columns ? 0 : column + 1;
        }
      }
    }
    return has_only_bits<T>(seen);
  });
  for (const T* row = bits + long_rows * span; row < bits + rows * columns; row += columns) {
    for (Index j = 0; j < columns; ++j) {
      valid = valid && static_cast<std::uint64_t>(row[j]) <= 1;
      ones[j] += static_cast<Index>(row[j] & 1);
    }
  }
  return valid;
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

/// Writes the weights of the ones and of the zeros in a column.
template <Number Element, Scalar T, bool Given>
bool weigh_bits(const Element* bits, const RowWeights<T, Given>& weights, Tally<T>* both) {
  const std::optional<Index> ones = count_ones(bits, weights.rows);
  if (!ones) {
    return false;
  }
  if constexpr (Given) {
    std::ranges::copy(weights.split_by(bits), both);
  } else {
    both[0] = {{static_cast<T>(*ones)}};
    both[1] = {{static_cast<T>(weights.rows - *ones)}};
  }
  return true;
}

}  // namespace conjugacy::detail
