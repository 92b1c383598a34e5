#pragma once

#include <numeric>

#include "conjugacy/core/one_hot.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/inference/accumulators/accumulator.hpp"

namespace conjugacy::detail {

/// Calls `add(label, times)` for the labels of a column. False, with no call, if one is not a
/// label.
template <Number Element, std::invocable<Index, std::uint32_t> Add>
bool count_labels(const Element* labels, Index rows, Index size, const Add& add) {
  // A few labels are counted in several tables in turn, so that no count waits for the one before.
  constexpr Index tables = 4;
  constexpr Index most = 512;
  if (size > most || rows < 4 * size) {
    const bool valid =
        std::all_of(labels, labels + rows, [&](Element k) { return is_label(k, size); });
    std::for_each_n(labels, valid ? rows : 0, [&](Element k) { add(static_cast<Index>(k), 1U); });
    return valid;
  }
  Scratch<std::uint32_t, tables * most> counts(tables * size);
  std::fill_n(counts.data(), tables * size, 0U);
  const auto take = [&, table = counts.data()](Element k, Index t) CONJUGACY_INLINE_LAMBDA {
    return is_label(k, size) && (++table[static_cast<Index>(k) * tables + t], true);
  };
  Index i = 0;
  for (; i + tables <= rows; i += tables) {
    if (!(take(labels[i], 0) && take(labels[i + 1], 1) && take(labels[i + 2], 2) &&
          take(labels[i + 3], 3))) [[unlikely]] {
      return false;
    }
  }
  if (!std::all_of(labels + i, labels + rows, [&](Element k) { return take(k, 0); })) {
    return false;
  }
  for (Index k = 0; k < size; ++k) {
    add(k, std::reduce(&counts[k * tables], &counts[k * tables] + tables));
  }
  return true;
}

/// The weight of each label, and their total. One observation costs O(1).
template <Scalar T, int D>
class LabelCounts : public Accumulator<LabelCounts<T, D>, T, AnyLabel> {
 public:
  static constexpr const char* owner = "Categorical";
  using listed_type = AnyLabel;
  template <Number Element>
  using block_type = Element;

  LabelCounts()
    requires(D > 0)
      : LabelCounts(D) {}
  /// No observations, of `size` labels.
  explicit LabelCounts(Index size)
      : tallies_(checked_size<D>({owner, "the set of labels"}, size)) {}

  /// From the weight of each label.
  template <VectorLike C = BracedVector<T>>
  static LabelCounts from_counts(const C& counts) {
    const auto weights = vector_parameter<T, D, require_non_negative>({owner, "counts"}, counts);
    LabelCounts result(weights.size());
    for (Index k = 0; k < weights.size(); ++k) {
      result.add(k, weights[k]);
    }
    return result;
  }

  /// The number of labels.
  [[nodiscard]] Index dimension() const { return tallies_.size(); }
  /// The total weight.
  [[nodiscard]] T count() const { return total_.value(); }
  /// The weight of each label.
  [[nodiscard]] Vector<T, D> counts() const {
    return make_vector<T, D>(dimension(), [&](Index k) { return weight_of(k); });
  }
  /// The weight of label k, which must be a label.
  [[nodiscard]] T weight_of(Index k) const { return tallies_[k].value(); }

  /// The weight of all labels but k.
  [[nodiscard]] T weight_of_others(Index k) const {
    return std::max((total_ - tallies_[k]).value(), T{0});
  }
  /// The weight of label k once one such label is removed; NaN if there is none to remove.
  [[nodiscard]] T weight_without_one(Index k) const { return less_one(tallies_[k]); }

