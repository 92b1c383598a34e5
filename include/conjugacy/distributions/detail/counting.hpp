#pragma once

#include "conjugacy/core/tags.hpp"
#include "conjugacy/distributions/detail/count_sampler.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"

namespace conjugacy::detail {

/// `Univariate`, and what every distribution of one count words alike. `Self` supplies its `law()`,
/// its `family()`, the `factorial_ratio` of its moments, and its `tail_inside` the support.
template <class Self, Scalar Real>
class Counting : public Univariate<Self, Real> {
  using Work = Wide<Real>;

 public:
  /// The variance.
  [[nodiscard]] Real variance() const { return narrow<Real>(self().family().variance()); }
  /// The standardised third moment; undefined where one count is certain.
  [[nodiscard]] Real skewness() const { return narrow<Real>(self().family().skewness(Self::name)); }
  /// The standardised fourth moment, less 3; undefined where one count is certain.
  [[nodiscard]] Real excess_kurtosis() const {
    return narrow<Real>(self().family().excess_kurtosis(Self::name));
  }
  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const {
    const auto sum = [&](const auto& term) {
      return mean_over_law(self().law(), self().factorial_ratio(0), self().family().variance(),
                           term);
    };
    // Dividing by the total removes the rounding that all the masses share.
    return narrow<Real>(sum([](const Compensated<Work>&, Work log_p) { return -log_p; }) /
                        sum([](const Compensated<Work>&, Work) { return Work{1}; }));
  }

 private:
  friend Self;
  friend Univariate<Self, Real>;
  Counting() = default;

  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }
  [[nodiscard]] Work log_density(Work k) const { return log_mass(self().law(), k); }

  [[nodiscard]] Tail<Work> tail(Work x) const {
    if (self().family().variance() == 0) {
      return Tail<Work>::empty(x < self().factorial_ratio(0));
    }
    return x < 0 || x >= self().law().top ? Tail<Work>::empty(x < 0) : self().tail_inside(floor(x));
  }

  [[nodiscard]] Count inverse_cdf(Work probability) const {
    return count_quantile(self(), probability, self().law().top);
  }
  [[nodiscard]] Work central(int k) const { return self().family().central(k).high; }
  [[nodiscard]] Work raw(int k) const {
    return count_raw_moment<Work>(k, [&](Work j) { return self().factorial_ratio(j); });
  }
};

}  // namespace conjugacy::detail
