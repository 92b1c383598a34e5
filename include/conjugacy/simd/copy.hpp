#pragma once

#include <algorithm>
#include <array>

#include "conjugacy/core/block.hpp"
#include "conjugacy/simd/dispatch.hpp"
#include "conjugacy/simd/transpose.hpp"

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

/// Fills a block from the rows of `source` that start at `first`. `RowMajor` is false where the
/// type of the data rules that out, which spares compiling the transposes.
template <bool RowMajor, Number From, Number To>
void gather(const Strided<const From>& source, Index first, const Block<To>& block) {
  if (source.row_step == 1) {
    for (Index j = 0; j < block.columns; ++j) {
      convert(&source(first, j), block.rows, block.column(j));
    }
    return;
  }
  Index done = 0;
  if constexpr (RowMajor && std::same_as<From, To> && Vectorisable<To>) {
    if (source.column_step == 1) {
      done = transpose_strided<Towards::block>(block, const_cast<To*>(&source(first, 0)),
                                               source.row_step);
    }
  }
  for (Index j = 0; j < block.columns; ++j) {
    for (Index i = done; i < block.rows; ++i) {
      block(i, j) = static_cast<To>(source(first + i, j));
    }
  }
}

/// The reverse: writes a block to the rows of `destination` that start at `first`.
template <bool RowMajor, Number From, Number To>
void scatter(const Block<const From>& block, const Strided<To>& destination, Index first) {
  Index done = 0;
  if constexpr (RowMajor && std::same_as<From, To> && Vectorisable<To>) {
    if (destination.column_step == 1 && block.rows >= granule) {
      done = transpose_strided<Towards::rows>(writable(block), &destination(first, 0),
                                              destination.row_step);
    }
  }
  for (Index j = 0; j < block.columns && done < block.rows; ++j) {
    if (destination.row_step == 1) {
      convert(block.column(j), block.rows, &destination(first, j));
    } else {
      for (Index i = done; i < block.rows; ++i) {
        destination(first + i, j) = static_cast<To>(block(i, j));
      }
    }
  }
}

}  // namespace conjugacy::detail
