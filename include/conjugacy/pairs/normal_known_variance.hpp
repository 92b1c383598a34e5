#pragma once

#include "conjugacy/distributions/normal.hpp"
#include "conjugacy/inference/accumulators/moments.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/inference/observations.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy {

/// The likelihood of a normal whose variance comes with each observation.
template <Scalar Real = double>
struct NormalKnownVariance {
  static constexpr const char* name = "NormalKnownVariance";
};

namespace detail {

/// The mean and scatter of the values, each weighted by its precision, and the sum of log(2 pi v).
template <Scalar T>
class PrecisionSums : public Accumulator<PrecisionSums<T>, T, NoisyValue<T>> {
  using Sum = Compensated<T>;
  using Values = MeanScatter<T, 1, Shape::scalar>;

 public:
  static constexpr const char* owner = "NormalKnownVariance";
  using braced_type = OneOrMany<NoisyValue<T>>;

  PrecisionSums() = default;
  explicit PrecisionSums(Index dimension) : values_(dimension) {}

  [[nodiscard]] static Index dimension() { return 1; }
  /// The total weight.
  [[nodiscard]] T count() const { return count_.value(); }
  /// The weighted sum of 1 / variance.
  [[nodiscard]] T precision() const { return values_.count(); }
  /// The mean, weighted by precision too; undefined with no data.
  [[nodiscard]] T mean() const { return values_.mean(); }
  /// The weighted sum of (x - mean)^2 / variance.
  [[nodiscard]] T scatter() const { return values_.scatter(); }
  [[nodiscard]] T mean_less(T origin, Index j) const { return values_.mean_less(origin, j); }
  [[nodiscard]] T log_variances() const { return logs_.value(); }

  /// The sums, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"count">(two_parts(count_)), field<"values">(values_),
                      field<"log_variances">(two_parts(logs_))};
  }

  static PrecisionSums from_fields(const TwoParts<T>& count, const Values& values,
                                   const TwoParts<T>& logs) {
    require(count.high > 0 || values.count() == 0, {owner, "count"}, count.high,
            "above 0, since there are values");
    PrecisionSums result;
    result.count_ = count.weight_at({owner, "count"});
    result.values_ = values;
    result.logs_ = logs.at({owner, "log_variances"});
    return result;
  }

  template <class X>
  static NoisyValue<T> read(const X& x) {
    if constexpr (Paired<X>) {
      return {only_number(x.first), Variance{x.second}};
    } else if constexpr (requires { x.variance; }) {
      return {x.value, Variance{x.variance}};
    } else {
      static_assert(never<X>, "write {value, Variance{v}}, or observations(values, variances)");
      return {0, Variance{1}};
    }
  }

  template <class X>
  Refusal try_add(const X& observation, T weight) {
    const NoisyValue<T> x = read(observation);
    if (!(x.variance > 0 && is_finite(x.variance))) {
      return Refusal::of_part(x.variance, "its variance, but that must be finite and above 0");
    }
    return change({weight}, Sum::product(weight, log_product(two_pi<T>, x.variance)),
                  [&] { return values_.try_add(x.value, weight / x.variance); });
  }

  Refusal try_merge(const PrecisionSums& other, T sign) {
    return change(other.count_ * Sum{sign}, other.logs_ * Sum{sign},
                  [&] { return values_.try_merge(other.values_, sign); });
  }

  [[nodiscard]] T magnitude() const {
    return std::max({count(), values_.magnitude(), abs(logs_.high)});
  }

  void multiply(T factor) {
    count_ = scaled(count_, factor);
    logs_ = scaled(logs_, factor);
    values_.multiply(factor);
  }

 private:
  template <std::invocable F>
  Refusal change(const Sum& weight, const Sum& logs, const F& change_values) {
    Refusal refusal = check_weight(count_, weight);
    refusal = refusal ? refusal : change_values();
    if (!refusal) {
      change_weight(count_, weight);
      logs_ += logs;
      if (count_.high == 0) {
        *this = {};
      }
    }
    return refusal;
  }

  Sum count_;
  Values values_;
  Sum logs_;
};

}  // namespace detail

/// NormalKnownVariance with a Normal prior on the mean: precisions add, and means are weighted by
/// them.
template <Scalar Real>
struct conjugate_traits<NormalKnownVariance<Real>> {
  using Work = Wide<Real>;
  using prior_type = Normal<Real>;
  using observation_type = NoisyValue<Real>;
  using statistics_type = detail::PrecisionSums<Work>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of NormalKnownVariance<Real> is Normal<Real>");
  };

  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    if (data.precision() == 0) {
      return prior;
    }
    const detail::MeanUpdate<Work> update = update_of(prior, data);
    return {update.mean(prior.mean(), data.mean_less(prior.mean(), 0), data, 0),
            Variance{1 / (update.gamma + update.count)}};
  }

  template <Number V>
  static Normal<Real> predictive(const prior_type& prior, Variance<V> noise) {
    const Work variance = detail::require_non_negative({"NormalKnownVariance", "the variance"},
                                                       static_cast<Work>(noise.value));
    return {prior.mean(), Variance{prior.variance() + variance}};
  }

  template <class X>
  static Real log_predictive(const prior_type& prior, const X& x) {
    const auto seen = statistics_type::read(x);
    return predictive(prior, Variance{seen.variance}).log_pdf(seen.value);
  }

  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    if (data.precision() == 0) {
      return 0;
    }
    const detail::MeanUpdate<Work> update = update_of(prior, data);
    const Work gap = data.mean_less(prior.mean(), 0);
    return -(data.log_variances() + data.scatter() + update.gap_weight() * gap * gap +
             detail::log1p_quotient(update.count, update.gamma)) /
           2;
  }

  /// The mean.
  static Real fit_mle(const statistics_type& data) { return detail::narrow<Real>(data.mean()); }

 private:
  static detail::MeanUpdate<Work> update_of(const prior_type& prior, const statistics_type& data) {
    return {1 / Work{prior.stddev()} / prior.stddev(), data.precision()};
  }
};

}  // namespace conjugacy
