#pragma once

#include "conjugacy/inference/blocks/row_weights.hpp"
#include "conjugacy/inference/stores/sums.hpp"

namespace conjugacy::detail {

/// Stands for the second store, where a few sums are all that a pair needs.
template <Scalar T>
struct NoStore {
  static constexpr int fixed_size = 1;

  explicit NoStore(Index /*size*/) {}
  static Index dimension() { return 1; }
  template <Kernel K>
  CONJUGACY_INLINE static auto run(const K& kernel) {
    return kernel.template operator()<T>();
  }
  template <Lanes V, class Entry>
  static Fault check(const Entry& /*entry*/, const Change<T>& /*change*/, bool /*empties*/) {
    return Fault::none;
  }
  template <Lanes V, class Entry>
  static void add(const Entry& /*entry*/, const Change<T>& /*change*/) {}
  static Fault merge(NoStore /*other*/, const Change<T>& /*change*/, bool /*empties*/) {
    return Fault::none;
  }
  static bool scale(T /*factor*/) { return true; }
  static void clear(bool /*after_exact_changes*/) {}
  static void dissolve() {}
  static bool is_within(T /*share*/) { return true; }
  static std::tuple<> fields() { return {}; }
  static NoStore from_fields(const char* /*owner*/) { return NoStore(1); }
};

/// The algebra of all statistics: a few sums and one further store, to which `Encoding` says what
/// an observation adds. One observation is tried first, and then committed. The other changes may
/// stop halfway, and so are made on a copy.
template <class Encoding, class Sums, class Store>
struct Accumulator {
  using T = typename Sums::scalar_type;

  Sums sums;
  [[no_unique_address]] Store store;
  WeightHistory<T> history;

  /// What one observation would do.
  struct Trial {
    Sums sums;
    Fault fault = Fault::none;  // `Fault::digits` is for a prior to judge

    [[nodiscard]] bool is_refused() const { return fault > Fault::digits; }
    /// No weight is left, to within its error.
    [[nodiscard]] bool vanishes() const { return sums[0].value() == 0; }
    /// Surely none is.
    [[nodiscard]] bool empties() const { return sums[0].is_surely_zero(); }
  };

  explicit Accumulator(Index size) : store(size) {}

  [[nodiscard]] T count() const { return sums[0].value(); }

  /// A negative weight removes.
  [[nodiscard]] CONJUGACY_INLINE Change<T> change_by(T weight) const {
    return {{weight}, weight < 0 ? history.doubt(-weight) : T{0}, count(), history.least_now};
  }

  /// The point has passed the encoding's check, and the weight is not 0.
  template <Lanes V, class Point>
  [[nodiscard]] CONJUGACY_INLINE Trial trial(const Point& point, const Change<T>& change) const {
    Trial result;
    result.sums.assign(sums);
    const typename Sums::Terms terms = Encoding::terms(point);
    result.fault = result.sums.add(
        [&](std::size_t k) CONJUGACY_INLINE_LAMBDA {
          return k == 0 ? Tally<T>{{1}} : Tally<T>{terms.data()[k - 1]};
        },
        change);
    result.fault = graver(
        result.fault, store.template check<V>(Encoding::entry(point), change, result.empties()));
    return result;
  }

  template <Lanes V, class Point>
  CONJUGACY_INLINE void commit(const Point& point, const Change<T>& change, const Trial& trial) {
    store.template add<V>(Encoding::entry(point), change);
    if (change.removes()) {
      history.observation_count -= 1;
    } else {
      history.note(change.weight.high, change.weight.high, 1);
    }
    finish(trial, change);
  }

  /// Reads and checks an observation in any form, and tries it. Unless that is refused, or has no
  /// weight, it goes on to `next<V>(point, change, trial)` on the store's lanes.
  template <class X, class Next>
  CONJUGACY_INLINE Refusal with_trial(const X& x, const Change<T>& change, const Next& next) const {
    const auto& point = Encoding::read(x, store.dimension());
    if (const Refusal refusal = Encoding::check(point); refusal || change.weight.high == 0) {
      return refusal;
    }
    return {store.run([this, &point, &change, next]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      const Change<T> own = change;  // NOLINT(*-unnecessary-copy-*): the store cannot alias a copy
      const Trial tried = this->template trial<V>(point, own);
      return tried.is_refused() ? tried.fault : next.template operator()<V>(point, own, tried);
    })};
  }

