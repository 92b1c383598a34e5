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

/// The error of an `ExactSum` is within this many squared epsilons of its bound.
inline constexpr int exact_sum_roundings = 64;

/// A sum of products with twice the digits. It starts from an offset that it can never cancel, so
/// that two fused multiplies give a product's exact error (Rump, "Ultimately fast accurate
/// summation", 2009).
template <Lanes V>
class ExactSum {
  using T = Lane<V>;
  static constexpr bool has_fused = std::same_as<T, double>;

 public:
  /// `bound` is at least the sum of |a b|.
  CONJUGACY_INLINE explicit ExactSum(T bound) {
    if constexpr (has_fused) {  // a plain product could be fused into the differences below
      sum_.high = offset_ = fused(bound, T{4}, smallest_normal<T>);
    }
  }

  CONJUGACY_INLINE void add(const V& a, const V& b) {
    if constexpr (has_fused) {
      const V next = fused(a, b, sum_.high);
      sum_.low = sum_.low + fused(a, b, sum_.high - next);
      sum_.high = next;
    } else {
      sum_ += Compensated<V>::product(a, b);
    }
  }
  CONJUGACY_INLINE void add(const Compensated<V>& a, const V& b) {
    add(a.high, b);
    sum_.low = mul_add(a.low, b, sum_.low);
  }

  /// The total of this and of others with the same bound. The high parts are on one grid, and so
  /// their differences and sums are all exact.
  template <std::same_as<ExactSum>... Others>
  [[nodiscard]] CONJUGACY_INLINE Compensated<T> total(const Others&... others) const {
    if constexpr (has_fused) {
      return Compensated<T>::sum(
          lane_sum(((sum_.high - offset_) + ... + (others.sum_.high - offset_))),
          lane_sum((sum_.low + ... + others.sum_.low)));
    } else {
      return (sum_ + ... + others.sum_);
    }
  }

 private:
  T offset_ = 0;
  Compensated<V> sum_;
};

/// That sum over some rows, where `term(first_row, is_tail, chain)` gives a pair of packs.
template <Lanes V, Scalar T, class Term>
CONJUGACY_INLINE Compensated<T> exact_sum(Index rows, T bound, const Term& term) {
  const ExactSum<V> none(bound);
  std::array sums{none, none, none, none};
  for_each_pack<V, 4>(rows, [&](Index i, std::size_t c, auto is_tail) CONJUGACY_INLINE_LAMBDA {
    const auto factors = term(i, is_tail, c);
    sums[c].add(factors.first, factors.second);
  });
  return sums[0].total(sums[1], sums[2], sums[3]);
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
