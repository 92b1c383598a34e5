#pragma once

#include "conjugacy/inference/blocks/row_weights.hpp"
#include "conjugacy/math/compensated_arrays.hpp"

namespace conjugacy::detail {

/// The weighted sum of z z' over the rows z of a block, with twice the digits. Column j of its
/// lower triangle goes to `out + 2 j step`, and the low parts `step` later. `squares` gets its
/// plain diagonal.
template <Scalar T, bool Given>
void block_products(const Block<const T>& block, const RowWeights<T, Given>& weights, T* squares,
                    T* out, Index step) {
  constexpr Index tile = 4;  // columns that stay in the cache, while the others pass by
  const Index n = block.columns;
  const Index rows = round_up(block.rows);
  Scratch<T, 2 * tile * 288> held(2 * tile * rows);
  dispatch<T>([=, left = held.data()]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    for (Index first = 0; first < n; first += tile) {
      for (Index c = 0; c < tile; ++c) {
        const Index i = std::min(first + c, n - 1);
        squares[i] = plain_sum<V>(rows, [&](Index r, auto) CONJUGACY_INLINE_LAMBDA {
          const V z = load<V>(&block(r, i));
          const auto both = Compensated<V>::product(z, weights.template at<V>(r, std::true_type{}));
          store_parts(left + 2 * c * rows + r, rows, both);
          return V(both.high * z);
        });
      }
      const auto norm = [&](Index c) CONJUGACY_INLINE_LAMBDA {
        return sqrt(squares[std::min(first + c, n - 1)]);
      };
      const std::array<T, tile> norms{norm(0), norm(1), norm(2), norm(3)};
      for (Index j = 0; j < std::min(first + tile, n); ++j) {
        const auto start = [&, own = sqrt(squares[j])](std::size_t c)
                               CONJUGACY_INLINE_LAMBDA { return ExactSum<V>(norms[c] * own); };
        std::array sums{start(0), start(1), start(2), start(3)};
        for (Index r = 0; r < rows; r += width<V>) {
          const V z = load<V>(&block(r, j));
          CONJUGACY_UNROLL
          for (Index c = 0; c < tile; ++c) {
            const auto both = load_parts<V>(left + 2 * c * rows + r, rows);
            Given ? sums.data()[c].add(both, z) : sums.data()[c].add(both.high, z);
          }
        }
        CONJUGACY_UNROLL
        for (Index c = 0; c < tile; ++c) {
          if (first + c >= j && first + c < n) {
            store_parts(out + 2 * j * step + first + c, step, sums.data()[c].total());
          }
        }
      }
    }
  });
}

}  // namespace conjugacy::detail
