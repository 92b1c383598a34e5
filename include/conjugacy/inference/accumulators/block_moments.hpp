#pragma once

#include <array>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/simd/dispatch.hpp"

// The sums and products of a block's rows about a centre, with one row in each lane.

namespace conjugacy::detail {

/// Where the results go: the sum of each column, and the lower triangle of their products.
template <Scalar T>
struct MomentTargets {
  T* sums;
  T* products;
  Index stride;
};

/// Both results for N columns, in one pass. With `Keep`, also writes the centred column to `kept`.
template <Lanes V, std::size_t N, bool Keep = false, Scalar Element, Scalar T>
CONJUGACY_INLINE void centred_moments(const Block<const Element> block, const T* centre,
                                      const MomentTargets<T> out, T* kept = nullptr) {
  constexpr std::size_t chains = N < 3 ? 4 / N : 1;  // enough sums in flight to hide their latency
  constexpr std::size_t terms = N + N * (N + 1) / 2;
  std::array<V, N> origin;
  std::array<V, chains * terms> totals;
  CONJUGACY_UNROLL
  for (std::size_t k = 0; k < totals.size(); ++k) {
    totals[k] = T{0};
    origin[k % N] = centre[k % N];
  }
  const auto take = [&](Index i, V* total, auto masked) CONJUGACY_INLINE_LAMBDA {
    std::array<V, N> x;
    CONJUGACY_UNROLL
    for (std::size_t j = 0; j < N; ++j) {
      x[j] = load_converted<V>(&block(i, static_cast<Index>(j))) - origin[j];
      x[j] = masked ? first_lanes(x[j], block.rows - i) : x[j];
      total[j] = total[j] + x[j];
      CONJUGACY_UNROLL
      for (std::size_t k = 0; k <= j; ++k) {
        V& product = total[N + j * (j + 1) / 2 + k];
        product = mul_add(x[j], x[k], product);
      }
    }
    if constexpr (Keep) {
      store(kept + i, x[0]);
    }
  };
  Index i = 0;
  for (constexpr Index span = chains * width<V>; i + span <= block.rows; i += span) {
    CONJUGACY_UNROLL
    for (std::size_t c = 0; c < chains; ++c) {
      take(i + static_cast<Index>(c) * width<V>, &totals[c * terms], std::false_type{});
    }
  }
  for (; i < block.rows; i += width<V>) {
    take(i, totals.data(), std::true_type{});
  }
  CONJUGACY_UNROLL
  for (std::size_t k = terms; k < totals.size(); ++k) {
    totals[k % terms] = totals[k % terms] + totals[k];
  }
  CONJUGACY_UNROLL
  for (std::size_t j = 0; j < N; ++j) {
    out.sums[j] = lane_sum(totals[j]);
    CONJUGACY_UNROLL
    for (std::size_t k = 0; k <= j; ++k) {
      out.products[j + k * static_cast<std::size_t>(out.stride)] =
          lane_sum(totals[N + j * (j + 1) / 2 + k]);
    }
  }
}

/// The products of four centred columns from i with a few from j. `Lower` skips those above the
/// diagonal of a tile that starts on it.
template <Lanes V, bool Lower, Scalar T = Lane<V>>
CONJUGACY_INLINE void product_tile(const Block<const T> x, Index i, Index j,
                                   const MomentTargets<T> out) {
  constexpr Index across = tile_packs<V>;
  std::array<V, 4 * across> totals;
  const auto for_each_entry = [&](const auto& visit) CONJUGACY_INLINE_LAMBDA {
    CONJUGACY_UNROLL
    for (Index k = 0; k < 4 * across; ++k) {
      if (!Lower || k % 4 >= k / 4) {
        visit(totals[static_cast<std::size_t>(k)], k % 4, k / 4);
      }
    }
  };
  for_each_entry([](V& total, Index, Index) CONJUGACY_INLINE_LAMBDA { total = T{0}; });
  for (Index row = 0; row < x.rows; row += width<V>) {
    for_each_entry([&](V& total, Index r, Index c) CONJUGACY_INLINE_LAMBDA {
      total = mul_add(load<V>(&x(row, i + r)), load<V>(&x(row, (Lower ? i : j) + c)), total);
    });
  }
  for_each_entry([&](V& total, Index r, Index c) CONJUGACY_INLINE_LAMBDA {
    out.products[i + r + (j + c) * out.stride] = lane_sum(total);
  });
}

/// Any number of columns: centres them into working memory, then multiplies tile by tile.
/// `out.products` has room for their number rounded up to 4, each way.
template <Scalar Element, Scalar T>
void wide_block_moments(const Block<const Element>& block, const T* centre,
                        const MomentTargets<T>& out) {
  const Index columns = round_up(block.columns, 4);
  const Index stride =
      round_up(block.rows) + granule / 2;  // no power of two, which would crowd the cache
  Scratch<T, 2 * block_capacity + 256> memory(stride * columns);
  std::fill(memory.data() + stride * block.columns, memory.data() + stride * columns, T{0});
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    for (Index j = 0; j < block.columns; ++j) {
      centred_moments<V, 1, true>(Block<const Element>{block.column(j), 0, block.rows, 1},
                                  centre + j, {out.sums + j, out.products, 0},
                                  memory.data() + j * stride);
    }
    const Block<const T> centred{memory.data(), stride, block.rows, columns};
    for (Index i = 0; i < columns; i += 4) {
      for (Index j = 0; j < i + 4; j += tile_packs<V>) {
        if (j == i) {
          product_tile<V, true>(centred, i, j, out);
        } else {
          product_tile<V, false>(centred, i, j, out);
        }
      }
    }
  });
}