  /// The weights, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{
        field<"counts">(two_part_vector<T, D>(dimension(), [&](Index k) { return tallies_[k]; })),
        hidden_field<"total">(two_parts(total_))};
  }
  static LabelCounts from_fields(const TwoParts<Vector<T, D>>& counts, const TwoParts<T>& total) {
    LabelCounts result(counts.high.size());
    for (Index k = 0; k < result.dimension(); ++k) {
      const auto weight = counts.weight_at({owner, "counts", k}, k);
      result.change(k, weight);
      result.tallies_[k] = weight;
    }
    require(abs(total.high - result.count()) <= sqrt(epsilon<T>) * result.count(), {owner, "total"},
            total.high, "the sum of the counts");
    result.total_ = total.weight_at({owner, "total"});
    return result;
  }

  /// Why x is not a label, if it is not.
  [[nodiscard]] Refusal check(const AnyLabel& x) const {
    if (!x.fits(dimension())) {
      return Refusal::of_size(x.size, dimension());
    }
    if (x.size >= 0 && !(x.value >= 0)) {
      return {Refusal::Kind::not_one_hot, x.value};
    }
    return is_label(x.value, dimension()) ? Refusal{}
                                          : Refusal{Refusal::Kind::label, x.value, "", dimension()};
  }

  Refusal try_add(const AnyLabel& x, T weight) {
    if (const Refusal refusal = check(x)) {
      return refusal;
    }
    const auto k = static_cast<Index>(x.value);
    const Refusal refusal = check_weight(weight < 0 ? tallies_[k] : total_, {weight});
    if (!refusal) {
      change(k, {weight});
    }
    return refusal;
  }

  Refusal try_merge(const LabelCounts& other, T sign) {
    if (other.dimension() != dimension()) {
      return Refusal::of_size(other.dimension(), dimension());
    }
    Refusal refusal = sign > 0 ? check_weight(total_, other.total_) : Refusal{};
    for (Index k = 0; k < dimension() && sign < 0 && !refusal; ++k) {
      refusal = check_weight(tallies_[k], -other.tallies_[k]);
    }
    for (Index k = 0; k < dimension() && !refusal; ++k) {
      change(k, sign > 0 ? other.tallies_[k] : -other.tallies_[k]);
    }
    return refusal;
  }

  [[nodiscard]] static BlockRows block_sizes() { return {block_capacity, 1 << 16}; }

  /// For statistics that hold only whole counts, which plain sums keep exact. False, with nothing
  /// changed, if a row is not a label.
  template <Number Element>
  bool try_add_block(const Block<const Element>& block, bool /*removable*/) {
    const Index size = dimension();

    const auto add = [&](Index k, std::uint32_t times) {
      occupied_ += tallies_[k].high == 0 && times > 0 ? 1 : 0;
      tallies_[k].high += static_cast<T>(times);
    };
    if (!count_labels(block.data, block.rows, size, add)) {
      return false;
    }
    total_ += static_cast<T>(block.rows);
    return true;
  }

  [[nodiscard]] T magnitude() const { return count(); }
  void multiply(T factor) {
    total_ = {};
    occupied_ = 0;
    for (Index k = 0; k < dimension(); ++k) {
      change(k, scaled(std::exchange(tallies_[k], {}), factor));
    }
  }

  [[nodiscard]] const Compensated<T>& tally(Index k) const { return tallies_[k]; }
  [[nodiscard]] const Compensated<T>& total() const { return total_; }

  /// Adds the amounts that `for_each(visit)` lists as `visit(label, amount)`, which sum to `total`.
  template <class ForEach>
  CONJUGACY_INLINE void add_each(const Compensated<T>& total, const ForEach& for_each) {
    Index opened = 0;
    for_each([&, tallies = &tallies_[0]](Index k, const Compensated<T>& amount)
                 CONJUGACY_INLINE_LAMBDA {
                   opened += tallies[k].high == 0 ? 1 : 0;
                   tallies[k] += amount;
                 });
    occupied_ += opened;
    total_ += total;
  }

  /// Changes the weight of label k, by an amount that has been checked.
  CONJUGACY_INLINE void change(Index k, const Compensated<T>& amount) {
    const Compensated<T> old = tallies_[k];
    change_weight(tallies_[k], amount);
    occupied_ += (tallies_[k].high > 0 ? 1 : 0) - (old.high > 0 ? 1 : 0);
    total_ = occupied_ == 0 ? Compensated<T>{} : total_ + (tallies_[k].high > 0 ? amount : -old);
  }

 private:
  PerCoordinate<Compensated<T>, D> tallies_;
  Compensated<T> total_;
  Index occupied_ = 0;  // labels with any weight; at none, the total is exactly 0
};

}  // namespace conjugacy::detail
