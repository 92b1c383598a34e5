#pragma once

#include "conjugacy/distributions/exponential.hpp"
#include "conjugacy/distributions/lomax.hpp"
#include "conjugacy/pairs/detail/rate_update.hpp"

namespace conjugacy {

/// One observation of an `Exponential`: the time of an event, or `Censored{time}`.
template <Scalar Real = double>
struct Lifetime {
  Wide<Real> time;
  bool is_censored = false;

  // NOLINTBEGIN(*-explicit-*)
  template <Number X>
  Lifetime(X x) : time(static_cast<Wide<Real>>(x)) {}
  template <Number X>
  Lifetime(Censored<X> x) : time(static_cast<Wide<Real>>(x.value)), is_censored(true) {}
  // NOLINTEND(*-explicit-*)

  /// The parts, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"time">(time), field<"is_censored">(int{is_censored})};
  }
  /// The inverse of `fields()`.
  static Lifetime from_fields(Wide<Real> x, int censored) {
    return censored != 0 ? Lifetime{Censored{x}} : Lifetime{x};
  }
};

namespace detail {

/// The events seen, and the time that was waited for them.
template <Scalar T>
struct LifetimeSums
    : Summary<LifetimeSums<T>, Lifetime<T>, Sums<T, Whole<"events">, Amount<"exposure">>> {
  using LifetimeSums::Summary::Summary;
  using braced_type = OneOrMany<Lifetime<T>>;
  static constexpr const char* owner = "Exponential";

  /// The weight of the times that are not censored.
  [[nodiscard]] T events() const { return this->total(1); }
  /// The weighted sum of all times.
  [[nodiscard]] T exposure() const { return this->total(2); }

  template <class X>
  static Lifetime<T> read(const X& x, Index /*size*/) {
    if constexpr (requires { x.is_censored; }) {
      return Lifetime<T>::from_fields(static_cast<T>(x.time), x.is_censored);
    } else if constexpr (Paired<X>) {
      static_assert(never<X>, "a flag could mean either way: write a time, or Censored{time}");
      return 0;
    } else {
      return x;
    }
  }
  static Refusal check(const Lifetime<T>& x) {
    return x.time >= 0 && is_finite(x.time) ? Refusal{}
                                            : Refusal::of_value(x.time, "finite and at least 0");
  }
  static std::array<Compensated<T>, 2> terms(const Lifetime<T>& x) {
    return {{{T(x.is_censored ? 0 : 1)}, {x.time}}};
  }

  template <Number Element>
  using block_type = T;
  static bool add_block(NoStore<T> /*store*/, Tally<T>* sums, const auto& block,
                        const auto& weights, bool /*removable*/) {
    sums[0] = weights.total;
    sums[1] = weights.sum_over(block.data, []<Lanes V>(const V& x) CONJUGACY_INLINE_LAMBDA {
      return std::pair<V, V>{select(x < T{0}, V(not_a_number<T>), x), T{1}};
    });
    return is_finite(sums[1].value());
  }
};

}  // namespace detail

/// Exponential with a Gamma prior: the events add to the shape, and all the times to the rate.
template <Scalar Real>
struct conjugate_traits<Exponential<Real>>
    : detail::RateTraits<Exponential<Real>, Real, detail::LifetimeSums<Wide<Real>>> {
  using Work = Wide<Real>;
  using observation_type = Real;

  /// The survival is (1 + t / rate)^-shape, and the density is that times shape / (rate + t).
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 2>& gamma, const Lifetime<Work>& x) {
    const auto& [shape, rate] = gamma;
    const V log_survival = -shape * detail::log1p_quotient(V(x.time), rate);
    return x.is_censored ? log_survival
                         : V(log_survival + detail::log_quotient(shape, V(rate + x.time)));
  }
  static Real log_predictive(const Gamma<Real>& prior, const Lifetime<Work>& x) {
    return x.is_censored ? predictive(prior).log_survival(x.time)
                         : predictive(prior).log_pdf(x.time);
  }
  static Lomax<Real> predictive(const Gamma<Real>& prior) { return {prior.shape(), prior.rate()}; }
};

}  // namespace conjugacy
