#pragma once

#include "conjugacy/inference/window/recent.hpp"

namespace conjugacy::detail {

/// The statistics of a sliding window, with no subtraction. They are merged from a stack of sums
/// over the older observations and one sum over the newer, in O(1) amortised (the two stacks of
/// Tangwongsan, Hirzel and Schneider, "Low-latency sliding-window aggregation in worst-case
/// constant time", 2017). Statistics that cannot be merged are summed anew at each step.
template <Likelihood L>
class PartialSums {
  using Data = StatisticsOf<L>;
  using Held = typename Recent<L>::Held;
  static constexpr bool merges = requires(Data& data) { data += data; };

 public:
  explicit PartialSums(const Data& empty) : empty_(empty), newer_(empty) {}

  /// The number of older observations.
  [[nodiscard]] Index stacked() const { return std::ssize(older_); }

  /// Starts again, with that many.
  void stack(const Recent<L>& recent, Index count) {
    std::vector<Data> older;  // entry k sums the newest k + 1 of them
    if constexpr (merges) {
      older.reserve(static_cast<std::size_t>(count));
      for (Index age = 0; age < count && recent.can_age(); ++age) {
        const bool extends = age > 0 && recent.decay() == 1;
        older.push_back(extends ? older.back() : empty_);
        recent.add(older.back(), recent[count - 1 - age]);
        if (age > 0 && !extends) {
          recent.age(older.back(), age);
          older.back() += older.data()[age - 1];
        }
      }
    }
    newer_ = recent.sum(empty_, std::ssize(older));
    older_ = std::move(older);
  }

  /// The statistics of the window.
  [[nodiscard]] Data total(const Recent<L>& recent) const {
    return joined(recent, stacked(), newer_, recent.size() - stacked());
  }

  /// The same once `next` is in it, which the caller must then push.
  [[nodiscard]] Data step(const Recent<L>& recent, const Held& next) {
    const Index leaving = recent.is_full() ? 1 : 0;
    if (!recent.can_age() || (!merges && leaving > 0)) {
      return recent.sum(empty_, leaving, &next);
    }
    if (leaving > stacked()) {
      stack(recent, recent.size());
    }
    Data newer = newer_;
    recent.age(newer, 1);
    recent.add(newer, next);
    Data all = joined(recent, stacked() - leaving, newer, recent.size() - stacked() + 1);
    newer_ = std::move(newer);
    if (leaving > 0) {
      older_.pop_back();
    }
    return all;
  }

 private:
  /// The newest `count` of the older observations, as they are some steps later, and the newer
  /// ones.
  [[nodiscard]] Data joined(const Recent<L>& recent, Index count, const Data& newer,
                            Index steps) const {
    Data all = count > 0 ? older_.data()[count - 1] : newer;
    if constexpr (merges) {
      if (count > 0) {
        recent.age(all, steps);
        all += newer;
      }
    }
    return all;
  }

  Data empty_;
  Data newer_;
  std::vector<Data> older_;
};

}  // namespace conjugacy::detail
