#pragma once

#include "conjugacy/core/tags.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/distributions/detail/univariate.hpp"
#include "conjugacy/math/incomplete.hpp"
#include "conjugacy/math/moments.hpp"
#include "conjugacy/random/sampler.hpp"

// Normal(mean, variance):  p(x) = exp(-(x - mean)^2 / (2 variance)) / sqrt(2 pi variance)

namespace conjugacy {

/// The parameters of a `Normal`, and one value of a `NormInvGamma`.
template <Scalar Real = double>
struct MeanVariance {
  Real mu;
  Real sigma2;

  static constexpr const char* name = "MeanVariance";
  /// The members, by name.
  [[nodiscard]] auto fields() const { return std::tuple{field<"mu">(mu), field<"sigma2">(sigma2)}; }
};
template <Number M, Number S>
MeanVariance(M, S) -> MeanVariance<detail::DeducedReal<M, S>>;

namespace detail {

template <Scalar T>
struct NormalKernel {
  T constant;
  T mean;
  Divisor<T> stddev;

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      const V z = (x[0] - mean) / stddev;
      return z * (z * T{-0.5});
    });
  }
};

template <Scalar T>
struct NormalSampler {
  T mean;
  T stddev;

  static constexpr Index variates() { return 1; }
  CONJUGACY_INLINE void draw(VariateSource auto& source) const { source.normals(0, 1); }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    out.set(0, inside_finite(mul_add(in[0], stddev, mean)));
  }
};

}  // namespace detail

/// The normal distribution.
template <Scalar Real = double>
class Normal : public detail::Univariate<Normal<Real>, Real> {
 public:
  using value_type = Real;
  static constexpr const char* name = "Normal";

  /// `Normal{mean, Variance{v}}`.
  template <Number M, Number S>
  Normal(M mean, Variance<S> variance)
      : mean_(detail::require_finite({name, "mean"}, static_cast<Real>(mean))),
        variance_(detail::require_positive({name, "variance"}, static_cast<Real>(variance.value))),
        stddev_(sqrt(variance_)) {}

  /// `Normal{mean, StdDev{s}}`.
  template <Number M, Number S>
  Normal(M mean, StdDev<S> stddev)
      : mean_(detail::require_finite({name, "mean"}, static_cast<Real>(mean))),
        variance_(static_cast<Real>(stddev.value) * static_cast<Real>(stddev.value)),
        stddev_(detail::require_positive({name, "stddev"}, static_cast<Real>(stddev.value))) {}

  /// From a draw of the prior.
  explicit Normal(const MeanVariance<Real>& parameters)
      : Normal(parameters.mu, Variance{parameters.sigma2}) {}

  /// Does not compile: textbooks read the second number as a variance, and <random> does not.
  template <Number M, Number S>
  Normal(M /*mean*/, S /*spread*/) {
    static_assert(!Number<S>, "write Normal{mean, Variance{v}} or Normal{mean, StdDev{s}}");
  }

  /// The mean.
  [[nodiscard]] Real mean() const { return mean_; }
  /// The variance.
  [[nodiscard]] Real variance() const { return variance_; }
  /// The standard deviation.
  [[nodiscard]] Real stddev() const { return stddev_; }
  /// The most probable value.
  [[nodiscard]] Real mode() const { return mean_; }
  /// The standardised third moment.
  [[nodiscard]] Real skewness() const { return 0; }
  /// The standardised fourth moment, less 3.
  [[nodiscard]] Real excess_kurtosis() const { return 0; }
  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(Work{0.5} - kernel<Work>().constant);
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE Real sample(G& rng) const {
    return detail::draw_scalar<Real>(sampler(), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"mean">(mean_), field<"variance">(variance_), field<"stddev">(stddev_)};
  }
  /// The inverse of `fields()`. One of the two spreads was given, and the other follows from it.
  static Normal from_fields(Real mean, Real variance, Real stddev) {
    const Normal by_stddev(mean, StdDev{stddev});
    if (by_stddev.variance_ == variance) {
      return by_stddev;
    }
    const Normal by_variance(mean, Variance{variance});
    detail::require(by_variance.stddev_ == stddev, {name, "stddev"}, stddev,
                    "the root of the variance");
    return by_variance;
  }

  /// What the batch densities run.
  template <Scalar T = Real>
  [[nodiscard]] detail::NormalKernel<T> kernel() const {
    return {detail::narrow<T>(-log(detail::widen(stddev_)) - detail::half_log_two_pi<Work>),
            mean_,
            {stddev_}};
  }
  /// What quadrature runs.
  [[nodiscard]] auto line() const { return detail::Line<Work>::normal(mean_, stddev_); }
  /// What the batch draws run.
  [[nodiscard]] detail::NormalSampler<Real> sampler() const { return {mean_, stddev_}; }

 private:
  friend detail::Univariate<Normal, Real>;
  using Work = Wide<Real>;

  [[nodiscard]] Work log_density(Work x) const {
    auto density = kernel<Work>();
    if (!detail::is_finite(x - mean_)) [[unlikely]] {  // the difference of halves cannot overflow
      density = {density.constant, density.mean / 2, {density.stddev.value / 2}};
      x /= 2;
    }
    return detail::evaluate(density, &x);
  }

  [[nodiscard]] detail::Tail<Work> tail(Work x) const {
    return detail::normal_tail((x - mean_) / stddev_);
  }

  [[nodiscard]] Work inverse_cdf(Work p) const {
    return mean_ - stddev_ * (std::numbers::sqrt2_v<Work> * detail::inverse_erfc(2 * p));
  }

  [[nodiscard]] Work central(int k) const {
    return detail::pearson_central_moment<Work>(k, 0, variance_, 1, 0);
  }

  [[nodiscard]] Work raw(int k) const {
    return detail::symmetric_raw_moment<Work>(k, mean_, [&](int j) { return central(j); });
  }

  Real mean_{};
  Real variance_{};
  Real stddev_{};
};

template <Number M, Number S>
Normal(M, Variance<S>) -> Normal<detail::DeducedReal<M, S>>;
template <Number M, Number S>
Normal(M, StdDev<S>) -> Normal<detail::DeducedReal<M, S>>;

}  // namespace conjugacy
