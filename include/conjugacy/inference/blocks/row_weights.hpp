#pragma once

#include <algorithm>
#include <array>

#include "conjugacy/inference/stores/rounding.hpp"
#include "conjugacy/math/exact_sum.hpp"
#include "conjugacy/simd/dispatch.hpp"

namespace conjugacy::detail {

/// What `exact_sum` gave for terms that are never negative, with its error.
template <Scalar T>
Tally<T> summed(const Compensated<T>& sum, T bound) {
  return {sum, exact_sum_roundings * epsilon<T> * std::min<T>(epsilon<T> * bound, sum.high)};
}

/// The weights of a block's rows: all 1 unless they are `Given`.
template <Scalar T, bool Given>
struct RowWeights {
  const T* data;  // 0 after the last row, to the end of its granule
  Index rows;
  Tally<T> total{{static_cast<T>(rows)}};
  T least = 1;  // of those above 0
  T most = 1;
  T observation_count = static_cast<T>(rows);  // how many are above 0

  /// The weights from row i on, with 0 past the last.
  template <Lanes V, bool IsTail>
  [[nodiscard]] CONJUGACY_INLINE V at(Index i, std::bool_constant<IsTail> is_tail) const {
    return Given ? load<V>(data + i) : times(V(T{1}), i, is_tail);
  }
  /// Those times x.
  template <Lanes V, bool IsTail>
  [[nodiscard]] CONJUGACY_INLINE V times(const V& x, Index i, std::bool_constant<IsTail>) const {
    if constexpr (Given) {
      return x * load<V>(data + i);
    } else if constexpr (IsTail) {
      return first_lanes(x, rows - i);
    } else {
      return x;
    }
  }

  /// x in the lanes whose weight is above 0.
  template <Lanes V, bool IsTail>
  [[nodiscard]] CONJUGACY_INLINE V where_any(const V& x, Index i,
                                             std::bool_constant<IsTail> is_tail) const {
    return Given ? select(load<V>(data + i) == V(T{0}), V(T{0}), x) : times(x, i, is_tail);
  }

  /// The next row with a weight above 0; or i, if it has no weight or there is none.
  [[nodiscard]] Index neighbour(Index i) const {
    if constexpr (Given) {
      const T* const end = data + rows;
      const T* const next =
          data[i] > 0 ? std::find_if(data + i + 1, end, [](T w) { return w > 0; }) : end;
      return next < end ? next - data : i;
    } else {
      return i + 1;
    }
  }

  /// How sums over these rows are added to a tally.
  [[nodiscard]] Change<T> change() const { return {{1}, 0, static_cast<T>(rows)}; }

  /// Finds the total and the extremes. False if a weight is negative or not finite.
  bool measure() {
    return !Given || dispatch<T>([this]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const T* const w = data;
      const V none = infinity<T>;
      std::array<V, 6> extremes{none, none, T{0}, T{0}, T{0}, T{0}};
      for_each_pack<V, 2>(rows, [&](Index i, std::size_t c, auto) CONJUGACY_INLINE_LAMBDA {
        const V x = load<V>(w + i);
        extremes[c] = detail::min(select(x == V(T{0}), none, x), extremes[c]);
        extremes[c + 2] = detail::max(x, extremes[c + 2]);
        extremes[c + 4] = select(x == V(T{0}), extremes[c + 4], extremes[c + 4] + T{1});
      });
      std::array<T, width<V>> lanes;
      store(lanes.data(), detail::min(extremes[0], extremes[1]));
      least = std::ranges::min(lanes);
      store(lanes.data(), detail::max(extremes[2], extremes[3]));
      most = std::ranges::max(lanes);
      observation_count = lane_sum(V(extremes[4] + extremes[5]));
      const T bound = most * static_cast<T>(rows);
      const auto term = [w](Index i, auto, std::size_t)
                            CONJUGACY_INLINE_LAMBDA { return std::pair{load<V>(w + i), V(T{1})}; };
      total = summed(exact_sum<V>(rows, bound, term), bound);
      return least > 0 && is_finite(total.value());
    });
  }

  /// The weighted sum of a b over the rows, where `factors(x)` gives a and b for a pack x of the
  /// column. No product is negative, and a NaN in one gives NaN.
  template <Number Element, class Factors>
  [[nodiscard]] Tally<T> sum_over(const Element* column, const Factors& factors) const {
    return dispatch<T>([&, self = *this]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const auto term = [&](Index i, auto is_tail, std::size_t) CONJUGACY_INLINE_LAMBDA {
        const std::pair<V, V> parts = factors(load_converted<V>(column + i));
        if constexpr (Given) {
          return std::pair{Compensated<V>::product(parts.first, self.template at<V>(i, is_tail)),
                           parts.second};
        } else {
          return std::pair{self.times(parts.first, i, is_tail), parts.second};
        }
      };
      const T bound = plain_sum<V>(self.rows, [&](Index i, auto is_tail) CONJUGACY_INLINE_LAMBDA {
        const std::pair<V, V> parts = factors(load_converted<V>(column + i));
        return V(self.times(parts.first, i, is_tail) * parts.second);
      });
      return summed(exact_sum<V>(self.rows, bound, term), bound);
    });
  }

  /// The weights of the ones and of the zeros in a column of bits.
  template <Number Element>
  [[nodiscard]] std::array<Tally<T>, 2> split_by(const Element* bits) const {
    return dispatch<T>([&, self = *this]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const auto weight_of = [&](T bit) CONJUGACY_INLINE_LAMBDA {
        const auto term = [&](Index i, auto is_tail, std::size_t) CONJUGACY_INLINE_LAMBDA {
          return std::pair{self.template at<V>(i, is_tail),
                           abs(V(load_converted<V>(bits + i) - (1 - bit)))};
        };
        return summed(exact_sum<V>(self.rows, self.total.value(), term), self.total.value());
      };
      // The zeros need a sum of their own only if the difference would lose their digits.
      const Tally<T> ones = weight_of(1);
      const Tally<T> rest{self.total.sum - ones.sum, self.total.error + ones.error};
      return std::array{ones, rest.value() > 0x1p-20 * ones.value() ? rest : weight_of(0)};
    });
  }
};

}  // namespace conjugacy::detail
