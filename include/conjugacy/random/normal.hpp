#pragma once

#include <array>

#include "conjugacy/random/uniform.hpp"

// Standard normal variates: a ziggurat for one, and Box and Muller's method for a block.

namespace conjugacy::detail {

/// 1024 layers of equal area under exp(-x^2 / 2) (Marsaglia and Tsang, "The ziggurat method for
/// generating random variables", 2000).
struct Ziggurat {
  static constexpr std::size_t layers = 1024;
  static constexpr double tail_start = 4.0388498461095045;
  std::array<double, layers + 1> edge{};
  std::array<double, layers + 1> height{};

  CONJUGACY_COLD Ziggurat() {
    edge[1] = tail_start;
    height[1] = exp(-tail_start * tail_start / 2);
    const double area = tail_start * height[1] +
                        sqrt(std::numbers::pi / 2) * std::erfc(tail_start / std::numbers::sqrt2);
    edge[0] = area / height[1];
    for (std::size_t i = 2; i < layers; ++i) {
      height[i] = height[i - 1] + area / edge[i - 1];
      edge[i] = sqrt(-2 * log(height[i]));
    }
    height[layers] = 1;
  }

  CONJUGACY_INLINE static const Ziggurat& get() {
    static const Ziggurat table;
    return table;
  }

  /// A point across the layer that the word's low bits choose.
  [[nodiscard]] CONJUGACY_INLINE double propose(std::uint64_t word) const {
    return static_cast<double>(static_cast<std::int64_t>(word) >> 11) * 0x1p-52 *
           edge[word % layers];
  }
};

/// Finishes a draw whose first proposal was not plainly under the curve.
template <Engine G>
CONJUGACY_NOINLINE double normal_from_edge(G& rng, std::uint64_t word) {
  const Ziggurat& table = Ziggurat::get();
  for (;; word = random_word(rng)) {
    const std::size_t layer = word % Ziggurat::layers;
    const double z = table.propose(word);
    if (abs(z) < table.edge[layer + 1]) {
      return z;
    }
    while (layer == 0) {  // the tail, by Marsaglia's method of 1964
      const double beyond = -log(uniform(rng)) / Ziggurat::tail_start;
      if (-2 * log(uniform(rng)) > beyond * beyond) {
        return std::copysign(Ziggurat::tail_start + beyond, z);
      }
    }
    const double top = table.height[layer + 1];
    if (top + uniform(rng) * (table.height[layer] - top) < exp(-z * z / 2)) {
      return z;
    }
  }
}

template <Engine G>
CONJUGACY_INLINE double standard_normal(G& rng) {
  const Ziggurat& table = Ziggurat::get();
  const std::uint64_t word = random_word(rng);
  const double z = table.propose(word);
  if (abs(z) < table.edge[word % Ziggurat::layers + 1]) [[likely]] {
    return z;
  }
  return normal_from_edge(rng, word);
}

/// Two standard normal variates from two words. The angle is drawn within a quarter turn; one spare
/// bit reflects it in the diagonal and another in an axis, which covers the circle.
template <Lanes V>
CONJUGACY_INLINE std::pair<V, V> box_muller(const Bits<V>& radial, const Bits<V>& angular) {
  using T = Lane<V>;
  constexpr int top_bit = 8 * sizeof(T) - 1;
  const V radius = sqrt(log(to_uniform<V>(radial)) * T{-2});
  const auto [sine, cosine] = sin_cos_quarter_turns(one_to_two<V>(angular) - T{1.5});
  const auto x = reinterpret<Bits<V>>(cosine) ^ (angular << top_bit);
  const auto y = reinterpret<Bits<V>>(sine);
  const Bits<V> swap = (x ^ y) & (Word<T>{0} - ((angular >> 1) & Word<T>{1}));
  return {radius * reinterpret<V>(x ^ swap), radius * reinterpret<V>(y ^ swap)};
}

/// The i-th and following words of a block of random bits, as wide as a lane.
template <Lanes V>
CONJUGACY_INLINE Bits<V> words_at(const std::uint64_t* words, Index i) {
  return load<Bits<V>>(reinterpret_cast<const std::byte*>(words) + i * Index{sizeof(Lane<V>)});
}

/// Writes `count` standard normal variates, from as many words of T's width.
template <Vectorisable T>
void standard_normals(const std::uint64_t* words, T* result, Index count) {
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const std::uint64_t* const bits = words;
    T* const out = result;
    for (Index i = 0, half = count / 2; i < half; i += width<V>) {
      const auto [x, y] = box_muller<V>(words_at<V>(bits, i), words_at<V>(bits, half + i));
      store(out + i, x);
      store(out + half + i, y);
    }
  });
}

}  // namespace conjugacy::detail
