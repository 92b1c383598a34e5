#pragma once

#include "conjugacy/batch/input.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/simd/rows.hpp"
#include "conjugacy/simd/triangular.hpp"

// Runs a density kernel over one block. Kernels cover the ordinary case, and give a result that is
// not finite for any other row: an endpoint, a NaN, an overflow. `redo(row)` then gives its value.

namespace conjugacy::detail {

/// A copy of a small kernel, which the compiler can keep in registers; a reference to a large one.
template <DensityKernel K>
using LocalKernel =
    std::conditional_t<std::is_trivially_copyable_v<K> && sizeof(K) <= 256, const K, const K&>;

template <class K>
concept Mapped = requires(K kernel) { kernel.map; };

/// A kernel made of others, which writes a whole block itself with `fill(block, out)`.
template <class K>
concept Composite = requires { &K::fill; };

/// Rows for each block of a kernel. Squared distances must stay in the first cache between passes.
template <DensityKernel K>
BlockRows density_rows(Index columns, Index group) {
  const Index most = Mapped<K> || Composite<K> ? block_capacity / 2 : 2 * block_capacity;
  return {std::min(block_rows(columns, group) / group * group, most), most};
}

/// The columns that a kernel reads: the block's own, or its squared distances under the kernel's
/// map.
template <DensityKernel K, Scalar T>
class KernelColumns {
 public:
  KernelColumns(const K& kernel, const Block<const T>& observations) : block(observations) {
    if constexpr (mapped) {
      squared_distances(kernel.map, observations, distances_.data());
      block = {distances_.data(), 0, observations.rows, 1};
    }
  }

  Block<const T> block;

 private:
  static constexpr bool mapped = Mapped<K>;
  Scratch<T, mapped ? block_capacity / 2 : 1> distances_{mapped ? round_up(block.rows) : 0};
};

/// Where a run over a block stopped: at the end, or at a pack with lanes to redo.
struct Stop {
  Index row;
  int lanes;
};

/// Writes densities from row `start`. A pack with a lane to redo goes to `held` instead, since the
/// output may be the input.
template <DensityKernel K, Scalar T>
Stop run_densities(const K& kernel, const Block<const T>& block, Index start, T* result, T* held) {
  return dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA -> Stop {
    LocalKernel<K> local = kernel;
    const Block<const T> x = block;
    T* const out = result;
    for (Index i = start; i < x.rows; i += width<V>) {
      const V density = local(Rows<V>(x.data + i, x.stride)) + local.constant;
      if (failing_lanes<V>(abs(density) < infinity<T>) != 0) [[unlikely]] {
        store(held, density);
        return {i, width<V>};
      }
      store(out + i, density);
    }
    return {x.rows, 0};
  });
}

/// Writes the log density of each row.
template <DensityKernel K, Scalar T, std::invocable<Index> Redo>
CONJUGACY_INLINE void block_densities(const K& kernel, const Block<const T>& block, T* out,
                                      const Redo& redo) {
  const KernelColumns<K, T> columns(kernel, block);
  Scratch<T, granule> held(granule);
  for (Index row = 0; row < block.rows;) {
    const Stop stop = run_densities(kernel, columns.block, row, out, held.data());
    for (row = stop.row; row < std::min(stop.row + stop.lanes, block.rows); ++row) {
      out[row] = is_finite(held[row - stop.row]) ? held[row - stop.row] : redo(row);
    }
  }
}

/// The sum of the log densities of the rows; not finite if any row has to be redone.
template <DensityKernel K, Scalar T>
Wide<T> block_log_likelihood(const K& kernel, const Block<const T>& block) {
  const KernelColumns<K, T> columns(kernel, block);
  const Wide<T> varying = dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    constexpr int group =
        std::same_as<T, float> ? 8 : 16;  // factors that rarely underflow together
    constexpr Index span = Index{group} * width<V>;
    LocalKernel<K> local = kernel;
    const Block<const T> x = columns.block;
    Wide<T> total = 0;
    for (Index first = 0; first < x.rows; first += span) {
      T sum = not_a_number<T>;
      if (first + span <= x.rows) {
        sum = lane_sum(local(Rows<V, group>(x.data + first, x.stride)));
      }
      if (!is_finite(sum)) {
        V sums = T{0};
        for (Index i = first; i < std::min(first + span, x.rows); i += width<V>) {
          sums = sums + first_lanes(local(Rows<V>(x.data + i, x.stride)), x.rows - i);
        }
        sum = lane_sum(sums);
      }
      total += sum;
    }
    return total;
  });
  return varying + static_cast<Wide<T>>(block.rows) * kernel.constant;
}

}  // namespace conjugacy::detail
