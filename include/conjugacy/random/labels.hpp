#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/random/uniform.hpp"

// Blocks of bits and of labels, straight from random words.

namespace conjugacy::detail {

/// A sampler that writes a block of integers itself, with `fill(rng, block)`.
template <class S, class Integer>
concept LabelSampler = requires(const S& sampler, AnyEngine& rng, const Block<Integer>& block) {
  sampler.fill(rng, block);
};

/// Writes `count` Bernoulli draws, rounded up to a granule. Each compares 16 random bits with the
/// leading bits of p; the rare tie is settled with the rest of p, so nothing is lost.
template <Engine G>
void draw_bits(G& rng, double p, int* result, Index count) {
  const Index half = round_up(count, 2 * granule) / 2;
  Scratch<std::uint64_t, block_capacity / 4> words(half / 2);
  random_words(rng, words.data(), half / 2);
  const auto threshold = static_cast<std::uint32_t>(p * 0x1p16);
  const double rest = p * 0x1p16 - threshold;
  const auto* bytes = reinterpret_cast<const std::byte*>(words.data());
  constexpr Index chunk = 8 * granule;
  const std::uint32_t tied_chunks = dispatch<std::uint32_t>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const std::byte* const bits = bytes;
    int* const out = result;
    const V limit = threshold;
    std::uint32_t tied = 0;
    for (Index first = 0, size = half, end = count; first < size; first += chunk) {
      V ties = 0U;
      for (Index i = first; i < std::min(first + chunk, size); i += width<V>) {
        const V low = (load<V>(bits + 4 * i) & 0xFFFFU) - limit;
        const V high = (load<V>(bits + 4 * i) >> 16) - limit;
        ties = ties | ((low - 1U) ^ low) | ((high - 1U) ^ high);  // the top bit marks a 0
        if (i < end) {
          store(out + i, low >> 31);
        }
        if (size + i < end) {
          store(out + size + i, high >> 31);
        }
      }
      tied |= (lane_sum(ties >> 31) != 0 ? 1U : 0U) << (first / chunk);
    }
    return tied;
  });
  for (std::uint32_t chunks = tied_chunks; chunks != 0; chunks &= chunks - 1) {
    const Index first = std::countr_zero(chunks) * chunk;
    for (Index i = first; i < std::min(first + chunk, half); ++i) {
      const auto pair = load<std::uint32_t>(bytes + 4 * i);
      if ((pair & 0xFFFFU) == threshold && i < count) {
        result[i] = uniform(rng) < rest ? 1 : 0;
      }
      if (pair >> 16 == threshold && half + i < count) {
        result[half + i] = uniform(rng) < rest ? 1 : 0;
      }
    }
  }
}

/// Independent bits, with one probability for each column.
template <Scalar T>
struct BitSampler {
  const T* p;

  template <Engine G>
  void fill(G& rng, const Block<int>& block) const {
    for (Index j = 0; j < block.columns; ++j) {
      draw_bits(rng, static_cast<double>(p[j]), block.column(j), block.rows);
    }
  }
};

/// Draws a label in constant time (Walker, 1977; built as in Vose, 1991). The table's size is a
/// power of two, so a word's low bits choose an entry and its high bits toss that entry's coin.
template <int D>
class AliasTable {
 public:
  template <Scalar T>
  AliasTable(const T* probabilities, Index size) : entries_(slots(size)) {
    Scratch<double, (D > 0 ? slots(D) : 256)> mass(entries_.size());
    for (Index k = 0; k < entries_.size(); ++k) {
      mass[k] = k < size
                    ? static_cast<double>(probabilities[k]) * static_cast<double>(entries_.size())
                    : 0;
    }
    build(mass.data());
  }

  [[nodiscard]] CONJUGACY_INLINE int operator()(std::uint64_t word) const {
    return static_cast<int>(toss(&entries_[0], mask(), word));
  }

  /// Fills a block with labels, counted from `lowest`.
  template <Engine G, std::integral Integer>
  void fill(G& rng, const Block<Integer>& block, Integer lowest = 0) const {
    Scratch<std::uint64_t, block_capacity> words(round_up(block.rows));
    random_words(rng, words.data(), round_up(block.rows));
    const std::uint64_t* const entries = &entries_[0];  // copies, which no store can be to
    const std::uint64_t bits = mask();
    Integer* const out = block.data;
    for (Index first = 0, rows = block.rows; first < rows; first += granule) {
      CONJUGACY_UNROLL
      for (Index i = 0; i < granule; ++i) {
        out[first + i] = lowest + static_cast<Integer>(toss(entries, bits, words[first + i]));
      }
    }
  }

 private:
  static constexpr Index slots(Index size) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(size)));
  }

  [[nodiscard]] CONJUGACY_INLINE std::uint64_t mask() const {
    return static_cast<std::uint64_t>(entries_.size() - 1);
  }

  CONJUGACY_INLINE static std::uint64_t toss(const std::uint64_t* entries, std::uint64_t mask,
                                             std::uint64_t word) {
    const std::uint64_t entry = entries[word & mask];
    return ((word | mask) < entry ? word : entry) & mask;
  }

  void build(double* mass) {
    const Index size = entries_.size();
    // Entries that rounding leaves unpaired are all but full. None has probability 0.
    std::iota(entries_.begin(), entries_.end(), std::uint64_t{0});
    const Index heaviest = std::max_element(mass, mass + size) - mass;
    Index donor = 0;
    for (Index k = 0; k < size; ++k) {
      // Filling k may leave its donor short, and a donor already passed must be filled now.
      for (Index light = k; light <= k && mass[light] < 1;) {
        while (donor < size && !(mass[donor] > 1)) {
          ++donor;
        }
        const Index alias = donor < size ? donor : heaviest;
        entries_[light] = (static_cast<std::uint64_t>(mass[light] * 0x1p64) & ~mask()) |
                          static_cast<std::uint64_t>(alias);
        mass[alias] = donor < size ? (mass[alias] - 1) + mass[light] : 1;
        mass[light] = 1;
        light = alias;
      }
    }
  }

  // The coin's bias above, the other label below.
  PerCoordinate<std::uint64_t, (D > 0 ? static_cast<int>(slots(D)) : D)> entries_;
};

}  // namespace conjugacy::detail
