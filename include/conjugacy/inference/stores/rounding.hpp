// The one rule for rounding: every sum carries a bound on its own error, and whatever reads it
// refuses where that bound is too large a share of the answer.
#pragma once

#include <algorithm>

#include "conjugacy/core/fields.hpp"
#include "conjugacy/inference/refusal.hpp"
#include "conjugacy/math/compensated.hpp"

namespace conjugacy::detail {

/// The relative error that a read allows: 6 right digits.
inline constexpr double reading_tolerance = 8e-7;
/// A change allows less, so that whatever it leaves can be read.
inline constexpr double changing_tolerance = reading_tolerance / 2;

/// A removal may exceed what is there by this share of itself, as when a weight has been summed in
/// another order. Beyond that, it removes what was never added.
inline constexpr double removal_slack = 0x1p-40;

/// Bounds on the errors of what a prior and some statistics give.
template <Scalar T>
struct Errors {
  T posterior = 0;  // relative; NaN if no data could have given the statistics
  T evidence = 0;   // absolute, in its logarithm

  [[nodiscard]] Refusal refusal(T tolerance) const {
    return {posterior <= tolerance ? Fault::none
            : is_nan(posterior)    ? Fault::absent
                                   : Fault::digits};
  }
};

/// No logarithm of a probability that matters is larger: what an error in a count is multiplied by.
inline constexpr int steepest_log = 64;

/// The graver of two faults. `Fault::digits` is the least, since a prior may excuse it.
CONJUGACY_INLINE Fault graver(Fault a, Fault b) { return std::max(a, b); }

/// With what weight an observation, or other statistics, are added.
template <Scalar T>
struct Change {
  Compensated<T> weight;  // below 0 to remove
  T doubt = 0;            // the relative error of the weight
  T count = 0;            // the total weight before the change
  T least_now = 0;        // no observation that is held has less weight
  T tolerance = changing_tolerance;
  bool counts_prior = true;  // whether a tally may owe its digits to the prior

  [[nodiscard]] bool removes() const { return weight.high < 0; }
  [[nodiscard]] bool is_unit() const { return abs(weight.high) == 1 && weight.low == 0; }
  /// Sums whose errors are within this share of themselves need no prior to judge them.
  [[nodiscard]] T negligible_share() const { return 0x1p-23 * tolerance; }

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE Compensated<V> times(const Compensated<V>& x) const {
    return is_unit() ? Compensated<V>{x.high * weight.high, x.low * weight.high}
                     : x * Compensated<V>{weight.high, weight.low};
  }

  /// For how many steps roundings may all fall on one side. Equal terms round alike, but only while
  /// they are held: a term that is added and then removed rounds both ways.
  [[nodiscard]] T correlated_steps() const { return 16 + count / (16 * abs(weight.high)); }
};

/// A bound after one more rounding of at most `step`. It grows by whole steps at first, and then as
/// the root of their number (Higham and Mary, "A new approach to probabilistic rounding error
/// analysis", 2019).
template <Lanes V>
CONJUGACY_INLINE V bound_after(const V& bound, const V& step, Lane<V> correlated_steps) {
  return mul_add(step, detail::min(V(step * correlated_steps / bound), Lane<V>{1}), bound);
}

/// What statistics remember of the weights that they were given.
template <Scalar T>
struct WeightHistory {
  T decays = 0;  // how often they were scaled
  T ageing = 0;  // the most, over observations, of its weight times its scalings
  T heaviest = 0;
  T least_given = infinity<T>;
  T least_now = infinity<T>;
  T observation_count = 0;  // the observations added, less those removed, whatever their weights
  int removed = 0;          // whether anything was; until then, no digit can have cancelled

  CONJUGACY_INLINE void note(T least, T most, T count) {
    observation_count += count;
    heaviest = detail::max(heaviest, most);
    least_given = detail::min(least_given, least);
    least_now = detail::min(least_now, least);
  }

  void scale(T factor) {
    decays += 1;
    ageing = factor * (ageing + heaviest);
    heaviest *= factor > 1 ? T{factor * (1 + 4 * epsilon<T>)} : T{1};
    least_now = heaviest > 0 ? T{least_now * factor} : least_now;
  }

  void merge(const WeightHistory& other, T sign) {
    *this = {std::max(decays, other.decays),
             std::max(ageing, other.ageing),
             std::max(heaviest, other.heaviest),
             std::min(least_given, other.least_given),
             std::min(least_now, other.least_now),
             observation_count + sign * other.observation_count,
             removed | other.removed};
  }

  /// The relative error of a weight that the caller has decayed alongside, with one rounding for
  /// each factor. Where no weight was ever above 1, a weight of 1 cannot have decayed.
  [[nodiscard]] CONJUGACY_INLINE T doubt(T weight) const {
    if (decays == 0 || (weight == 1 && heaviest <= 1)) {
      return 0;
    }
    return epsilon<T> * (1 + detail::min(T{ageing / std::min(weight, heaviest)}, decays));
  }

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"decays">(decays),       field<"ageing">(ageing),
                      field<"heaviest">(heaviest),   field<"least_given">(least_given),
                      field<"least_now">(least_now), field<"observation_count">(observation_count),
                      field<"removed">(removed)};
  }
  static WeightHistory from_fields(T decays, T ageing, T heaviest, T least_given, T least_now,
                                   T observation_count, int removed) {
    for (const T& x : {decays, ageing, heaviest, least_given, least_now}) {
      require(x >= 0, {"saved state", "an entry of the history"}, x, "at least 0");
    }
    return {decays,
            ageing,
            heaviest,
            least_given,
            least_now,
            require_finite({"saved state", "the observation count"}, observation_count),
            removed != 0 ? 1 : 0};
  }
};

