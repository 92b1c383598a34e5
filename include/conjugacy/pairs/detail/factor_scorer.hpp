#pragma once

#include "conjugacy/inference/scorers/plain_scorer.hpp"
#include "conjugacy/inference/stores/products.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"

namespace conjugacy::detail {

/// The errors of a root of some statistics, whose first `features` coordinates give the mean. Those
/// that are `centred` sum blocks in plain arithmetic, so a fresh computation has that rounding.
template <Scalar T, int N, Gram G>
Errors<T> root_errors(GramRoot<T, N>& root, const G& gram, Index features, bool centred, T dof,
                      const Tally<T>& count) {
  const T eps = epsilon<T>;
  const T floor = centred ? T{128 * eps} : T{(0x1p14 + 4 * count.value()) * eps * eps};
  const auto [of_features, of_responses] =
      root.relative_doubts(gram, features, centred, floor, eps / (1 + dof));
  return normal_errors(of_features, of_responses, dof, count);
}

/// Keeps one factor through single observations, in O(D^2), for every pair with a matrix. Each is a
/// regression: its posterior is A = the prior's matrix + the weighted sum of z z', over rows
/// z = (features, responses). The pair gives `factorise(prior, store, gram, root)` and `dof(prior,
/// count)`. The statistics stay the truth: a factor that has lost digits is made anew from them.
///
/// For `CentredProducts` the one feature is 1. Its weight, the mean, is read from the statistics,
/// where it has more digits; the factor is then that of the responses alone, and z is their
/// residual.
template <class L, int D>
class FactorScorer : public protocol::PlainScorer<L> {
 protected:
  using Base = protocol::PlainScorer<L>;
  using Traits = conjugate_traits<L>;
  using Prior = conjugate_prior_t<L>;
  using Data = StatisticsOf<L>;
  using T = Wide<RealOfPair<L>>;
  static constexpr bool centred =
      requires(const typename Data::store_type& store) { store.centre(); };
  static constexpr int kept_size = centred ? D : one_more<D>;
  using Factor = InverseFactor<T, kept_size>;
  using Root = GramRoot<T, one_more<D>>;
  using Numbers = PaddedScratch<T, kept_size>;

 public:
  FactorScorer(const Prior& prior, const Data& data)
      : Base(prior, data),
        factor_(prior.dimension() + (centred ? 0 : 1)),
        means_(centred ? prior.dimension() : 0) {
    if constexpr (centred) {
      std::copy_n(prior.delta().data(), prior.dimension(), means_[2]);
    }
    refresh(prior, data);
  }

  CONJUGACY_NOINLINE void refresh(const Prior& prior, const Data& data) {
    const auto& store = protocol::held(data).store;
    Root root(prior.dimension() + 1);
    Traits::factorise(prior, store, store.gram(), root);
    assign(prior, data, root);
  }

  template <class S>
  static Errors<T> errors(const Prior& prior, const S& data) {
    const auto& held = protocol::held(data);
    Root root(prior.dimension() + 1);
    return solve(prior, held.store, held.store.gram(), held.sums[0], root);
  }

  template <class X>
  CONJUGACY_INLINE Refusal try_add(const Prior& prior, Data& data, const X& x,
                                   const Change<T>& change) {
    return protocol::held(data).with_trial(
        x, change, [this, &prior, &data]<Lanes V>(const auto&... each) CONJUGACY_INLINE_LAMBDA {
          return this->template apply<V>(prior, data, each...);
        });
  }

  /// What has to be saved for the same answers to the last bit.
  [[nodiscard]] typename Factor::Saved cache() const { return factor_.saved(); }
  void restore(const typename Factor::Saved& saved) { factor_.restore(saved); }

 protected:
  /// z' A^-1 z, as the parts from the features and from the residuals of the responses.
  struct Parts {
    T leverage;
    T misfit;
    const T* row;  // what the factor was applied to
  };

  static Index feature_count(const Prior& prior) { return centred ? 1 : prior.dimension(); }

