#pragma once

#include "conjugacy/distributions/detail/count_vector.hpp"
#include "conjugacy/inference/accumulators/labels.hpp"
#include "conjugacy/math/precise_log.hpp"

namespace conjugacy::detail {

/// The sum of some vectors of counts, and of the logarithms of their multinomial coefficients.
/// A sparse observation costs O(nonzeros).
template <Scalar T, int D>
class CountVectors : public Accumulator<CountVectors<T, D>, T, BracedVector<T>> {
  using Sum = Compensated<T>;

 public:
  static constexpr const char* owner = "Multinomial";

  CountVectors()
    requires(D > 0)
      : CountVectors(D) {}
  /// No observations, of `size` labels.
  explicit CountVectors(Index size) : labels_(checked_size<D>({owner, "an observation"}, size)) {}

  /// The number of labels.
  [[nodiscard]] Index dimension() const { return labels_.dimension(); }
  /// The total weight of the vectors.
  [[nodiscard]] T count() const { return count_.value(); }
  /// The weighted sum of the vectors.
  [[nodiscard]] Vector<T, D> counts() const { return labels_.counts(); }
  /// Its entry for label k, which must be a label.
  [[nodiscard]] T weight_of(Index k) const { return labels_.weight_of(k); }
  [[nodiscard]] const LabelCounts<T, D>& labels() const { return labels_; }
  [[nodiscard]] const Sum& log_coefficients() const { return coefficients_; }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"count">(two_parts(count_)), field<"labels">(labels_),
                      field<"log_coefficients">(two_parts(coefficients_))};
  }

  static CountVectors from_fields(const TwoParts<T>& count, LabelCounts<T, D> labels,
                                  const TwoParts<T>& coefficients) {
    CountVectors result(labels.dimension());
    result.count_ = count.weight_at({owner, "count"});
    result.coefficients_ = coefficients.at({owner, "log_coefficients"});
    require(count.high > 0 || labels.count() + abs(coefficients.high) == 0, {owner, "count"},
            count.high, "above 0, since there are counts");
    result.labels_ = std::move(labels);
    return result;
  }

  /// Why x cannot be added with this weight, if it cannot. Also gives its number of trials.
  template <CountsLike X>
  Refusal check(const X& x, T weight, T& trials) const {
    if (label_count(x) != dimension()) {
      return Refusal::of_size(label_count(x), dimension());
    }
    Refusal bad_value;
    Refusal refusal;
    T sum = 0;
    for_each_nonzero<T>(x, [&](Index k, T amount) CONJUGACY_INLINE_LAMBDA {
      sum += amount;
      if (!is_count(amount) && (!bad_value || is_nan(amount))) [[unlikely]] {
        bad_value = Refusal::of_value(amount, "a whole number, 0 or more", k);
      } else if (weight < 0 && !refusal) {
        refusal = check_weight(labels_.tally(k), Sum::product(amount, weight));
      }
    });
    trials = sum;
    return bad_value ? bad_value
           : refusal ? refusal
                     : check_totals({weight}, Sum::product(trials, weight));
  }

  template <CountsLike X>
  Refusal try_add(const X& x, T weight) {
    T trials = 0;
    if (const Refusal refusal = check(x, weight, trials)) {
      return refusal;
    }
    Sum coefficient = precise_log_factorial(trials);
    const auto for_each = [&](const auto& visit) CONJUGACY_INLINE_LAMBDA {
      for_each_nonzero<T>(x, [&](Index k, T amount) CONJUGACY_INLINE_LAMBDA {
        visit(k, abs(weight) == 1 ? Sum{amount * weight} : Sum::product(amount, weight));
        if (amount != 1) {
          coefficient = coefficient - precise_log_factorial(amount);
        }
      });
    };
    if (weight > 0) {
      labels_.add_each(Sum::product(trials, weight), for_each);
    } else {
      for_each([&](Index k, const Sum& amount) { labels_.change(k, amount); });
    }
    finish({weight}, coefficient * Sum{weight});
    return {};
  }

  Refusal try_merge(const CountVectors& other, T sign) {
    Refusal refusal =
        other.dimension() == dimension()
            ? check_totals(other.count_ * Sum{sign}, other.labels_.total() * Sum{sign})
            : Refusal{};
    refusal = refusal ? refusal : labels_.try_merge(other.labels_, sign);
    if (!refusal) {
      finish(other.count_ * Sum{sign}, other.coefficients_ * Sum{sign});
    }
    return refusal;
  }

  [[nodiscard]] T magnitude() const {
    return std::max({count(), labels_.count(), coefficients_.high});
  }

  void multiply(T factor) {
    labels_.multiply(factor);
    count_ = scaled(count_, factor);
    coefficients_ = scaled(coefficients_, factor);
    finish({}, {});
  }

 private:
  /// The last vector to go must take every count with it.
  [[nodiscard]] Refusal check_totals(const Sum& weight, const Sum& trials) const {
    Sum count = count_;
    const Refusal refusal{change_weight(count, weight)};
    if (!refusal && count.high == 0 &&
        (labels_.total() + trials).high > 256 * removal_slack * labels_.count()) {
      return {Refusal::Kind::absent};
    }
    return refusal || weight.high < 0 ? refusal : check_weight(labels_.total(), trials);
  }

  void finish(const Sum& weight, const Sum& coefficient) {
    change_weight(count_, weight);
    coefficients_ = count_.high == 0 ? Sum{} : coefficients_ + coefficient;
    if (count_.high == 0 && labels_.count() > 0) {
      labels_.multiply(0);
    }
  }

  Sum count_;
  LabelCounts<T, D> labels_;
  Sum coefficients_;
};

}  // namespace conjugacy::detail
