#pragma once

#include <bit>
#include <cstdint>

#include "conjugacy/core/concepts.hpp"
#include "conjugacy/random/rng.hpp"
#include "conjugacy/simd/elementary.hpp"

namespace conjugacy::detail {

/// 64 random bits from an engine of any range. Nothing is rejected, so no engine can hang it.
template <Engine G>
CONJUGACY_INLINE std::uint64_t random_word(G& rng) {
  constexpr auto span = static_cast<std::uint64_t>(G::max() - G::min());
  constexpr int bits = static_cast<int>(std::bit_width(span));
  // The outputs are the digits of a number, reduced modulo 2^64. Unless their range is a power of
  // two, spare digits push the bias of that reduction below 2^-24.
  constexpr bool whole_bits = (span & (span + 1)) == 0;
  constexpr int digits = whole_bits ? (63 + bits) / bits : (86 + bits) / (bits - 1);
  std::uint64_t word = 0;
  for (int i = 0; i < digits; ++i) {
    word = word * (span + 1) + static_cast<std::uint64_t>(rng() - G::min());
  }
  return word;
}

/// Fills memory with random words; `count` is a multiple of 8.
template <Engine G>
void random_words(G& rng, std::uint64_t* words, Index count) {
  if constexpr (std::same_as<G, Rng>) {
    rng.generate(words, count);
  } else {
    for (Index i = 0; i < count; ++i) {
      words[i] = random_word(rng);
    }
  }
}

/// A number in [1, 2) from the top bits of a word.
template <Lanes V>
CONJUGACY_INLINE V one_to_two(const Bits<V>& word) {
  using T = Lane<V>;
  constexpr int spare = 8 * static_cast<int>(sizeof(T)) - mantissa_bits<T>;
  return reinterpret<V>((word >> spare) | std::bit_cast<Word<T>>(T{1}));
}

/// A uniform variate that is never 0, from 52 bits; in `float` from 31, so that tails reach far.
template <Lanes V>
CONJUGACY_INLINE V to_uniform(const Bits<V>& word) {
  if constexpr (std::same_as<Lane<V>, float>) {
    return mul_add(from_small_integer<V>(word >> 1), 0x1p-31F, 0x1p-32F);
  } else {
    return one_to_two<V>(word) - (1 - 0x1p-53);
  }
}

/// A uniform variate in (0, 1).
template <Engine G>
CONJUGACY_INLINE double uniform(G& rng) {
  return to_uniform<double>(random_word(rng));
}

}  // namespace conjugacy::detail
