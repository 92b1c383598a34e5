// A mixture's moments, and what it has where a value is one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "conjugacy/batch/shape.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/counts.hpp"

namespace conjugacy::detail {

/// Calls `visit` on corresponding numbers of values of one shape.
template <class Visit, class First, class... Others>
void for_each_number(const Visit& visit, First& first, const Others&... others) {
  if constexpr (Number<First>) {
    visit(first, others...);
  } else if constexpr (EigenDense<First>) {
    for (Index k = 0; k < first.size(); ++k) {
      visit(first(k), others(k)...);
    }
  } else {
    const auto part = []<std::size_t I>(auto& x) -> auto& {
      auto& [location, spread] = x;
      return std::get<I>(std::tie(location, spread));
    };
    for_each_number(visit, part.template operator()<0>(first),
                    part.template operator()<0>(others)...);
    for_each_number(visit, part.template operator()<1>(first),
                    part.template operator()<1>(others)...);
  }
}

/// The law of total variance, entry by entry.
template <bool WithVariance, class M, class Real = typename M::scalar_type>
auto mixture_moments(const M& mixture) {
  Index heaviest = 0;
  mixture.weights().maxCoeff(&heaviest);
  const auto origin = mixture.components().data()[heaviest].mean();
  Moments<std::remove_const_t<decltype(origin)>> result{origin, origin};
  for_each_number([](Real& x) { x = 0; }, result.variance);
  auto shift = result.variance;
  mixture.for_each_component([&](auto weight, const auto& c) {
    const auto add = [&](Real& sum, Real x, Real from) {
      sum += narrow<Real>(is_finite(from) ? weight * (x - from) : 0);
    };
    for_each_number(add, shift, c.mean(), origin);
  });
  for_each_number([](Real& x, Real by) { x += by; }, result.mean, shift);
  if constexpr (WithVariance) {
    mixture.for_each_component([&](auto weight, const auto& c) {
      const auto add = [&](Real& sum, Real variance, Real x, Real from, Real by) {
        const Real gap = (x - from) - by;
        sum += narrow<Real>(is_finite(gap) ? weight * (variance + gap * gap) : infinity<Real>);
      };
      for_each_number(add, result.variance, c.variance(), c.mean(), origin, shift);
    });
  }
  return result;
}

/// The methods of a mixture whose values are numbers. Others get none.
template <class Self, Distribution Component>
class MixtureBase {};

template <class Self, Distribution Component>
  requires Number<typename Component::value_type>
class MixtureBase<Self, Component> {
  using Real = typename Component::scalar_type;
  using Work = Wide<Real>;
  using Value = typename Component::value_type;

 public:
  /// P(X <= x).
  [[nodiscard]] Real cdf(Work x) const {
    return narrow<Real>(std::min(mix([&](const Component& c) { return c.cdf(x); }), Work{1}));
  }
  /// P(X > x).
  [[nodiscard]] Real survival(Work x) const {
    return narrow<Real>(std::min(mix([&](const Component& c) { return c.survival(x); }), Work{1}));
  }
  /// log P(X <= x).
  [[nodiscard]] Real log_cdf(Work x) const { return narrow<Real>(log_side(x, true)); }
  /// log P(X > x).
  [[nodiscard]] Real log_survival(Work x) const { return narrow<Real>(log_side(x, false)); }

  /// The least x in the support with `cdf(x) >= probability`. It lies among the components' own.
  [[nodiscard]] Value quantile(Work probability) const {
    require_probability({Self::name, "the probability of quantile"}, probability);
    Value low = std::numeric_limits<Value>::has_infinity ? std::numeric_limits<Value>::infinity()
                                                         : std::numeric_limits<Value>::max();
    Value high = std::integral<Value> ? std::numeric_limits<Value>::lowest() : -low;
    self().for_each_component([&](Work, const Component& c) {
      const Value own = c.quantile(probability);
      low = std::min(low, own);
      high = std::max(high, own);
    });
    const auto is_reached = [&](Value x) {
      const auto point = static_cast<Work>(x);
      return 2 * probability <= 1 || std::integral<Value> ? cdf(point) >= probability
                                                          : survival(point) <= 1 - probability;
    };
    if (probability == 0 || probability == 1 || is_reached(low)) {
      return probability == 1 ? high : low;
    }
    for (Value middle = between(low, high); low < middle && middle < high;
         middle = between(low, high)) {
      (is_reached(middle) ? high : low) = middle;
    }
    return high;
  }

  /// E[X^k].
  [[nodiscard]] Real raw_moment(int k) const {
    return narrow<Real>(mix([&](const Component& c) { return c.raw_moment(k); }));
  }

  /// E[(X - mean)^k].
  [[nodiscard]] Real central_moment(int k) const {
    const Work centre = self().mean();
    return narrow<Real>(mix([&](const Component& c) {
      Work sum = c.central_moment(k);
      Work factor = 1;  // a binomial coefficient times a power of the gap
      for (int j = k - 1; j >= 0 && is_finite(sum); --j) {
        factor *= (c.mean() - centre) * static_cast<Work>(j + 1) / static_cast<Work>(k - j);
        sum += factor * c.central_moment(j);
      }
      return sum;
    }));
  }

  /// The standardised third moment.
  [[nodiscard]] Real skewness() const {
    return central_moment(3) / usable_variance("skewness") / sqrt(self().variance());
  }
  /// The standardised fourth moment, less 3.
  [[nodiscard]] Real excess_kurtosis() const {
    return central_moment(4) / usable_variance("excess_kurtosis") / self().variance() - 3;
  }

 private:
  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }

  template <std::invocable<const Component&> F>
  [[nodiscard]] Work mix(const F& term) const {
    Work sum = 0;
    self().for_each_component([&](Work weight, const Component& c) { sum += weight * term(c); });
    return sum;
  }

  [[nodiscard]] Work log_side(Work x, bool lower) const {
    const Work other = lower ? survival(x) : cdf(x);
    return 2 * other < 1 ? log1p(-other) + 0 : self().log_mix([&](const Component& c) {
      return lower ? c.log_cdf(x) : c.log_survival(x);
    });
  }

  [[nodiscard]] Real usable_variance(const char* quantity) const {
    const Real variance = self().variance();
    if (!(variance > 0 && is_finite(variance))) {
      undefined({Self::name, quantity}, "the variance is ", variance);
    }
    return variance;
  }

  /// Halves the exponent's range first, so that ends far apart take no more steps than close ones.
  static Value between(Value low, Value high) {
    if constexpr (std::integral<Value>) {
      return low + (high - low) / 2;
    } else {
      if (low < 0 && high > 0) {
        return 0;
      }
      const Value near = std::max(std::min(abs(low), abs(high)), smallest_normal<Value>);
      const Value far = std::min(std::max(abs(low), abs(high)), largest<Value>);
      return far > 4 * near ? std::copysign(sqrt(near) * sqrt(far), low + high)
                            : low + (high - low) / 2;
    }
  }
};

}  // namespace conjugacy::detail