  template <class Entry>
  static Index row_count(const Entry& entry) {
    if constexpr (centred) {
      return 1;
    } else {
      return entry.count;
    }
  }

  /// The leverage and the misfit of row k. It writes the whitened row to p, and may use `gap`.
  template <Lanes V, class Entry>
  CONJUGACY_INLINE Parts whiten(const Entry& entry, Index k, T* gap, T* p) const {
    const Index last = factor_.size() - 1;
    if constexpr (centred) {
      for (Index j = 0; j <= last; j += width<V>) {
        store(gap + j,
              V((load<V>(entry.data + j) - load<V>(means_[0] + j)) - load<V>(means_[1] + j)));
      }
      return {leverage_, factor_.template whiten<V>(gap, p), gap};
    } else {
      const T* const row = entry.data + k * factor_.stride();
      const T leverage = factor_.template whiten<V, false>(row, p);
      return {leverage, p[last] * factor_.precision(last) * p[last], row};
    }
  }

  /// Whether a removal, whose z' A^-1 z is `share`, surely leaves the factor and the statistics
  /// their digits. It shrinks A by no more than `ratio` in any direction.
  template <class Trial>
  [[nodiscard]] CONJUGACY_INLINE bool is_mild(const Prior& prior, const Data& data,
                                              const Change<T>& change, const Trial& trial,
                                              T share) const {
    const T ratio = 1 + change.weight.high * share;
    const T count = trial.sums[0].value();
    // Where no sum is in doubt, only the condition of A, or a strong prior, can magnify an error.
    const T worst =
        8 * static_cast<T>(factor_.size()) * factor_.condition() * change.negligible_share();
    const T allowed = change.tolerance * ratio;
    return 256 * ratio > 1 && 1024 * count > -change.weight.high &&
           ((trial.fault == Fault::none && worst * worst * (1 + Traits::dof(prior, count)) <
                                               allowed * allowed * (1 + count / 64)) ||
            rough_error(prior, data, change.doubt * (1 - ratio), trial.sums[0]) < allowed);
  }

  /// The root of what a removal would leave, unless it is refused.
  template <class Entry, class Trial>
  static Fault solve_without(const Prior& prior, const Data& data, const Entry& entry,
                             const Change<T>& change, const Trial& trial, Root& root) {
    const auto& store = protocol::held(data).store;
    const auto left = store.gram_without(entry, change, trial.vanishes(), trial.empties());
    return solve(prior, store, left, trial.sums[0], root).refusal(change.tolerance).kind;
  }

  Factor factor_;

 private:
  template <class Store, Gram G>
  static Errors<T> solve(const Prior& prior, const Store& store, const G& gram,
                         const Tally<T>& count, Root& root) {
    const bool definite = Traits::factorise(prior, store, gram, root);
    Errors<T> errors = root_errors(root, gram, feature_count(prior), centred,
                                   Traits::dof(prior, count.value()), count);
    // Not definite despite a small error: no data give these sums. With a large one, no digit is
    // left.
    errors.posterior = definite || errors.posterior > 0x1p-40
                           ? std::max<T>(errors.posterior, definite ? 0 : 1)
                           : not_a_number<T>;
    return errors;
  }

  /// A bound in O(D) on the posterior's error, given that from the weight that is being removed.
  [[nodiscard]] CONJUGACY_NOINLINE T rough_error(const Prior& prior, const Data& data, T own,
                                                 Tally<T> count) const {
    const auto& store = protocol::held(data).store;
    T sum = 0;
    for (Index j = 0; j < factor_.size(); ++j) {
      T doubt = store.products().doubt(j);
      if constexpr (centred) {
        doubt = abs(store.doubt_about((means_[0][j] - store.centre()[j]) + means_[1][j], j));
      }
      sum += (doubt + 8 * store.products().rounding(j, T{0})) * factor_.inverse_diagonal()[j];
    }
    const T of_all = own + static_cast<T>(factor_.size()) * sum;
    const T of_features = centred ? T{own + store.gram().doubt(0, 0) * leverage_} : of_all;
    return normal_errors(of_features, of_all, Traits::dof(prior, count.value()), count).posterior;
  }

