#pragma once

#include <array>

#include "conjugacy/core/scratch.hpp"
#include "conjugacy/inference/blocks/row_weights.hpp"
#include "conjugacy/inference/stores/fingerprints.hpp"

// The weighted sums and products of a block's rows about a centre, with one row in each lane.

namespace conjugacy::detail {

/// Where the results go: the sum of each column, and the lower triangle of their products.
template <Scalar T>
struct MomentTargets {
  T* sums;
  T* products;
  Index stride;
};

/// Both results for N columns, in one pass.
template <Lanes V, std::size_t N, Scalar Element, Scalar T, bool Given>
CONJUGACY_INLINE void centred_moments(const Block<const Element> block, const T* centre,
                                      const RowWeights<T, Given> weights,
                                      const MomentTargets<T> out) {
  constexpr std::size_t chains = N < 3 ? 4 / N : 1;  // enough sums in flight to hide their latency
  constexpr std::size_t terms = N + N * (N + 1) / 2;
  std::array<V, N> origin;
  std::array<V, chains * terms> totals;
  CONJUGACY_UNROLL
  for (std::size_t k = 0; k < totals.size(); ++k) {
    totals[k] = T{0};
    origin[k % N] = centre[k % N];
  }
  for_each_pack<V, chains>(
      block.rows, [&](Index i, std::size_t c, auto is_tail) CONJUGACY_INLINE_LAMBDA {
        V* const total = &totals[c * terms];
        std::array<V, N> x;
        CONJUGACY_UNROLL
        for (std::size_t j = 0; j < N; ++j) {
          x[j] = load_converted<V>(&block(i, static_cast<Index>(j))) - origin[j];
          const V weighted = weights.times(x[j], i, is_tail);
          total[j] = total[j] + weighted;
          CONJUGACY_UNROLL
          for (std::size_t k = 0; k <= j; ++k) {
            V& product = total[N + j * (j + 1) / 2 + k];
            product = mul_add(weighted, x[k], product);
          }
        }
      });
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

/// Any number of columns: centres them into working memory, each row times the root of its weight,
/// then multiplies tile by tile. `out.products` has room for their number rounded up to 4, each
/// way.
template <Scalar Element, Scalar T, bool Given>
void wide_block_moments(const Block<const Element>& block, const T* centre,
                        const RowWeights<T, Given>& weights, const MomentTargets<T>& out) {
  const Index columns = round_up(block.columns, 4);
  const Index rows = block.rows;
  const Index stride = round_up(rows) + granule / 2;  // no power of two, which crowds the cache
  Scratch<T, 2 * block_capacity + 1024> memory(stride * (columns + (Given ? 1 : 0)));
  std::fill(memory.data() + stride * block.columns, memory.data() + stride * columns, T{0});
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const RowWeights<T, Given> roots{memory.data() + stride * columns, rows};
    for (Index i = 0; Given && i < rows; i += width<V>) {
      store(memory.data() + stride * columns + i, V(sqrt(load<V>(weights.data + i))));
    }
    for (Index j = 0; j < block.columns; ++j) {
      out.sums[j] = plain_sum<V>(
          rows, [&, x = block.column(j), origin = V(centre[j]), kept = memory.data() + j * stride](
                    Index i, auto is_tail) CONJUGACY_INLINE_LAMBDA {
            const V entry = roots.times(V(load_converted<V>(x + i) - origin), i, is_tail);
            store(kept + i, entry);
            return roots.times(entry, i, std::false_type{});
          });
    }
    const Block<const T> centred{memory.data(), stride, rows, columns};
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

template <int D, int N = 1, Scalar Element, Scalar T, bool Given>
void block_moments(const Block<const Element>& block, const T* centre,
                   const RowWeights<T, Given>& weights, const MomentTargets<T>& out) {
  if constexpr (D > narrow_columns || N > narrow_columns) {
    wide_block_moments(block, centre, weights, out);
  } else if constexpr (D > 0) {
    dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      centred_moments<V, D>(block, centre, weights, out);
    });
  } else if (block.columns == N) {
    block_moments<N>(block, centre, weights, out);
  } else {
    block_moments<D, N + 1>(block, centre, weights, out);
  }
}

/// The relative error of those plain sums.
template <Scalar T>
T block_rounding(Index rows) {
  return (8 + static_cast<T>(rows) / 64) * epsilon<T>;
}

/// What removal needs of a column besides: the sum about the centre with twice the digits, and the
/// sums of its fingerprints.
template <Scalar T>
struct ExactMoments {
  Compensated<T> sum;
  T prints;
  T squared_prints;
};

/// `square` is the weighted sum of the squared distances from the centre.
template <Scalar Element, Scalar T, bool Given>
ExactMoments<T> exact_moments(const Element* column, T centre, T square,
                              const RowWeights<T, Given>& weights) {
  // A difference is exact if the two are close (Sterbenz). If not, it need not be taken row by row.
  const T total = weights.total.value();
  const T spread = sqrt(square / total);
  const T origin = 256 * spread < abs(centre) ? centre : T{0};
  const T bound = total * (spread + abs(centre - origin));
  ExactMoments<T> result = dispatch<T>([=]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const V zero = T{0};
    std::array<V, 8> prints{zero, zero, zero, zero, zero, zero, zero, zero};
    const auto term = [&](Index i, auto is_tail, std::size_t c) CONJUGACY_INLINE_LAMBDA {
      const V x = load_converted<V>(column + i);
      const V print = weights.where_any(fingerprint(x), i, is_tail);
      prints[c] = prints[c] + print;
      prints[c + 4] = mul_add(print, print, prints[c + 4]);
      return std::pair{weights.template at<V>(i, is_tail), V(x - origin)};
    };
    const Compensated<T> sum = exact_sum<V>(weights.rows, bound, term);
    return ExactMoments<T>{sum, lane_sum(V((prints[0] + prints[1]) + (prints[2] + prints[3]))),
                           lane_sum(V((prints[4] + prints[5]) + (prints[6] + prints[7])))};
  });
  result.sum += weights.total.sum.scaled(origin - centre);
  return result;
}

/// Whether a column's mean square is far above the squared gaps between neighbours: most of a
/// sample of them, or very far above a few. Plain sums would then round away the other rows, which
/// matters if the outliers are removed later.
template <Scalar Element, Scalar T, bool Given>
bool has_outliers(const Element* column, const RowWeights<T, Given>& weights, T mean_square) {
  const Index rows = weights.rows;
  constexpr int sample = 12;
  const Index step = rows / sample | 1;
  int gaps = 0;
  int wide = 0;
  int tiny = 0;
  for (Index tried = 0, i = 0; mean_square > 0 && tried < rows && gaps < sample; ++tried) {
    const T gap = T{column[weights.neighbour(i)]} - T{column[i]};
    gaps += gap != 0 ? 1 : 0;
    wide += gap * gap > 0x1p-10 * mean_square ? 1 : 0;
    tiny += gap != 0 && gap * gap < 0x1p-20 * mean_square ? 1 : 0;
    i += i + step < rows - 1 ? step : step - (rows - 1);
  }
  return mean_square > 0 && (wide < sample / 2 || tiny > 1);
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
