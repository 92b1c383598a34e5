#pragma once

#include "conjugacy/core/concepts.hpp"
#include "conjugacy/core/error.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/math/tail.hpp"

namespace conjugacy::detail {

/// The methods that every scalar-valued distribution words alike. `Self` supplies the mathematics
/// in working precision: `log_density`, `tail`, `inverse_cdf`, `raw` and `central`.
template <class Self, Scalar Real>
class Univariate {
 public:
  /// The type of the parameters and of results.
  using scalar_type = Real;

  /// The log density at x: minus infinity outside the support, and the limit at an endpoint.
  template <std::convertible_to<Real> X>
  [[nodiscard]] CONJUGACY_INLINE Real log_pdf(X x) const {
    return narrow<Real>(self().log_density(point(x)));
  }

  /// The density at x.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real pdf(X x) const {
    return narrow<Real>(exp(self().log_density(point(x))));
  }

  /// P(X <= x).
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real cdf(X x) const {
    return narrow<Real>(tail_at(point(x)).side(true));
  }

  /// P(X > x), with all its digits where `1 - cdf(x)` would have none.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real survival(X x) const {
    return narrow<Real>(tail_at(point(x)).side(false));
  }

  /// log P(X <= x), which is finite even where `cdf` underflows.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real log_cdf(X x) const {
    return narrow<Real>(tail_at(point(x)).log_side(true));
  }

  /// log P(X > x), which is finite even where `survival` underflows.
  template <std::convertible_to<Real> X>
  [[nodiscard]] Real log_survival(X x) const {
    return narrow<Real>(tail_at(point(x)).log_side(false));
  }

  /// The least x in the support with `cdf(x) >= probability`.
  [[nodiscard]] auto quantile(Wide<Real> probability) const {
    require_probability({Self::name, "the probability of quantile"}, probability);
    return static_cast<typename Self::value_type>(self().inverse_cdf(probability));
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<Real> moments() const { return {self().mean(), self().variance()}; }

  /// E[X^k].
  [[nodiscard]] Real raw_moment(int k) const { return narrow<Real>(self().raw(order(k))); }

  /// E[(X - mean)^k].
  [[nodiscard]] Real central_moment(int k) const { return narrow<Real>(self().central(order(k))); }

 protected:
  using Work = Wide<Real>;

  Univariate() = default;

 private:
  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }

  /// A continuous value is a `Real`. A label is not rounded to one.
  template <std::convertible_to<Real> X>
  CONJUGACY_INLINE static Work point(X x) {
    return static_cast<std::conditional_t<std::integral<typename Self::value_type>, Work, Real>>(x);
  }

  [[nodiscard]] Tail<Work> tail_at(Work x) const {
    return is_nan(x) ? Tail<Work>{true, x, x} : self().tail(x);
  }

  static int order(int k) {
    return require(k >= 0, {Self::name, "the order of a moment"}, k, "at least 0");
  }
};

}  // namespace conjugacy::detail