  template <Lanes V, class Point, class Trial>
  CONJUGACY_INLINE Fault apply(const Prior& prior, Data& data, const Point& point,
                               const Change<T>& change, const Trial& trial) {
    const auto entry = Data::entry(point);
    const Index rows = row_count(entry);
    const T w = change.weight.high;
    Numbers gap(factor_.stride());
    Numbers p(factor_.stride());
    Parts parts{};
    T share = 0;
    for (Index k = 0; k < rows; ++k) {
      parts = whiten<V>(entry, k, gap.data(), p.data());
      share += parts.leverage + parts.misfit;
    }
    if (change.removes() && !is_mild(prior, data, change, trial, share)) [[unlikely]] {
      return remove_afresh(prior, data, point, change, trial);
    }
    Access::accumulator(data).template commit<V>(point, change, trial);
    follow_mean<V>(prior, data);
    bool sound = true;
    for (Index k = 0; k < rows; ++k) {
      parts = rows > 1 ? whiten<V>(entry, k, gap.data(), p.data()) : parts;
      const T c = centred ? T{w / (1 + w * parts.leverage)} : w;
      sound = factor_.template add_outer<V>(c, parts.row, p.data()) && sound && c != 0;
    }
    if (!sound) [[unlikely]] {
      refresh(prior, data);
    }
    return Fault::none;
  }

  template <Lanes V>
  CONJUGACY_INLINE void follow_mean([[maybe_unused]] const Prior& prior,
                                    [[maybe_unused]] const Data& data) {
    if constexpr (centred) {
      const auto& store = protocol::held(data).store;
      const T n = store.weight();
      const T inverse = n > 0 ? T{1 / n} : T{0};
      leverage_ = 1 / (prior.gamma() + n);
      for (Index j = 0; j < factor_.size(); j += width<V>) {
        const MeanUpdate<V> update{T{prior.gamma()}, load<V>(means_[2] + j), n,
                                   load<V>(store.centre() + j),
                                   store.template sum<V>(j).high * inverse};
        store_parts(means_[0] + j, means_.stride(), update.mean());
      }
    }
  }

  void assign(const Prior& prior, const Data& data, const Root& root) {
    factor_.assign(root.factor.bottomRightCorner(factor_.size(), factor_.size()));
    protocol::held(data).store.run([&]<Lanes V>()
                                       CONJUGACY_INLINE_LAMBDA { follow_mean<V>(prior, data); });
  }

  template <class Point, class Trial>
  CONJUGACY_NOINLINE Fault remove_afresh(const Prior& prior, Data& data, const Point& point,
                                         Change<T> change, Trial trial) {
    auto& held = Access::accumulator(data);
    Root root(prior.dimension() + 1);
    const Fault fault = trial.empties()
                            ? Fault::none
                            : solve_without(prior, data, Data::entry(point), change, trial, root);
    if (fault == Fault::none) {
      held.store.run([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
        held.template commit<V>(point, change, trial);
      });
      if (trial.empties()) {
        Traits::factorise(prior, held.store, held.store.gram(), root);
      }
      assign(prior, data, root);
    }
    return fault;
  }

  PaddedVectors<T, centred ? D : 1, 3> means_;  // the posterior's in two parts, and the prior's
  T leverage_ = 0;
};

/// Refuses a fit to some statistics alone, whose root this is, if removal has cost it its digits.
template <class Held, Scalar T, int N>
void require_fit_digits(const Held& held, GramRoot<T, N>& root, Index features, bool centred) {
  if (held.history.removed != 0) {
    root_errors(root, held.store.gram(), features, centred, held.count(), held.sums[0])
        .refusal(reading_tolerance)
        .raise_if_any({"fit_mle", "the fit"});
  }
}

}  // namespace conjugacy::detail
