#pragma once

#include <array>

#include "conjugacy/inference/stores/rounding.hpp"

namespace conjugacy::detail {

/// Calls `visit` with each index below N, as a constant.
template <std::size_t N, class Visit>
CONJUGACY_INLINE void for_each_index(const Visit& visit) {
  [&]<std::size_t... K>(std::index_sequence<K...>) CONJUGACY_INLINE_LAMBDA {
    (visit(std::integral_constant<std::size_t, K>{}), ...);
  }(std::make_index_sequence<N>{});
}

}  // namespace conjugacy::detail

namespace conjugacy::protocol {

/// What the terms of a sum can be.
enum class Terms : std::uint8_t {
  whole,         // 0, 1, 2, ...: events, successes
  non_negative,  // times, squares
  any            // the constants of an evidence
};

/// Names one sum, as it is printed and saved.
template <detail::FieldName Name, Terms Kind, bool Shown = true>
struct Sum {
  static constexpr auto name = Name;
  static constexpr Terms kind = Kind;
  static constexpr bool shown = Shown;
};

/// A sum of each kind.
template <detail::FieldName Name>
using Whole = Sum<Name, Terms::whole>;
template <detail::FieldName Name>
using Amount = Sum<Name, Terms::non_negative>;
template <detail::FieldName Name>
using Constant = Sum<Name, Terms::any>;

/// The store that all statistics have: the total weight, which is sum 0, and a few further sums of
/// one term from each observation.
template <Scalar T, class... Named>
class Sums {
  using Tally = detail::Tally<T>;
  using Fault = detail::Fault;

 public:
  using scalar_type = T;
  static constexpr std::size_t size = 1 + sizeof...(Named);
  /// The terms of one observation, without the 1 that it adds to the total weight.
  using Terms = std::array<detail::Compensated<T>, sizeof...(Named)>;

  /// Sum k.
  const Tally& operator[](std::size_t k) const { return tallies_[k]; }
  Tally& operator[](std::size_t k) { return tallies_[k]; }
  /// The name of sum k.
  static constexpr const char* name_of(std::size_t k) {
    return std::array<const char*, size>{"count", Named::name.text.data()...}[k];
  }
  /// The kind of its terms.
  static constexpr protocol::Terms kind_of(std::size_t k) {
    return std::array<protocol::Terms, size>{protocol::Terms::whole, Named::kind...}[k];
  }

  /// The value of each sum.
  [[nodiscard]] CONJUGACY_INLINE std::array<T, size> totals() const {
    std::array<T, size> values;
    CONJUGACY_UNROLL
    for (std::size_t k = 0; k < size; ++k) {
      values[k] = tallies_[k].value();
    }
    return values;
  }

  /// The total of the sums that are constants of the evidence; 0 if there are none.
  [[nodiscard]] detail::Compensated<T> constant() const {
    detail::Compensated<T> total;
    for (std::size_t k = 0; k < size; ++k) {
      if (kind_of(k) == protocol::Terms::any) {
        total += tallies_[k].sum;
      }
    }
    return total;
  }

  /// Adds `term(k)` to each sum k. The last weight to go must take every sum with it.
  template <std::invocable<std::size_t> Term>
  CONJUGACY_INLINE Fault add(const Term& term, const detail::Change<T>& change) {
    Fault fault = Fault::none;
    detail::for_each_index<size>([&](auto k) CONJUGACY_INLINE_LAMBDA {
      const Tally own = term(k);
      Tally& tally = std::get<k>(tallies_);
      if constexpr (kind_of(k) == protocol::Terms::any) {
        tally.add(own, change);
        fault =
            detail::graver(fault, detail::is_finite(tally.value()) ? Fault::none : Fault::overflow);
      } else {
        fault = detail::graver(fault,
                               tally.add_amount(own, change, kind_of(k) == protocol::Terms::whole));
        const T slack = -256 * detail::removal_slack * change.weight.high * own.value();
        if (k > 0 && change.removes() && tallies_[0].is_surely_zero() &&
            tally.value() > tally.error + slack) [[unlikely]] {
          fault = Fault::absent;
        }
      }
    });
    return fault;
  }

  /// Copies number by number, so that the compiler keeps a trial in registers.
  CONJUGACY_INLINE void assign(const Sums& other) {
    detail::for_each_index<size>([&](auto k) CONJUGACY_INLINE_LAMBDA {
      tallies_[k].sum.high = other[k].sum.high;
      tallies_[k].sum.low = other[k].sum.low;
      tallies_[k].error = other[k].error;
    });
  }

  /// Multiplies every sum. False if one overflows.
  bool scale(T factor) {
    bool fits = true;
    for (Tally& tally : tallies_) {
      tally.scale(factor);
      fits = fits && detail::is_finite(tally.value());
    }
    return fits;
  }

  /// Whether each error is within that share of its sum.
  [[nodiscard]] bool is_within(T share) const {
    bool within = true;
    CONJUGACY_UNROLL
    for (std::size_t k = 0; k < size; ++k) {
      const T least = kind_of(k) == protocol::Terms::any ? tallies_[0].value() : T{0};
      within = within && tallies_[k].error <= share * (abs(tallies_[k].value()) + least);
    }
    return within;
  }

  /// Whether each sum of whole terms is 0.
  [[nodiscard]] bool has_no_whole_terms() const {
    bool none = true;
    for (std::size_t k = 0; k < size; ++k) {
      none = none && (kind_of(k) != protocol::Terms::whole || tallies_[k].is_surely_zero());
    }
    return none;
  }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return std::tuple{field<"count">(tallies_[0]),
                        detail::Field<Named::name, const Tally&, Named::shown>{tallies_[K + 1]}...};
    }(std::index_sequence_for<Named...>{});
  }
  /// The inverse of `fields()`.
  template <std::same_as<Tally>... Saved>
  static Sums from_fields(const char* owner, const Saved&... saved) {
    Sums sums;
    sums.tallies_ = {saved...};
    for (std::size_t k = 0; k < size; ++k) {
      sums[k].validate({owner, name_of(k)}, kind_of(k) == protocol::Terms::any);
      detail::require(!sums[0].is_surely_zero() || sums[k].value() == 0, {owner, name_of(k)},
                      sums[k].value(), "0 when count is 0");
    }
    return sums;
  }

 private:
  std::array<Tally, size> tallies_{};
};

}  // namespace conjugacy::protocol
