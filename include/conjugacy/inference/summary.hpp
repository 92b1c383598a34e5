#pragma once

#include "conjugacy/batch/input.hpp"
#include "conjugacy/inference/accumulator.hpp"
#include "conjugacy/inference/observations.hpp"

namespace conjugacy {
namespace detail {

/// The library's way to a summary's unchecked operations.
struct Access {
  template <class S>
  static auto& accumulator(S& summary) {
    return summary.held_;
  }
};

}  // namespace detail

namespace protocol {

/// Statistics that are derived from `Summary`.
template <class S>
concept Summarising = requires { typename S::summary_type; };

/// The sums, the store and the history of some statistics, for their pair's formulas to read.
template <Summarising S>
const auto& held(const S& summary) {
  return detail::Access::accumulator(summary);
}

/// The base of a pair's `statistics_type`, which gives it every operation. `Self` encodes an
/// observation, by replacing those of the static functions below that do not suit it, and adds its
/// accessors. `Braced` is what one observation in braces is read as.
template <class Self, class Braced, class Sums,
          class Store = detail::NoStore<typename Sums::scalar_type>>
class Summary {
  using T = typename Sums::scalar_type;
  using Accumulator = detail::Accumulator<Self, Sums, Store>;

 public:
  using summary_type = Self;
  using entry_type = Braced;
  using sums_type = Sums;
  using store_type = Store;

  /// No observations.
  Summary()
    requires(Store::fixed_size > 0)
      : held_(Store::fixed_size) {}
  /// No observations, where the size of one (or the number of labels) is `size`.
  explicit Summary(Index size)
      : held_(detail::checked_size<Store::fixed_size>({Self::owner, "an observation"}, size)) {}

  /// The size of an observation, or the number of labels.
  [[nodiscard]] Index dimension() const { return held_.store.dimension(); }
  /// The total weight.
  [[nodiscard]] T count() const { return total(0); }

  /// Counts an observation `weight` times. The weight is finite and not negative.
  template <class X = Braced>
  void add(const X& x, T weight = 1) {
    change(x, detail::require_non_negative({Self::owner, "the weight"}, weight));
  }
  /// Undoes `add`.
  template <class X = Braced>
  void remove(const X& x, T weight = 1) {
    change(x, -detail::require_non_negative({Self::owner, "the weight"}, weight));
  }

  /// Adds the observations of other statistics.
  Self& operator+=(const Self& other) { return merge(other, 1); }
  /// Undoes `+=`.
  Self& operator-=(const Self& other) { return merge(other, -1); }

  /// Multiplies every weight by a factor that is finite and not negative.
  void scale(T factor) {
    if (detail::require_non_negative({Self::owner, "the factor"}, factor) <= 1) {
      held_.scale(factor);
      return;
    }
    Accumulator next = held_;
    detail::require(!next.scale(factor), {Self::owner, "the factor"}, factor,
                    "small enough for the statistics not to overflow");
    held_ = std::move(next);
  }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple_cat(held_.sums.fields(), held_.store.fields(),
                          std::make_tuple(detail::hidden_field<"history">(held_.history)));
  }
  /// The inverse of `fields()`.
  template <class... Values>
  static Self from_fields(const Values&... values) {
    const auto saved = std::tie(values...);
    return [&]<std::size_t... I, std::size_t... J>(std::index_sequence<I...>,
                                                   std::index_sequence<J...>) {
      Store store = Store::from_fields(Self::owner, std::get<Sums::size + J>(saved)...);
      Self result(store.dimension());
      Accumulator& held = detail::Access::accumulator(result);
      held.store = std::move(store);
      held.sums = Sums::from_fields(Self::owner, std::get<I>(saved)...);
      held.history = std::get<sizeof...(Values) - 1>(saved);
      Self::validate(held.sums, held.store);
      if constexpr (requires { held.store.validate(Self::owner, true); }) {
        held.store.validate(Self::owner, held.history.removed != 0);
      }
      return result;
    }(std::make_index_sequence<Sums::size>{},
           std::make_index_sequence<sizeof...(Values) - Sums::size - 1>{});
  }

