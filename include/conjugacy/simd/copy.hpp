#pragma once

#include <algorithm>
#include <array>

#include "conjugacy/core/block.hpp"
#include "conjugacy/simd/dispatch.hpp"

// Moves numbers between the user's layout and a block's.

namespace conjugacy::detail {

/// Copies `count` numbers to another type.
template <Number From, Number To>
void convert(const From* source, Index count, To* destination) {
  Index done = 0;
  if constexpr (std::same_as<From, To>) {
    done = std::copy_n(source, count, destination) - destination;
  } else if constexpr (Vectorisable<To> && (std::integral<From> || Vectorisable<From>)) {
    done = count / granule * granule;
    dispatch<To>([=]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const From* const from = source;
      To* const to = destination;
      for (Index i = 0, end = done; i < end; i += width<V>) {
        store(to + i, load_converted<V>(from + i));
      }
    });
  }
  for (Index i = done; i < count; ++i) {
    destination[i] = static_cast<To>(source[i]);
  }
}

/// Turns `Count` packs that hold `width<V>` records of `Count` numbers into one pack for each
/// number. Each round of interleaving rotates the bits of an element's position by one.
template <Packed V, std::size_t Count>
CONJUGACY_INLINE void transpose_packs(std::array<V, Count>& packs) {
  constexpr std::make_integer_sequence<int, width<V>> lanes;
  CONJUGACY_UNROLL
  for (int round = 1; round < width<V>; round *= 2) {
    const std::array<V, Count> old = packs;
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < Count / 2; ++i) {
      packs[2 * i] = interleave<0>(old[i], old[i + Count / 2], lanes);
      packs[2 * i + 1] = interleave<width<V> / 2>(old[i], old[i + Count / 2], lanes);
    }
  }
}

/// Fills a block from rows that are each contiguous, `step` apart. Returns the rows done: the last
/// few are left if a whole pack would read past `end`.
template <Lanes V>
CONJUGACY_INLINE Index transpose_rows(const Lane<V>* source, Index step, const Lane<V>* end,
                                      Block<Lane<V>> block) {
  Index i = 0;
  if constexpr (Packed<V>) {
    constexpr Index size = width<V>;
    const Index reach = (size - 1) * step + round_up(block.columns, size);
    for (; i + size <= block.rows && reach <= end - (source + i * step); i += size) {
      for (Index j = 0; j < block.columns; j += size) {
        std::array<V, size> packs;
        CONJUGACY_UNROLL
        for (Index k = 0; k < size; ++k) {
          packs[static_cast<std::size_t>(k)] = load<V>(source + (i + k) * step + j);
        }
        transpose_packs(packs);
        CONJUGACY_UNROLL
        for (Index k = 0; k < size; ++k) {
          if (j + k < block.columns) {
            store(&block(i, j + k), packs[static_cast<std::size_t>(k)]);
          }
        }
      }
    }
  }
  return i;
}

/// Numbers in memory at regular steps, one observation per row.
template <class T>
struct Strided {
  T* data;
  Index rows;
  Index columns;
  Index row_step;
  Index column_step;

  [[nodiscard]] T& operator()(Index i, Index j) const {
    return data[i * row_step + j * column_step];
  }
};

/// Fills a block from the rows of `source` that start at `first`.
template <Number From, Number To>
void gather(const Strided<const From>& source, Index first, const Block<To>& block) {
  if (source.row_step == 1) {
    for (Index j = 0; j < block.columns; ++j) {
      convert(&source(first, j), block.rows, block.column(j));
    }
    return;
  }
  Index done = 0;
  if constexpr (std::same_as<From, To> && Vectorisable<To>) {
    if (source.column_step == 1 && source.row_step == source.columns) {
      done = dispatch<To>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
        const To* end = source.data + source.rows * source.columns;
        return transpose_rows<V>(&source(first, 0), source.row_step, end, block);
      });
    }
  }
  for (Index j = 0; j < block.columns; ++j) {
    for (Index i = done; i < block.rows; ++i) {
      block(i, j) = static_cast<To>(source(first + i, j));
    }
  }
}

/// The reverse: writes a block to the rows of `destination` that start at `first`.
template <Number From, Number To>
void scatter(const Block<const From>& block, const Strided<To>& destination, Index first) {
  for (Index j = 0; j < block.columns; ++j) {
    if (destination.row_step == 1) {
      convert(block.column(j), block.rows, &destination(first, j));
    } else {
      for (Index i = 0; i < block.rows; ++i) {
        destination(first + i, j) = static_cast<To>(block(i, j));
      }
    }
  }
}

}  // namespace conjugacy::detail
