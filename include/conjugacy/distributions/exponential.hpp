#pragma once

#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/moments.hpp"
#include "conjugacy/random/sampler.hpp"
#include "conjugacy/simd/rows.hpp"

// Exponential(rate):  p(x) = rate exp(-rate x),  x >= 0

namespace conjugacy {

namespace detail {

template <Scalar T>
struct ExponentialKernel {
  T constant;
  T rate;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return -rate * rows.sum([](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      return select(x[0] < T{0}, V(not_a_number<T>), x[0]);
    });
  }
};

template <Scalar T>
struct ExponentialSampler {
  T mean;

  static constexpr Index variates() { return 1; }
  CONJUGACY_INLINE void draw(VariateSource auto& source) const { source.log_uniform(0); }

  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    out.set(0, inside_positive(in[0] * -mean));
  }
};

}  // namespace detail

/// The exponential distribution: the time until an event that has no memory.
template <Scalar Real = double>
class Exponential : public detail::Univariate<Exponential<Real>, Real> {
  using Work = Wide<Real>;

 public:
  using value_type = Real;
  static constexpr const char* name = "Exponential";

  /// `rate` is finite and above 0.
  template <Number R>
  explicit Exponential(R rate)
      : rate_(detail::require_positive({name, "rate"}, static_cast<Real>(rate))) {}

  /// The rate, 1 / mean.
  [[nodiscard]] Real rate() const { return rate_; }
  /// The mean.
  [[nodiscard]] Real mean() const { return 1 / rate_; }
  /// The variance.
  [[nodiscard]] Real variance() const { return 1 / rate_ / rate_; }
  /// The most probable value.
  [[nodiscard]] Real mode() const { return 0; }
  /// The standardised third moment.
  [[nodiscard]] Real skewness() const { return 2; }
  /// The standardised fourth moment, less 3.
  [[nodiscard]] Real excess_kurtosis() const { return 6; }
  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const { return detail::narrow<Real>(1 - log(r())); }

  /// One draw, finite and above 0.
  template <Engine G>
  [[nodiscard]] Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::make_tuple(field<"rate">(rate_)); }
  /// What the batch densities run.
  [[nodiscard]] detail::ExponentialKernel<Real> kernel() const {
    return {detail::narrow<Real>(log(r())), rate_};
  }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::gamma(1, r(), 1); }
  /// What the batch draws run.
  [[nodiscard]] detail::ExponentialSampler<Real> sampler() const { return {mean()}; }

 private:
  friend detail::Univariate<Exponential, Real>;

  [[nodiscard]] Work r() const { return rate_; }
  [[nodiscard]] Work log_density(Work x) const {
    return x >= 0 ? log(r()) - r() * x : detail::outside_support(x);
  }
  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return x > 0 ? detail::Tail<Work>::of_hazard(r() * x, log(r()) + log(x))
                 : detail::Tail<Work>::empty(true);
  }
  [[nodiscard]] Work inverse_cdf(Work p) const { return 0 - log1p(-p) / r(); }
  [[nodiscard]] Work central(int k) const {
    return detail::pearson_central_moment<Work>(k, 1 / r(), 1 / r() / r(), 1, 0);
  }
  [[nodiscard]] Work raw(int k) const {
    return detail::moment_product<Work>(k, [&](Work j) { return (j + 1) / r(); });
  }

  Real rate_;
};

template <Number R>
Exponential(R) -> Exponential<detail::DeducedReal<R>>;

}  // namespace conjugacy