  /// An observation in any form, as the one form that the functions below take: a point.
  template <detail::NumberLike X>
  static T read(const X& x, Index /*size*/) {
    return static_cast<T>(detail::plain(x));
  }
  /// Why a point is refused, if it is.
  static Refusal check(const auto& point) { return point.refusal; }
  /// What it adds to each named sum.
  static typename Sums::Terms terms(const auto& /*point*/) { return {}; }
  /// What it adds to the store.
  template <class Point>
  static const Point& entry(const Point& point) {
    return point;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  /// An observation that has passed the check, as a `Window` keeps it. `read` takes that form too.
  static auto keep(const auto& x, Index size) { return Self::read(x, size); }
  /// The most rows in a block, for statistics that have a `block_type` and an `add_block`.
  static detail::BlockRows block_rows(Index /*size*/, bool /*removable*/) {
    return {detail::block_capacity, detail::block_capacity};
  }
  /// Checks that saved sums agree with one another.
  static void validate(const Sums& /*sums*/, const Store& /*store*/) {}

 protected:
  /// Sum k, or an error if removal has cost it its digits. A constant is a logarithm, so near 0 it
  /// is judged by its absolute error.
  [[nodiscard]] T total(std::size_t k) const {
    if (const auto& sum = held_.sums[k]; Sums::kind_of(k) == Terms::any) {
      require_digits(sum.error <= detail::reading_tolerance * (1 + abs(sum.value())),
                     Sums::name_of(k));
      return sum.value();
    }
    return checked(
        held_.sums[k], Sums::name_of(k),
        k == 0 ? held_.history.observation_count == 0 : Sums::kind_of(k) == Terms::whole);
  }

  /// The same for any tally. One of whole terms reads as 0 if it cannot hold a billionth of one.
  [[nodiscard]] T checked(const detail::Tally<T>& tally, const char* name,
                          bool whole = true) const {
    const bool is_none =
        whole && tally.value() == 0 && tally.error <= 1e-9 * held_.history.least_given;
    require_digits(is_none || tally.error <= detail::reading_tolerance * tally.value(), name);
    return tally.value();
  }

  /// Every `step`-th tally of the store, from `first`.
  template <int D>
  [[nodiscard]] Vector<T, D> tallies(const char* name, Index first = 0, Index step = 1) const {
    return detail::make_vector<T, D>(
        dimension(), [&](Index j) { return checked(held_.store[first + j * step], name); });
  }

  /// Until something is removed, no digit can have cancelled.
  void require_digits(bool kept, const char* name) const {
    Refusal{kept || held_.history.removed == 0 ? detail::Fault::none : detail::Fault::digits}
        .raise_if_any({Self::owner, name});
  }

  /// For statistics made from totals: the accumulator, with a total weight that is to be in it.
  Accumulator& start_from(T weight) {
    held_.sums[0] = {{detail::require_finite({Self::owner, "the total weight"}, weight)}};
    if (weight > 0) {
      held_.history.note(std::min(weight, T{1}), weight, weight);
    }
    return held_;
  }

 private:
  friend detail::Access;

  template <class X>
  void change(const X& x, T weight) {
    held_.try_add(x, held_.change_by(weight)).raise_if_any({Self::owner, "the observation"});
  }

  Self& merge(const Summary& other, T sign) {
    Accumulator next = held_;
    next.merge(other.held_, sign).raise_if_any({Self::owner, "the other Statistics"});
    held_ = std::move(next);
    return static_cast<Self&>(*this);
  }

  Accumulator held_;
};

/// The same for an observation of two numbers, `{outcome, Tag{known}}`. It has `outcome()` and
/// `known()`.
template <class Self, template <class> class Observation, template <class> class Tag, class Sums,
          class Store = detail::NoStore<typename Sums::scalar_type>>
class TaggedSummary : public Summary<Self, Observation<typename Sums::scalar_type>, Sums, Store> {
  using T = typename Sums::scalar_type;

  /// Both numbers, as a `Window` keeps them.
  struct Kept {
    T first;
    T second;

    [[nodiscard]] auto fields() const {
      return std::tuple{field<"outcome">(first), field<"known">(second)};
    }
  };

 public:
  using TaggedSummary::Summary::Summary;
  using braced_type = detail::OneOrMany<Observation<T>>;

  /// From two columns, from an observation of any precision, or from a number if that is enough.
  template <class X>
  static Observation<T> read(const X& x, Index /*size*/) {
    if constexpr (detail::Paired<X>) {
      return {detail::only_number(x.first), Tag<decltype(x.second)>{x.second}};
    } else if constexpr (requires { Observation<T>{x.outcome(), x.known()}; }) {
      return {x.outcome(), x.known()};
    } else if constexpr (detail::NumberLike<X> && std::constructible_from<Observation<T>, T>) {
      return detail::plain(x);
    } else {
      static_assert(sizeof(X) == 0,
                    "pair each value with its known part, as in {30, Trials{1000}}");
      return {0, Tag<int>{0}};
    }
  }
  /// As `Summary::keep`.
  static Kept keep(const auto& x, Index size) {
    const Observation<T> both = read(x, size);
    return {both.outcome(), both.known().value};
  }
};

}  // namespace protocol

namespace detail {
using protocol::Amount, protocol::Constant, protocol::Summary, protocol::Sums,
    protocol::TaggedSummary, protocol::Whole;
}  // namespace detail
}  // namespace conjugacy
