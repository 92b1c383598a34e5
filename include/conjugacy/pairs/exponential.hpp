#pragma once

#include "conjugacy/distributions/exponential.hpp"
#include "conjugacy/distributions/lomax.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/rate_update.hpp"

namespace conjugacy {

namespace detail {

/// The events seen, and the time that was waited for them.
template <Scalar T>
class LifetimeSums : public LinearSums<LifetimeSums<T>, T, Lifetime<T>, "events", "exposure"> {
  using Sum = Compensated<T>;

 public:
  using LifetimeSums::LinearSums::LinearSums;
  static constexpr const char* owner = "Exponential";
  static constexpr std::size_t never_negative = 3;
  template <Number Element>
  using block_type = T;

  /// The weight of the times that are not censored.
  [[nodiscard]] T events() const { return this->sums()[1].value(); }
  /// The weighted sum of all times.
  [[nodiscard]] T exposure() const { return this->sums()[2].value(); }
  /// The part of the log evidence that the prior does not touch.
  [[nodiscard]] static Sum constant() { return {}; }

  template <class X>
  static Lifetime<T> read(const X& x) {
    if constexpr (requires { x.is_censored; }) {
      return x.is_censored ? Lifetime<T>{Censored{x.time}} : Lifetime<T>{x.time};
    } else if constexpr (Paired<X>) {
      static_assert(never<X>, "a flag could mean either way: write a time, or Censored{time}");
      return 0;
    } else {
      return x;
    }
  }

  static Refusal terms(const Lifetime<T>& x, std::array<Sum, 3>& out) {
    out[1] = {T(x.is_censored ? 0 : 1)};
    out[2] = {x.time};
    return x.time >= 0 && is_finite(x.time) ? Refusal{}
                                            : Refusal::of_value(x.time, "finite and at least 0");
  }

  [[nodiscard]] static BlockRows block_sizes() { return {block_capacity}; }

  bool try_add_block(const Block<const T>& block, bool /*removable*/) {
    const Sum rows{static_cast<T>(block.rows)};
    const auto time = []<Lanes V>(const V& x) CONJUGACY_INLINE_LAMBDA {
      return Compensated<V>{select(x < T{0}, V(not_a_number<T>), x)};
    };
    return !this->change({rows, rows, this->sum_of_block(block, time)}, 1);
  }
};

}  // namespace detail

/// Exponential with a Gamma prior: the events add to the shape, and all the times to the rate.
template <Scalar Real>
struct conjugate_traits<Exponential<Real>>
    : detail::RateTraits<Exponential<Real>, Real, detail::LifetimeSums<Wide<Real>>> {
  using observation_type = Real;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>, "the prior of Exponential<Real> is Gamma<Real>");
  };

  static Lomax<Real> predictive(const Gamma<Real>& prior) { return {prior.shape(), prior.rate()}; }

  template <class X>
  static Real log_predictive(const Gamma<Real>& prior, const X& x) {
    const auto seen = detail::LifetimeSums<Wide<Real>>::read(x);
    return seen.is_censored ? predictive(prior).log_survival(seen.time)
                            : predictive(prior).log_pdf(seen.time);
  }
};

}  // namespace conjugacy