  /// Why an observation would be refused, if it would.
  template <class X>
  [[nodiscard]] Refusal check(const X& x, const Change<T>& change) const {
    return with_trial(x, change, []<Lanes V>(const auto&...) { return Fault::none; });
  }

  /// Makes a change, unless it is refused. One that leaves digits in doubt is made if
  /// `excuse(point, trial)` finds no fault.
  template <class X, class Excuse>
  CONJUGACY_INLINE Refusal try_add(const X& x, const Change<T>& change, const Excuse& excuse) {
    return with_trial(x, change,
                      [this, &excuse]<Lanes V>(const auto& point, const Change<T>& own,
                                               const Trial& tried) CONJUGACY_INLINE_LAMBDA {
                        const Fault fault = tried.fault == Fault::none || tried.empties()
                                                ? Fault::none
                                                : excuse(point, tried);
                        if (fault == Fault::none) [[likely]] {
                          this->template commit<V>(point, own, tried);
                        }
                        return fault;
                      });
  }
  /// The same with no prior, so that the doubt is carried.
  template <class X>
  CONJUGACY_INLINE Refusal try_add(const X& x, const Change<T>& change) {
    return try_add(x, change, [](const auto&...) { return Fault::none; });
  }

  /// False if the rows must be added one at a time. Nothing has then changed, unless one of them
  /// will be refused. Rows that are `removable` may be taken out again, which needs more digits.
  template <class Rows, bool Given>
  CONJUGACY_INLINE bool add_block(const Rows& block, RowWeights<T, Given> weights, bool removable) {
    std::array<Tally<T>, Sums::size> terms;
    if (!weights.measure() ||
        !Encoding::add_block(store, terms.data() + 1, block, weights, removable)) {
      return false;
    }
    terms[0] = weights.total;
    history.note(weights.least, weights.most, weights.observation_count);
    Refusal{sums.add([&](std::size_t k) CONJUGACY_INLINE_LAMBDA { return terms[k]; }, change_by(1))}
        .raise_if_any({Encoding::owner, "data"});
    return true;
  }

  /// `sign` is 1 or -1.
  Refusal merge(const Accumulator& other, T sign) {
    if (other.store.dimension() != store.dimension()) {
      return Refusal::of_size(other.store.dimension(), store.dimension());
    }
    if (other.sums[0].is_surely_zero()) {
      return {};
    }
    const T least_now = other.history.least_now;
    const T doubt = sign < 0 ? T{history.doubt(least_now) + other.history.doubt(least_now)} : T{0};
    history.merge(other.history, sign);
    const Change<T> change{{sign}, doubt, count(), history.least_now};
    Trial tried{sums};
    tried.fault = tried.sums.add([&](std::size_t k) { return other.sums[k]; }, change);
    tried.fault = graver(tried.fault, store.merge(other.store, change, tried.empties()));
    finish(tried, change);
    return {tried.is_refused() ? tried.fault : Fault::none};
  }

  /// A factor up to 1 is never refused. Statistics whose weight underflows are empty.
  Refusal scale(T factor) {
    if (factor == 1 || sums[0].is_surely_zero()) {
      return {};
    }
    history.scale(factor);
    const bool fits = sums.scale(factor) && store.scale(factor);
    if (count() + sums[0].error < smallest_normal<T>) {
      clear(false);
    }
    return {fits || factor < 1 ? Fault::none : Fault::overflow};
  }

 private:
  CONJUGACY_INLINE void finish(const Trial& trial, const Change<T>& change) {
    const bool exact = change.doubt + sums[0].error == 0;
    sums.assign(trial.sums);
    history.removed |= change.removes() ? 1 : 0;
    if (trial.empties()) [[unlikely]] {
      clear(exact && sums.has_no_whole_terms());
    } else if (trial.vanishes()) [[unlikely]] {
      store.dissolve();
    }
  }

  CONJUGACY_NOINLINE void clear(bool after_exact_changes) {
    sums = {};
    store.clear(after_exact_changes);
    history = {};
  }
};

}  // namespace conjugacy::detail
