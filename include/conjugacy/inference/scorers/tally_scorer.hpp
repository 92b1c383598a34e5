#pragma once

#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/inference/scorers/plain_scorer.hpp"
#include "conjugacy/inference/stores/tallies.hpp"

namespace conjugacy::protocol {

/// The scorer of a pair whose posterior is the prior's shapes plus `Tallies`, in O(the tallies that
/// an observation touches). The pair gives `shape(prior, k)`, and `log_predictive(shapes, point)`.
/// The tallies add up to sum `Total`.
template <class L, std::size_t Total = 0>
class TallyScorer : public PlainScorer<L> {
  using Base = PlainScorer<L>;
  using Traits = conjugate_traits<L>;
  using Prior = typename Base::Prior;
  using Data = typename Base::Data;
  using Real = typename Base::Real;
  using T = typename Base::T;
  using Change = detail::Change<T>;
  using Sum = detail::Compensated<T>;

 public:
  TallyScorer(const Prior& prior, const Data& data)
      : Base(prior, data),
        shapes_(held(data).store.size(), [&](Index k) { return Traits::shape(prior, k); }) {}

  template <class S>
  static detail::Errors<T> errors(const Prior& prior, const S& data) {
    const auto& store = held(data).store;
    const T of_prior =
        detail::accurate_sum<T>(store.size(), [&](Index k) { return Traits::shape(prior, k); });
    detail::Errors<T> errors;
    for (Index k = 0; k < store.size(); ++k) {
      const T shape = Traits::shape(prior, k) + store[k].value();
      const T others = of_prior + abs((held(data).sums[Total].sum - store[k].sum).high);
      // The evidence's slope is near log(1 + others / shape) + 1 / shape.
      const T slope = std::min<T>(others / shape, detail::steepest_log) + 1 / shape;
      errors = {std::max<T>(errors.posterior, store[k].error / shape),
                errors.evidence + slope * store[k].error};
    }
    return errors;
  }

  template <class X>
  CONJUGACY_INLINE Refusal try_add(const Prior& prior, Data& data, const X& x,
                                   const Change& change) {
    return detail::Access::accumulator(data).try_add(
        x, change, [&](const auto& point, const auto& trial) CONJUGACY_INLINE_LAMBDA {
          return check_digits(prior, data, point, change, trial.sums[Total]);
        });
  }

  template <class X>
  [[nodiscard]] Real log_predictive(const Prior& prior, const Data& data, const X& x) const {
    const auto& point = Data::read(x, data.dimension());
    if (const Refusal refusal = Data::check(point)) [[unlikely]] {
      return refusal.score<Real>(Base::subject);
    }
    return score<false>(prior, data, point, {}, held(data).sums[Total]);
  }

  template <class X>
  [[nodiscard]] Real log_predictive_without(const Prior& prior, const Data& data,
                                            const X& x) const {
    Real result = 0;
    const auto next = [&]<detail::Lanes V>(const auto& point, const Change& change,
                                           const auto& trial) CONJUGACY_INLINE_LAMBDA {
      result = score<true>(prior, data, point, change, trial.sums[Total]);
      const bool is_sure = trial.fault == detail::Fault::none || trial.empties();
      return is_sure ? detail::Fault::none
                     : check_digits(prior, data, point, change, trial.sums[Total]);
    };
    held(data).with_trial(x, held(data).change_by(-1), next).raise_if_any(Base::subject);
    return result;
  }

 private:
  /// The posterior's shapes, which may leave out the observation that is scored.
  template <bool Without>
  struct Shapes {
    using value_type = T;
    const Prior& prior;
    const Data& data;
    const Change& removal;
    const detail::Total<T>& of_prior;
    const Sum& of_data;

    /// Shape k, to which the observation adds `amount`.
    CONJUGACY_INLINE Sum operator()(Index k, T amount) const {
      const auto& store = held(data).store;
      const Sum seen = (Without && amount > 0 ? store.after(k, amount, removal) : store[k]).sum;
      const Sum both = Sum::sum(Traits::shape(prior, k), seen.high);
      return {both.high, both.low + seen.low};
    }
    /// The sum of all the shapes.
    [[nodiscard]] Sum total() const { return of_prior.exactly() + of_data; }
    /// That of all but shape k, where the observation adds only to k.
    [[nodiscard]] CONJUGACY_INLINE T others(Index k) const {
      const Sum rest = held(data).sums[Total].sum - held(data).store[k].sum;
      return of_prior.without(Traits::shape(prior, k)) + std::max(rest.high, T{0});
    }
  };

  template <bool Without, class Point>
  [[nodiscard]] CONJUGACY_INLINE Real score(const Prior& prior, const Data& data,
                                            const Point& point, const Change& removal,
                                            const detail::Tally<T>& total) const {
    return detail::narrow<Real>(
        Traits::log_predictive(Shapes<Without>{prior, data, removal, shapes_, total.sum}, point));
  }

  /// Whether the prior excuses the doubt that a removal leaves.
  template <class Point>
  [[nodiscard]] CONJUGACY_NOINLINE detail::Fault check_digits(const Prior& prior, const Data& data,
                                                              const Point& point, Change change,
                                                              detail::Tally<T> total) const {
    const auto keeps = [&](T shape, const detail::Tally<T>& tally) CONJUGACY_INLINE_LAMBDA {
      return tally.error <=
             change.tolerance * ((change.counts_prior ? shape : T{0}) + tally.value());
    };
    bool kept = keeps(shapes_.all(), total);
    Data::entry(point)([&](Index k, T amount) CONJUGACY_INLINE_LAMBDA {
      kept = kept && keeps(Traits::shape(prior, k), held(data).store.after(k, amount, change));
    });
    return kept ? detail::Fault::none : detail::Fault::digits;
  }

  detail::Total<T> shapes_;
};

}  // namespace conjugacy::protocol
