#pragma once

#include <vector>

#include "conjugacy/inference/adapter.hpp"

namespace conjugacy::detail {

/// The last few observations with their weights, oldest first. Each step decays the earlier ones.
template <Likelihood L>
class Recent {
  using T = Wide<RealOfPair<L>>;
  using Data = StatisticsOf<L>;

 public:
  using Kept = std::remove_cvref_t<decltype(Adapter<L>::keep(
      std::declval<const Data&>(), std::declval<const ObservationOf<L>&>()))>;
  struct Held {
    Kept x;
    T weight;  // as it was given
  };
  static constexpr bool scales = requires(Data& data, T factor) { data.scale(factor); };

  Recent(Index capacity, T decay)
      : capacity_(require(capacity >= 1, {"Window", "the capacity"}, capacity, "at least 1")),
        decay_(require_probability({"Window", "the decay"}, decay)) {
    require(decay == 1 || scales || Adapter<L>::has_weights, {"Window", "the decay"}, decay,
            "1, since this pair's statistics_type has no scale(factor) or add(x, weight)");
  }

  [[nodiscard]] Index capacity() const { return capacity_; }
  [[nodiscard]] T decay() const { return decay_; }
  [[nodiscard]] Index size() const { return std::ssize(ring_); }
  [[nodiscard]] bool is_full() const { return size() == capacity_; }
  const Held& operator[](Index i) const { return ring_.data()[place(i)]; }
  Held& operator[](Index i) { return ring_.data()[place(i)]; }

  /// One part of each.
  template <class Part>
  [[nodiscard]] std::vector<Part> column(Part Held::* part) const {
    std::vector<Part> parts;
    for (Index i = 0; i < size(); ++i) {
      parts.push_back((*this)[i].*part);
    }
    return parts;
  }

  /// After this, `push` cannot fail.
  void make_room() {
    if (!is_full() && ring_.size() == ring_.capacity()) {
      ring_.reserve(static_cast<std::size_t>(std::min(2 * size() + 1, capacity_)));
    }
  }

  /// Takes in `next`. True if that has become the observation that leaves.
  bool push(Held& next) {
    if (!is_full()) {
      ring_.push_back(std::move(next));
      return false;
    }
    std::swap(ring_.data()[oldest_], next);
    oldest_ = place(1);
    return true;
  }

  /// What some steps multiply a weight by, with twice the digits.
  [[nodiscard]] Compensated<T> fade(Index steps) const {
    Compensated<T> result{1};
    for (Compensated<T> square{decay_}; steps > 0 && decay_ != 1; steps /= 2) {
      result = steps % 2 == 1 ? (result * square).scaled(1) : result;
      square = (square * square).scaled(1);
    }
    return result;
  }
  /// The same, rounded.
  [[nodiscard]] T rounded_fade(Index steps) const {
    using std::pow;
    return steps == 1 || decay_ == 1 ? decay_ : T{pow(decay_, static_cast<T>(steps))};
  }

  /// Whether statistics can be taken through a step, and not only summed anew.
  [[nodiscard]] bool can_age() const { return scales || decay_ == 1; }
  /// Takes statistics through some steps.
  void age([[maybe_unused]] Data& data, [[maybe_unused]] Index steps) const {
    if constexpr (scales) {
      if (decay_ != 1) {
        data.scale(rounded_fade(steps));
      }
    }
  }

  /// Adds an observation, with its weight times `factor`.
  static void add(Data& data, const Held& held, T factor = 1) {
    if (held.weight > 0 || Adapter<L>::has_weights) {
      Adapter<L>::try_add(data, held.x, Adapter<L>::change_by(data, held.weight * factor))
          .raise_if_any({Adapter<L>::owner, "the observation"});
    }
  }

  /// Empty statistics with the observations from `first` on, and then `next` if there is one.
  [[nodiscard]] Data sum(Data data, Index first = 0, const Held* next = nullptr) const {
    const Index end = size() + (next != nullptr ? 1 : 0);
    for (Index i = first; i < end; ++i) {
      age(data, 1);
      add(data, i < size() ? (*this)[i] : *next, scales ? T{1} : rounded_fade(end - 1 - i));
    }
    return data;
  }

  /// Takes a given weight of 1 from the observations that equal x, newest first. False if they
  /// have less.
  bool leave_out(const Kept& x) {
    T owed = 1;
    for (Index i = size() - 1; i >= 0 && owed > 0; --i) {
      if (Held& held = (*this)[i]; same_value(held.x, x)) {
        const T taken = std::min(held.weight, owed);
        held.weight -= taken;
        owed -= taken;
      }
    }
    return owed <= removal_slack;
  }

 private:
  [[nodiscard]] Index place(Index i) const {
    return oldest_ + i - (oldest_ + i < size() ? 0 : size());
  }

  Index capacity_;
  T decay_;
  std::vector<Held> ring_;
  Index oldest_ = 0;
};

}  // namespace conjugacy::detail