/// A saved number with twice the digits, checked.
template <Scalar T>
Compensated<T> saved_parts(Parameter parameter, T high, T low) {
  require_finite(parameter, high);
  require(abs(low) <= 2 * epsilon<T> * abs(high) + smallest_normal<T>, parameter, low,
          "no more than a rounding error, in its low part");
  return {high, low};
}

/// A vector or a matrix of sums, as it is saved.
template <EigenDense Values>
struct SavedParts {
  Values high;
  Values low;
  Values error;

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"high">(high), hidden_field<"low">(low), hidden_field<"error">(error)};
  }
};

/// One sum with twice the digits, and the bound on its error.
template <Scalar T>
struct Tally {
  Compensated<T> sum;
  T error = 0;

  [[nodiscard]] T value() const { return sum.high; }
  [[nodiscard]] bool is_surely_zero() const { return sum.high == 0 && error == 0; }

  /// Adds a term, times the change's weight. Sums that fit in one part stay free of error.
  CONJUGACY_INLINE void add(const Tally& term, const Change<T>& change) {
    if (!add_exactly(term, change)) {
      add_rounding(term, change);
    }
  }

  /// The same for a sum that is never negative. `Fault::digits` is only a warning: the sum has
  /// changed, but a prior has to judge what is left.
  CONJUGACY_INLINE Fault add_amount(const Tally& term, const Change<T>& change, bool whole) {
    add(term, change);
    if (!change.removes()) {
      return sum.high <= largest<T> ? Fault::none : Fault::overflow;
    }
    const T removed = -change.weight.high * term.sum.high;
    if (sum.high > 8 * epsilon<T> * removed && error < change.negligible_share() * sum.high)
        [[likely]] {
      return Fault::none;
    }
    const auto [left, fault] = settled(*this, removed, whole ? change.least_now : T{0});
    *this = left;
    return fault;
  }

  void scale(T factor) {
    error = (error + epsilon<T> * abs(sum.low)) * factor;
    sum = sum.scaled(factor);
    error += epsilon<T> * abs(sum.low);
  }

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"high">(sum.high), hidden_field<"low">(sum.low),
                      hidden_field<"error">(error)};
  }
  static Tally from_fields(T high, T low, T error) { return {{high, low}, error}; }

  /// Checks one that was saved.
  void validate(Parameter parameter, bool may_be_negative = false) const {
    saved_parts(parameter, sum.high, sum.low);
    require_non_negative(parameter, may_be_negative ? T{0} : sum.high);
    require(error >= 0, parameter, error, "at least 0, in its error");
  }

 private:
  CONJUGACY_INLINE bool add_exactly(const Tally& term, const Change<T>& change) {
    const auto next = Compensated<T>::sum(sum.high, term.sum.high * change.weight.high);
    const bool exact =
        change.is_unit() &&
        abs(next.low) + abs(sum.low) + abs(term.sum.low) + term.error + change.doubt == 0;
    sum.high = exact ? next.high : sum.high;
    return exact;
  }

  CONJUGACY_INLINE void add_rounding(const Tally& term, const Change<T>& change) {
    const Compensated<T> weighted = change.times(term.sum);
    const auto leading = Compensated<T>::sum(sum.high, weighted.high);
    const T step = epsilon<T> * (abs(leading.low) + abs(sum.low) + abs(weighted.low));
    sum = Compensated<T>::sum(leading.high, leading.low + (sum.low + weighted.low));
    error = bound_after<T>(error, step, change.correlated_steps()) +
            term.error * abs(change.weight.high) + change.doubt * abs(weighted.high);
  }

  /// What a removal leaves within the error becomes 0. If even the faintest term would still show,
  /// that 0 is exact.
  CONJUGACY_NOINLINE static std::pair<Tally, Fault> settled(Tally left, T removed, T least_now) {
    const T value = left.value();
    if (!(value >= -(left.error + removal_slack * removed))) {
      return {left, Fault::absent};
    }
    if (value <= left.error + 8 * epsilon<T> * removed &&
        std::max<T>(4 * left.error, 0x1p20 * (abs(value) - left.error)) < least_now) {
      left = {};
    } else if (value <= left.error) {
      left = {{}, left.error + abs(value)};
    }
    return {left, left.error > 0 ? Fault::digits : Fault::none};
  }
};

/// Checks that some saved tallies add up to their total.
template <Scalar T>
void require_total(Parameter parameter, const Tally<T>& total, const Tally<T>* parts, Index count) {
  T sum = 0;
  T slack = total.error + sqrt(smallest_normal<T>);
  for (Index k = 0; k < count; ++k) {
    sum += parts[k].value();
    slack += parts[k].error;
  }
  require(abs(total.value() - sum) <= 4 * slack + 16 * simplex_tolerance(1) * sum, parameter,
          total.value(), "the sum of its parts");
}

}  // namespace conjugacy::detail
