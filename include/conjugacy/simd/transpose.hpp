// Turns rows that are each contiguous into the columns of a block, and back.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "conjugacy/core/block.hpp"
#include "conjugacy/simd/dispatch.hpp"

namespace conjugacy::detail {

enum class Towards : bool { block, rows };

/// For a move towards the rows, which only reads the block.
template <Number T>
Block<T> writable(const Block<const T>& block) {
  return {const_cast<T*>(block.data), block.stride, block.rows, block.columns};
}

/// Transposes a square of packs. Each round of interleaving rotates the bits of an element's
/// position by one.
template <Packed V, std::size_t Count>
CONJUGACY_INLINE void transpose_packs(std::array<V, Count>& packs) {
  constexpr std::make_integer_sequence<int, width<V>> lanes;
  CONJUGACY_UNROLL
  for (int round = 1; round < width<V>; round *= 2) {
    std::array<V, Count> old;
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < Count; ++i) {
      old[i] = packs[i];
    }
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < Count / 2; ++i) {
      packs[2 * i] = interleave<0>(old[i], old[i + Count / 2], lanes);
      packs[2 * i + 1] = interleave<width<V> / 2>(old[i], old[i + Count / 2], lanes);
    }
  }
}

/// Moves the numbers of a block, where row i is at `rows[i]`. Those are only read, unless `Way` is
/// towards them. Returns the rows done: none if a row is shorter than a pack.
template <Towards Way, Vectorisable T>
Index transpose_rows(const Block<T>& whole, T* const* rows) {
  return dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    Index i = 0;
    if constexpr (Packed<V>) {
      constexpr Index size = width<V>;
      const Block<T> block = whole;
      for (; size <= block.columns && i + size <= block.rows; i += size) {
        for (Index next = 0; next < block.columns; next += size) {
          const Index j = std::min(next, block.columns - size);  // the last square overlaps
          const auto place = [&](Towards side, Index k) CONJUGACY_INLINE_LAMBDA {
            return side == Towards::block ? &block(i, j + k) : rows[i + k] + j;
          };
          std::array<V, size> packs;
          CONJUGACY_UNROLL
          for (Index k = 0; k < size; ++k) {
            packs.data()[k] =
                load<V>(place(Way == Towards::block ? Towards::rows : Towards::block, k));
          }
          transpose_packs(packs);
          CONJUGACY_UNROLL
          for (Index k = 0; k < size; ++k) {
            store(place(Way, k), packs.data()[k]);
          }
        }
      }
    }
    return i;
  });
}

/// Records of up to this many numbers are taken apart by shuffles of their own.
inline constexpr int longest_record = 4;

/// The same for rows of `Count` numbers with no gap between them.
template <Towards Way, int Count, Vectorisable T>
Index transpose_records(const Block<T>& whole, T* records) {
  return dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    Index i = 0;
    if constexpr (Packed<V>) {
      constexpr int size = width<V>;
      const Block<T> block = whole;
      for (T* next = records; i + size <= block.rows; i += size, next += Count * size) {
        [&]<int... K>(std::integer_sequence<int, K...>) CONJUGACY_INLINE_LAMBDA {
          constexpr std::make_integer_sequence<int, size> lanes;
          if constexpr (Way == Towards::block) {
            const std::array packs{load<V>(next + K * size)...};
            (store(&block(i, K), transposed_pack<K, size, Count>(packs, lanes)), ...);
          } else {
            const std::array packs{load<V>(&block(i, K))...};
            (store(next + K * size, transposed_pack<K, Count, size>(packs, lanes)), ...);
          }
        }(std::make_integer_sequence<int, Count>{});
      }
    }
    return i;
  });
}

/// Either of the above, for rows `step` apart.
template <Towards Way, Vectorisable T, int Count = 2>
Index transpose_strided(const Block<T>& block, T* first, Index step) {
  if constexpr (Count <= longest_record) {
    return block.columns == Count && step == Count
               ? transpose_records<Way, Count>(block, first)
               : transpose_strided<Way, T, Count + 1>(block, first, step);
  } else {
    std::array<T*, 4 * granule> rows;
    Index done = 0;
    for (Index moved = std::ssize(rows); moved == std::ssize(rows); done += moved) {
      const Index count = std::min(std::ssize(rows), block.rows - done);
      for (Index i = 0; i < count; ++i) {
        rows.data()[i] = first + (done + i) * step;
      }
      moved = transpose_rows<Way>(Block<T>{block.data + done, block.stride, count, block.columns},
                                  rows.data());
    }
    return done;
  }
}

}  // namespace conjugacy::detail
