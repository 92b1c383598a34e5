#pragma once

#include <array>

#include "conjugacy/core/block.hpp"
#include "conjugacy/math/compensated.hpp"

// Sums over the rows of a block, with one row in each lane.

namespace conjugacy::detail {

/// Calls `visit(first_row, chain, is_tail)` for the packs that cover some rows. Whole packs take
/// `Chains` chains in turn, to hide the latency of a sum. The tail's lanes may pass the last row.
template <Lanes V, std::size_t Chains, class Visit>
CONJUGACY_INLINE void for_each_pack(Index rows, const Visit& visit) {
  Index i = 0;
  for (constexpr Index span = Chains * width<V>; i + span <= rows; i += span) {
    CONJUGACY_UNROLL
    for (std::size_t c = 0; c < Chains; ++c) {
      visit(i + static_cast<Index>(c) * width<V>, c, std::false_type{});
    }
  }
  for (; i < rows; i += width<V>) {
    visit(i, std::size_t{0}, std::true_type{});
  }
}

/// The error of `exact_sum` is within this many squared epsilons of its bound.
inline constexpr int exact_sum_roundings = 64;

/// The sum of a b over some rows, with twice the digits. `term(first_row, is_tail, chain)` gives a
/// pair of packs, of which a may be compensated, and `bound` is at least the sum of |a b|. The sum
/// starts from an offset that it can never cancel, so that two fused multiplies give a product's
/// exact error (Rump, "Ultimately fast accurate summation", 2009).
template <Lanes V, Scalar T, class Term>
CONJUGACY_INLINE Compensated<T> exact_sum(Index rows, T bound, const Term& term) {
  constexpr bool has_fused = std::same_as<T, double>;
  std::array<Compensated<V>, 4> sums;
  // A plain product could be fused into the differences below, which would then round.
  T offset = 0;
  if constexpr (has_fused) {
    offset = fused(bound, T{4}, smallest_normal<T>);
  }
  CONJUGACY_UNROLL
  for (Compensated<V>& sum : sums) {
    sum.high = offset;
  }
  for_each_pack<V, 4>(rows, [&](Index i, std::size_t c, auto is_tail) CONJUGACY_INLINE_LAMBDA {
    const auto add = [&](const V& a, const V& b) CONJUGACY_INLINE_LAMBDA {
      if constexpr (has_fused) {
        const V next = fused(a, b, sums[c].high);
        sums[c].low = sums[c].low + fused(a, b, sums[c].high - next);
        sums[c].high = next;
      } else {
        sums[c] += Compensated<V>::product(a, b);
      }
    };
    const auto factors = term(i, is_tail, c);
    if constexpr (std::same_as<decltype(factors.first), V>) {
      add(factors.first, factors.second);
    } else {
      add(factors.first.high, factors.second);
      sums[c].low = mul_add(factors.first.low, factors.second, sums[c].low);
    }
  });
  if constexpr (has_fused) {  // These differences and their sum are all exact.
    return Compensated<T>::sum(lane_sum(((sums[0].high - offset) + (sums[1].high - offset)) +
                                        ((sums[2].high - offset) + (sums[3].high - offset))),
                               lane_sum((sums[0].low + sums[1].low) + (sums[2].low + sums[3].low)));
  } else {
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
}

/// The plain sum of `term(first_row, is_tail)`.
template <Lanes V, class Term>
CONJUGACY_INLINE Lane<V> plain_sum(Index rows, const Term& term) {
  const V zero = Lane<V>{0};
  std::array<V, 4> sums{zero, zero, zero, zero};
  for_each_pack<V, 4>(rows, [&](Index i, std::size_t c, auto is_tail)
                                CONJUGACY_INLINE_LAMBDA { sums[c] = sums[c] + term(i, is_tail); });
  return lane_sum(V((sums[0] + sums[1]) + (sums[2] + sums[3])));
}

}  // namespace conjugacy::detail
