#pragma once

#include <array>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/simd/dispatch.hpp"

// Products and solves with a lower triangular matrix, with one observation in each lane. Eigen
// would use only the instructions that the user compiled for.

namespace conjugacy::detail {

/// A location and a lower triangular factor L, stored column by column.
template <Scalar T>
struct AffineMap {
  const T* location;
  const T* factor;
  Index size;

  [[nodiscard]] CONJUGACY_INLINE T operator()(Index i, Index j) const {
    return factor[i + j * size];
  }
};

/// For `Height` rows i of L from `top`, and each pack p of a tile, calls `finish(i, p, s)` with
/// s = the sum over j < i of L(i, j) z_j. `finish` returns z_i, which the later rows then use.
template <Lanes V, std::size_t Packs, std::size_t Height, std::invocable<Index, Index, V> F>
CONJUGACY_INLINE void sweep_rows(const AffineMap<Lane<V>>& map, Index top, const Lane<V>* z,
                                 Index stride, const F& finish) {
  std::array<std::array<V, Packs>, Height> sums;
  const auto accumulate = [&](std::size_t from, Index j, std::size_t p,
                              const V& z_j) CONJUGACY_INLINE_LAMBDA {
    CONJUGACY_UNROLL
    for (std::size_t r = 0; r < Height; ++r) {
      if (r >= from) {
        sums[r][p] = mul_add(z_j, map(top + static_cast<Index>(r), j), sums[r][p]);
      }
    }
  };
  CONJUGACY_UNROLL
  for (std::size_t k = 0; k < Height * Packs; ++k) {
    sums[k / Packs][k % Packs] = Lane<V>{0};
  }
  for (Index j = 0; j < top; ++j) {
    CONJUGACY_UNROLL
    for (std::size_t p = 0; p < Packs; ++p) {
      accumulate(0, j, p, load<V>(z + j * stride + p * width<V>));
    }
  }
  CONJUGACY_UNROLL
  for (std::size_t k = 0; k < Height * Packs; ++k) {
    const std::size_t r = k / Packs;
    const std::size_t p = k % Packs;
    const Index i = top + static_cast<Index>(r);
    accumulate(r + 1, i, p, finish(i, static_cast<Index>(p), sums[r][p]));
  }
}

/// The same for every row of L, four at a time so that each load feeds four multiplications.
template <Lanes V, std::size_t Packs, std::invocable<Index, Index, V> F>
CONJUGACY_INLINE void sweep(const AffineMap<Lane<V>>& map, const Lane<V>* z, Index stride,
                            const F& finish) {
  const Index odd_rows = map.size % 4;  // done first, where rows are short
  for (Index top = 0; top < odd_rows; ++top) {
    sweep_rows<V, Packs, 1>(map, top, z, stride, finish);
  }
  for (Index top = odd_rows; top < map.size; top += 4) {
    sweep_rows<V, Packs, 4>(map, top, z, stride, finish);
  }
}

/// Writes |L^-1 (x - location)|^2 for one tile of rows. `z` is working memory for that tile,
/// which a `Size` known at compile time does without.
template <Lanes V, std::size_t Packs, std::size_t Size = 0, Scalar T = Lane<V>>
CONJUGACY_INLINE void squared_distances(const AffineMap<T>& map, const T* inverse_diagonal,
                                        const T* x, Index stride, Same<T>* z, T* out) {
  constexpr Index tile = Packs * width<V>;
  std::array<V, Packs> squares;
  CONJUGACY_UNROLL
  for (std::size_t p = 0; p < Packs; ++p) {
    squares[p] = T{0};
  }
  const auto finish = [&](Index i, Index p, const V& sum) CONJUGACY_INLINE_LAMBDA {
    const V centred = load<V>(x + i * stride + p * width<V>) - map.location[i];
    V z_i = (centred - sum) * inverse_diagonal[i];
    if constexpr (Size == 0) {
      store(z + i * tile + p * width<V>, z_i);
    }
    V& square = squares[static_cast<std::size_t>(p)];
    square = mul_add(z_i, z_i, square);
    return z_i;
  };
  if constexpr (Size == 0) {
    sweep<V, Packs>(map, z, tile, finish);
  } else {
    sweep_rows<V, Packs, Size>(map, 0, x, stride, finish);
  }
  CONJUGACY_UNROLL
  for (std::size_t p = 0; p < Packs; ++p) {
    store(out + p * width<V>, squares[p]);
  }
}

/// Writes location + L z for one tile of rows.
template <Lanes V, std::size_t Packs, Scalar T = Lane<V>>
CONJUGACY_INLINE void correlate(const AffineMap<T>& map, const T* z, Index stride, T* out,
                                Index out_stride) {
  sweep<V, Packs>(map, z, stride, [&](Index i, Index p, const V& sum) CONJUGACY_INLINE_LAMBDA {
    const V z_i = load<V>(z + i * stride + p * width<V>);
    store(out + i * out_stride + p * width<V>, mul_add(z_i, map(i, i), sum) + map.location[i]);
    return z_i;
  });
}

/// Calls `tile.operator()<Packs>(first_row)` to cover `rows`: full tiles, then single packs.
template <Lanes V, Kernel F>
CONJUGACY_INLINE void for_each_tile(Index rows, const F& tile) {
  constexpr Index full = Index{tile_packs<V>} * width<V>;
  Index i = 0;
  for (; i + full <= rows; i += full) {
    tile.template operator()<tile_packs<V>>(i);
  }
  for (; i < rows; i += width<V>) {
    tile.template operator()<1>(i);
  }
}

/// The squared Mahalanobis distance of each row of a block.
template <Scalar T>
void squared_distances(const AffineMap<T>& affine, const Block<const T>& block, T* result) {
  constexpr Index widest_tile = 4 * cache_line / sizeof(T);
  Scratch<T, block_capacity> memory(affine.size * (widest_tile + 1));
  T* const inverse = memory.data() + affine.size * widest_tile;
  for (Index i = 0; i < affine.size; ++i) {
    inverse[i] = 1 / affine(i, i);
  }
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    for_each_tile<V>(block.rows, [map = affine, inverse, x = block, z = memory.data(),
                                  result]<std::size_t Packs>(Index i) CONJUGACY_INLINE_LAMBDA {
      squared_distances<V, Packs>(map, inverse, x.data + i, x.stride, z, result + i);
    });
  });
}

/// location + L z, for each row z of a block.
template <Scalar T>
void correlate(const AffineMap<T>& affine, const Block<const T>& block, const Block<T>& result) {
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    for_each_tile<V>(block.rows, [map = affine, z = block,
                                  result]<std::size_t Packs>(Index i) CONJUGACY_INLINE_LAMBDA {
      correlate<V, Packs>(map, z.data + i, z.stride, result.data + i, result.stride);
    });
  });
}

}  // namespace conjugacy::detail