/// Up to this many columns, every sum fits in a register.
inline constexpr int narrow_columns = 4;

template <int D, int N = 1, Scalar Element, Scalar T>
void block_moments(const Block<const Element>& block, const T* centre,
                   const MomentTargets<T>& out) {
  if constexpr (D > narrow_columns || N > narrow_columns) {
    wide_block_moments(block, centre, out);
  } else if constexpr (D > 0) {
    dispatch<T>([&]<Lanes V>()
                    CONJUGACY_INLINE_LAMBDA { centred_moments<V, D>(block, centre, out); });
  } else if (block.columns == N) {
    block_moments<N>(block, centre, out);
  } else {
    block_moments<D, N + 1>(block, centre, out);
  }
}

/// Whether a column's mean square is far above the usual squared gap between neighbours. Plain sums
/// would then round away the other rows, which matters if the outlier is removed later.
template <Scalar Element, Scalar T>
bool has_outlier(const Element* column, Index rows, T sum_of_squares) {
  const T threshold = sum_of_squares / static_cast<T>(1024 * rows);
  int wide_gaps = 0;
  int gaps = 0;
  for (Index i = 0; i + 1 < rows && gaps < 7; i += 2) {
    const T gap = T{column[i + 1]} - T{column[i]};
    gaps += gap != 0 ? 1 : 0;
    wide_gaps += gap * gap > threshold ? 1 : 0;
  }
  return wide_gaps < 4 && sum_of_squares > 0;
}

/// x with the digits far below `spread` cleared, so that data of few digits are summed exactly.
template <Scalar T>
T coarse(T x, T spread) {
  const T large = spread / (16 * epsilon<T>);
  return (x + large) - large;
}

/// A centre for a column, from its first rows.
template <Scalar T, Scalar Element>
T first_guess(const Element* column, Index rows) {
  const Index used = std::min(rows, granule);
  const T first = column[0];
  std::array<T, 2> sums{};
  for (Index i = 1; i < used; i += 2) {
    sums = {sums[0] + (column[i - 1] - first), sums[1] + (column[i] - first)};
  }
  const T mean = first + (sums[0] + sums[1]) / static_cast<T>(used);
  return coarse<T>(mean, std::min<T>(abs(first - mean), abs(column[used - 1] - mean)));
}

}  // namespace conjugacy::detail
