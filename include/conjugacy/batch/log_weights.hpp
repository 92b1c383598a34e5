#pragma once

#include "conjugacy/batch/input.hpp"
#include "conjugacy/random/uniform.hpp"
#include "conjugacy/simd/elementary.hpp"

namespace conjugacy {
namespace detail {

/// A sum of exponentials, as exp(top) (ties + rest). The terms equal to the largest are counted
/// apart, so that a tiny rest keeps its digits.
template <Scalar T>
struct ExponentialSum {
  T top = -infinity<T>;
  T ties = 0;
  T rest = 0;

  /// Takes in a block, writes each exp(x - top), and returns their sum. A NaN makes `rest` NaN.
  T add(const Block<const T>& block, T* weights) {
    const T highest = *std::max_element(block.data, block.data + block.rows);
    if (highest > top) {
      rest = (std::exchange(ties, 0) + rest) * exp(top - highest);
      top = highest;
    }
    const auto [equal, lower] = dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      constexpr T underflow = (std::numeric_limits<T>::min_exponent + 2) * log_two<T>;
      V equals = T{0};
      V lowers = T{0};
      for (Index i = 0; i < block.rows; i += width<V>) {
        const V x = load<V>(block.data + i);
        const V below =
            select(x - top < underflow, V(T{0}), select(x < top, exp(x - top), not_a_number<T>));
        store(weights + i, select(x == top, V(T{1}), below));
        equals = equals + first_lanes(select(x == top, V(T{1}), T{0}), block.rows - i);
        lowers = lowers + first_lanes(select(x == top, V(T{0}), below), block.rows - i);
      }
      return std::pair{lane_sum(equals), lane_sum(lowers)};
    });
    ties += equal;
    rest += lower;
    return equal + lower;
  }
};

inline constexpr BlockRows weight_rows{512, 512};

}  // namespace detail

/// log(sum of exp(x)), without overflow, in at least `double`. It is minus infinity for no data.
template <class Data = detail::BracedVector<>>
[[nodiscard]] auto log_sum_exp(Data&& xs) {
  using T = Wide<detail::RealOf<Data>>;
  detail::ExponentialSum<T> sum;
  detail::Scratch<T, detail::weight_rows.copied> weights(detail::weight_rows.copied);
  detail::for_each_block<T, detail::Shape::scalar>(
      {"log_sum_exp", 1}, xs, detail::weight_rows,
      [&](const detail::Block<const T>& block, Index /*first*/) {
        sum.add(block, weights.data());
      });
  return sum.top + log1p((sum.ties - 1) + sum.rest);
}

/// Draws a position in `xs` with probability in proportion to exp(x), without allocating.
template <class Data = detail::BracedVector<>, Engine G>
[[nodiscard]] int sample_log_weights(Data&& xs, G& rng) {
  using T = Wide<detail::RealOf<Data>>;
  constexpr const char* owner = "sample_log_weights";
  detail::ExponentialSum<T> sum;
  detail::Scratch<T, detail::weight_rows.copied> weights(detail::weight_rows.copied);
  Index label = 0;
  // Each block takes over the draw with its share of the weight so far, so one pass is enough.
  const auto offer = [&](const detail::Block<const T>& block, Index first) {
    const T share = sum.add(block, weights.data());
    if (detail::is_nan(share) || sum.top == detail::infinity<T>) {
      for (Index i = 0; i < block.rows; ++i) {
        detail::require(block(i, 0) < detail::infinity<T>, {owner, "log_weights", first + i},
                        block(i, 0), "finite or minus infinity");
      }
    }
    T level = static_cast<T>(detail::uniform(rng)) * (sum.ties + sum.rest);
    for (Index i = 0, rows = level <= share ? block.rows : 0; i < rows && level > 0; ++i) {
      label = weights[i] > 0 ? first + i : label;
      level -= weights[i];
    }
  };
  detail::for_each_block<T, detail::Shape::scalar>({owner, 1}, xs, detail::weight_rows, offer);
  detail::require_finite({owner, "the largest of the log_weights"}, sum.top);
  return static_cast<int>(detail::require(label <= std::numeric_limits<int>::max(),
                                          {owner, "the label"}, label, "below 2^31"));
}

}  // namespace conjugacy
