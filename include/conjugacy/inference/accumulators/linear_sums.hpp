#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <utility>

#include "conjugacy/inference/accumulators/accumulator.hpp"
#include "conjugacy/inference/accumulators/saved.hpp"
#include "conjugacy/inference/observations.hpp"

namespace conjugacy::detail {

/// A removal may take a sum below 0 by this share of the most that it has been.
inline constexpr double peak_slack = 0x1p-44;

/// Statistics that are sums of a few terms of each observation. Terms and sums have twice the
/// digits of T, so the constants of an evidence survive its cancellation, and removal is exact.
/// `Self` supplies `terms(x, out)`, and says how many of the leading sums are `never_negative`.
template <class Self, Scalar T, class Entry, FieldName... Names>
class LinearSums : public Accumulator<Self, T, Entry> {
  static constexpr std::size_t size = 1 + sizeof...(Names);

 public:
  using Sum = Compensated<T>;
  /// The count, and then one for each name.
  using Terms = std::array<Sum, size>;
  using braced_type = OneOrMany<Entry>;

  LinearSums() = default;
  explicit LinearSums(Index dimension) {
    require_size({Self::owner, "an observation"}, dimension, 1);
  }

  [[nodiscard]] static Index dimension() { return 1; }
  /// The total weight.
  [[nodiscard]] T count() const { return sums_[0].value(); }
  [[nodiscard]] const Terms& sums() const { return sums_; }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return std::tuple{field<"count">(two_parts(sums_[0])),
                        field<Names>(two_parts(sums_[K + 1]))..., hidden_field<"peak">(peaks_)};
    }(std::make_index_sequence<size - 1>{});
  }

  template <class... Values>
  static Self from_fields(const Values&... values) {
    const auto saved = std::tie(values...);
    const std::array<const char*, size> names{"count", Names.text.data()...};
    const auto terms = [&]<std::size_t... K>(std::index_sequence<K...>) {
      return Terms{(K < Self::never_negative ? std::get<K>(saved).weight_at({Self::owner, names[K]})
                                             : std::get<K>(saved).at({Self::owner, names[K]}))...};
    }(std::make_index_sequence<size>{});
    Self result;
    result.peaks_ = vector_parameter<T, size, require_non_negative>({Self::owner, "peak"},
                                                                    std::get<size>(saved));
    result.sums_ = terms;
    for (std::size_t k = 1; k < size; ++k) {
      require(terms[0].high > 0 || terms[k].high == 0, {Self::owner, names[k]}, terms[k].high,
              "0 when count is 0");
    }
    return result;
  }

  template <class X>
  Refusal try_add(const X& x, T weight) {
    Terms terms{Sum{1}};
    if (const Refusal refusal = Self::terms(Self::read(x), terms)) {
      return refusal;
    }
    return change(terms, weight);
  }

  Refusal try_merge(const Self& other, T sign) {
    const Peaks own = std::exchange(peaks_, peaks_.cwiseMax(other.peaks_).eval());
    const Refusal refusal = change(other.sums_, sign);
    peaks_ = refusal ? own : peaks_;
    return refusal;
  }

  [[nodiscard]] T magnitude() const { return peaks_.maxCoeff(); }

  void multiply(T factor) {
    for (Sum& sum : sums_) {
      sum = scaled(sum, factor);
    }
    peaks_ *= factor;
    clear_if_empty();
  }

 protected:
  Refusal change(const Terms& terms, T weight) {
    Terms next = sums_;
    const auto weighted = [&](const Sum& term) { return weight == 1 ? term : term * Sum{weight}; };
    if (const Refusal refusal{change_weight(next[0], weighted(terms[0]))}) {
      return refusal;
    }
    for (std::size_t k = 1; k < size; ++k) {
      next[k] += weighted(terms[k]);
      const T slack = peak_slack * peaks_.data()[k];
      if (!is_finite(next[k].high)) {
        return {Refusal::Kind::overflow};
      }
      if (weight < 0 && k < Self::never_negative) {
        if (next[k].high < -slack || (next[0].high == 0 && next[k].high > slack)) {
          return {Refusal::Kind::absent};
        }
        next[k] = next[k].high > slack * epsilon<T> ? next[k] : Sum{};
      }
    }
    sums_ = next;
    for (std::size_t k = 0; k < size; ++k) {
      peaks_.data()[k] = std::max(peaks_.data()[k], abs(sums_[k].high));
    }
    clear_if_empty();
    return {};
  }

  /// The sum of `term(x)` over a column of numbers; NaN if any is.
  template <class Term>
  static Sum sum_of_block(const Block<const T>& block, const Term& term) {
    return dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      Compensated<V> sum;
      for (Index i = 0; i < block.rows; i += width<V>) {
        const V x = load<V>(block.data + i);
        const Compensated<V> next =
            term(i + width<V> <= block.rows ? x : first_lanes(x, block.rows - i));
        const auto leading = Compensated<V>::sum(sum.high, next.high);
        sum = {leading.high, sum.low + (leading.low + next.low)};
      }
      std::array<T, width<V>> highs;
      store(highs.data(), sum.high);
      Sum total{lane_sum(sum.low)};
      std::for_each(highs.begin(), highs.end(), [&](T high) { total += high; });
      return total;
    });
  }

 private:
  using Peaks = Vector<T, size>;

  void clear_if_empty() {
    if (sums_[0].high == 0) {
      sums_ = {};
      peaks_.setZero();
    }
  }

  Terms sums_{};
  Peaks peaks_ = Peaks::Zero();
};

}  // namespace conjugacy::detail
