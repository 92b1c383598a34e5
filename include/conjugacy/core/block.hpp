#pragma once

#include <algorithm>

#include "conjugacy/core/scalar.hpp"

namespace conjugacy::detail {

/// A multiple of every target's lane count. Kernels work on whole granules of rows.
inline constexpr Index granule = 16;

constexpr Index round_up(Index n, Index multiple = granule) {
  return (n + multiple - 1) / multiple * multiple;
}

/// Some observations, one per row, stored column by column: the only form that kernels see.
/// Each column has room up to the end of its last granule.
template <class T>
struct Block {
  T* data;
  Index stride;
  Index rows;
  Index columns;

  [[nodiscard]] T* column(Index j) const { return data + j * stride; }
  [[nodiscard]] T& operator()(Index i, Index j) const { return data[i + j * stride]; }
  [[nodiscard]] Block<const T> view() const { return {data, stride, rows, columns}; }
};

/// Elements in a block that stays in the first-level cache beside the kernel's other data.
inline constexpr Index block_capacity = 2048;

/// Rows per block: as many granules as fit that capacity, but at least `fewest`.
constexpr Index block_rows(Index columns, Index fewest = granule) {
  return std::max(fewest, block_capacity / std::max<Index>(columns, 1) / granule * granule);
}

}  // namespace conjugacy::detail
