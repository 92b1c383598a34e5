#pragma once

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/inference/stores/rounding.hpp"
#include "conjugacy/simd/dispatch.hpp"

namespace conjugacy::protocol {

/// The store of one weight for each label, or of `Each` for each coordinate. An entry is a function
/// that calls `visit(k, amount)` for the few tallies that it adds a whole amount to, so a change
/// costs no more than those.
template <Scalar T, int D, int Each = 1>
class Tallies {
  using Tally = detail::Tally<T>;
  using Change = detail::Change<T>;
  using Fault = detail::Fault;
  static constexpr int count = D > 0 ? Each* D : D;

 public:
  static constexpr int fixed_size = D;

  explicit Tallies(Index size) : tallies_(Each * size) {}

  /// The number of labels or of coordinates.
  [[nodiscard]] Index dimension() const { return size() / Each; }
  /// The number of tallies.
  [[nodiscard]] Index size() const { return tallies_.size(); }
  /// Tally k.
  const Tally& operator[](Index k) const { return tallies_[k]; }
  Tally& operator[](Index k) { return tallies_[k]; }

  /// Tally k as it would be after a change that has been checked.
  [[nodiscard]] CONJUGACY_INLINE Tally after(Index k, T amount, const Change& change) const {
    Tally tally = tallies_[k];
    tally.add_amount({{amount}}, change, true);
    return tally;
  }

  // What `Accumulator` asks of a store.

  template <detail::Kernel K>
  [[nodiscard]] CONJUGACY_INLINE auto run(const K& kernel) const {
    return kernel.template operator()<T>();
  }

  /// An overflow would show first in a total, among the sums.
  template <detail::Lanes V, class Entry>
  [[nodiscard]] CONJUGACY_INLINE Fault check(const Entry& entry, const Change& change,
                                             bool /*empties*/) const {
    Fault fault = Fault::none;
    if (change.removes()) {
      entry([&](Index k, T amount) CONJUGACY_INLINE_LAMBDA {
        Tally tally = tallies_[k];
        fault = detail::graver(fault, tally.add_amount({{amount}}, change, true));
      });
    }
    return fault;
  }

  template <detail::Lanes V, class Entry>
  CONJUGACY_INLINE void add(const Entry& entry, const Change& change) {
    entry([&, tallies = &tallies_[0]](Index k, T amount)
              CONJUGACY_INLINE_LAMBDA { tallies[k].add_amount({{amount}}, change, true); });
  }

  Fault merge(const Tallies& other, const Change& change, bool /*empties*/) {
    Fault fault = Fault::none;
    for (Index k = 0; k < size(); ++k) {
      fault = detail::graver(fault, tallies_[k].add_amount(other[k], change, true));
    }
    return fault;
  }

  bool scale(T factor) {
    for (Tally& tally : tallies_) {
      tally.scale(factor);
    }
    return true;
  }

  /// After exact changes each tally has reached 0 by itself, which spares a pass over them all.
  void clear(bool after_exact_changes) {
    std::fill_n(tallies_.begin(), after_exact_changes ? 0 : size(), Tally{});
  }
  /// Nothing to do: `add_amount` has zeroed each tally that is within its error of 0.
  void dissolve() {}
  /// No tally rounds by more than their total, among the sums.
  [[nodiscard]] bool is_within(T /*share*/) const { return true; }

  using Saved = detail::SavedParts<Vector<T, count>>;

  [[nodiscard]] auto fields() const {
    const auto each = [&](const auto& part) {
      return detail::make_vector<T, count>(size(), [&](Index k) { return part(tallies_[k]); });
    };
    return std::make_tuple(field<"counts">(Saved{each([](const Tally& x) { return x.sum.high; }),
                                                 each([](const Tally& x) { return x.sum.low; }),
                                                 each([](const Tally& x) { return x.error; })}));
  }

  static Tallies from_fields(const char* owner, const Saved& saved) {
    Tallies result(detail::checked_size<D>({owner, "counts"}, saved.high.size() / Each));
    for (const Index found : {saved.high.size(), saved.low.size(), saved.error.size()}) {
      detail::require_size({owner, "counts"}, found, result.size());
    }
    for (Index k = 0; k < result.size(); ++k) {
      (result[k] = {{saved.high[k], saved.low[k]}, saved.error[k]}).validate({owner, "counts", k});
    }
    return result;
  }

 private:
  detail::PerCoordinate<Tally, count> tallies_;
};

}  // namespace conjugacy::protocol
