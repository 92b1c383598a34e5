#pragma once

#include <algorithm>
#include <array>

#include "conjugacy/core/scratch.hpp"
#include "conjugacy/random/gamma.hpp"
#include "conjugacy/simd/rows.hpp"
#include "conjugacy/simd/triangular.hpp"

// A sampler is written once for single draws and for blocks. It has
//   variates()    how many standard variates one draw needs;
//   draw(source)  which variates those are, by column;
//   a call on two `Cells`, which turns a row of variates into a row of the result;
//   or a `map`, in which case the call, if any, works in place and the map gives the result.

namespace conjugacy::detail {

template <class S>
concept Sampler = requires(const S& sampler) {
  { sampler.variates() } -> std::convertible_to<Index>;
};

/// What a sampler's `draw` is given: `OneVariateRow` or `VariateBlock`.
template <class S>
concept VariateSource = requires(S& source) { source.normals(0, 1); };

/// Draws the variates of one row. They have the precision of `double`, whatever T is.
template <Scalar T, Engine G>
struct OneVariateRow {
  G& rng;
  T* row;

  CONJUGACY_INLINE void normals(Index column, Index count) {
    for (Index j = column; j < column + count; ++j) {
      row[j] = static_cast<T>(standard_normal(rng));
    }
  }
  /// Of shape + 1 if the shape is below 1.
  CONJUGACY_INLINE void gamma(Index column, T shape) {
    row[column] = static_cast<T>(GammaProposal<double>(static_cast<double>(shape))(rng));
  }
  CONJUGACY_INLINE void log_uniform(Index column) {
    row[column] = static_cast<T>(log(uniform(rng)));
  }

  /// 0 unless the shape is below 1.
  CONJUGACY_INLINE void log_boost(Index column, T shape) {
    row[column] = shape < 1 ? detail::log_boost(static_cast<T>(uniform(rng)), shape) : 0;
  }
};

/// Blocks of variates have a multiple of this many rows: two packs of the widest target.
template <Scalar T>
inline constexpr Index sampling_granule = 2 * cache_line / sizeof(T);

/// Draws the variates of a block, whose columns follow each other with no gap.
template <Vectorisable T, Engine G>
class VariateBlock {
 public:
  VariateBlock(G& rng, const Block<T>& block) : rng_(rng), block_(block) {}

  void normals(Index column, Index count) {
    T* const end = block_.column(column + count);
    for (T* out = block_.column(column); out < end; out += 2 * most_sampled_rows) {
      const Index size = std::min(end - out, 2 * most_sampled_rows);
      standard_normals(words(size), out, size);
    }
  }

  void gamma(Index column, T shape) {
    const Index rows = block_.stride;
    const std::uint64_t* bits = words(2 * rows);
    Scratch<T, most_sampled_rows> z(rows);
    standard_normals(bits, z.data(), rows);
    standard_gammas(shape, z.data(), bits + rows / per_word, bits[0], block_.column(column), rows);
  }

  void log_uniform(Index column) {
    log_boosts(T{1}, words(block_.stride), block_.column(column), block_.stride);
  }

  void log_boost(Index column, T shape) {
    if (shape < 1) {
      log_boosts(shape, words(block_.stride), block_.column(column), block_.stride);
    } else {
      std::fill_n(block_.column(column), block_.stride, T{0});
    }
  }

 private:
  static constexpr Index per_word = sizeof(std::uint64_t) / sizeof(T);

  const std::uint64_t* words(Index count) {
    random_words(rng_, words_.data(), count / per_word);
    return words_.data();
  }

  G& rng_;
  Block<T> block_;
  alignas(cache_line) std::array<std::uint64_t, 2 * most_sampled_rows / per_word> words_;
};

/// Writes the numbers of one draw to `out`. Up to `Capacity` variates stay off the heap.
template <Index Capacity, Sampler S, Engine G, Scalar T>
CONJUGACY_INLINE void draw_one(const S& sampler, G& rng, T* out) {
  Scratch<T, Capacity> row(sampler.variates());
  OneVariateRow<T, G> source{rng, row.data()};
  sampler.draw(source);
  constexpr bool mapped = requires { sampler.map; };
  if constexpr (std::invocable<const S&, Cells<T>, Cells<T>>) {
    sampler(Cells<T>{row.data(), 1}, Cells<T>{mapped ? row.data() : out, 1});
  }
  if constexpr (mapped) {
    correlate<T, 1>(sampler.map, row.data(), 1, out, 1);
  }
}

/// One draw of a scalar.
template <Scalar T, Sampler S, Engine G>
CONJUGACY_INLINE T draw_scalar(const S& sampler, G& rng) {
  std::array<T, 4> row{};
  OneVariateRow<T, G> source{rng, row.data()};
  sampler.draw(source);
  T result;
  sampler(Cells<T>{row.data(), 1}, Cells<T>{&result, 1});
  return result;
}

/// Applies a sampler's call to each row of a block of variates.
template <Sampler S, Vectorisable T>
void transform_block(const S& sampler, const Block<T>& variates, const Block<T>& result) {
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const S local = sampler;
    const Block<T> in = variates;
    const Block<T> out = result;
    for (Index i = 0; i < out.rows; i += width<V>) {
      local(Cells<V>{in.data + i, in.stride}, Cells<V>{out.data + i, out.stride});
    }
  });
}

/// Fills a block with draws. `memory` has room for the variates of its rows, rounded up.
template <Sampler S, Engine G, Vectorisable T>
void draw_block(const S& sampler, G& rng, T* memory, const Block<T>& out) {
  const Block<T> variates{memory, round_up(out.rows, sampling_granule<T>), out.rows,
                          sampler.variates()};
  VariateBlock<T, G> source(rng, variates);
  sampler.draw(source);
  constexpr bool mapped = requires { sampler.map; };
  if constexpr (std::invocable<const S&, Cells<T>, Cells<T>>) {
    transform_block(sampler, variates, mapped ? variates : out);
  }
  if constexpr (mapped) {
    correlate(sampler.map, variates.view(), out);
  }
}

/// x moved inside the positive normal range, where every density is finite.
template <Lanes V>
CONJUGACY_INLINE V inside_positive(const V& x) {
  return clamp(x, smallest_normal<Lane<V>>, largest<Lane<V>>);
}

/// x moved strictly inside (0, 1).
template <Lanes V>
CONJUGACY_INLINE V inside_unit_interval(const V& x) {
  return clamp(x, smallest_normal<Lane<V>>, 1 - epsilon<Lane<V>> / 2);
}

template <Lanes V>
CONJUGACY_INLINE V inside_finite(const V& x) {
  return clamp(x, -largest<Lane<V>>, largest<Lane<V>>);
}

/// The logarithm of one gamma variate of rate 1. It is finite where the variate would underflow.
template <Scalar T, Engine G>
T log_gamma_variate(G& rng, T shape) {
  std::array<T, 2> row{};
  OneVariateRow<T, G> source{rng, row.data()};
  source.gamma(0, shape);
  source.log_boost(1, shape);
  return log(row[0]) + row[1];
}

}  // namespace conjugacy::detail
