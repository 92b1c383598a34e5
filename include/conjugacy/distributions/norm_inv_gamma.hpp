#pragma once

#include "conjugacy/distributions/inv_gamma.hpp"
#include "conjugacy/distributions/normal.hpp"
#include "conjugacy/distributions/student_t.hpp"

// NormInvGamma(alpha, beta, gamma, delta):
//   sigma2 ~ InvGamma(alpha, beta),  mu ~ Normal(delta, sigma2 / gamma)

namespace conjugacy {
namespace detail {

/// Rows are (mu, sigma2). The normal's 1 / sqrt(sigma2) joins the inverse gamma's power.
template <Scalar T>
struct NormInvGammaKernel : GammaKernel<T, Orientation::inverse> {
  T delta;
  T half_gamma;

  NormInvGammaKernel(Wide<T> alpha, Wide<T> beta, Wide<T> gamma, T centre)
      : GammaKernel<T, Orientation::inverse>(alpha, beta),
        delta(centre),
        half_gamma(narrow<T>(gamma / 2)) {
    this->constant =
        narrow<T>(this->constant + log_quotient<Wide<T>>(gamma, this->power.anchor) / 2 -
                  half_log_two_pi<Wide<T>>);
    this->power.exponent = narrow<T>(-alpha - Wide<T>{1.5});
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    return rows.sum_log(this->power, 1) - rows.sum([&](const Row<V>& x) CONJUGACY_INLINE_LAMBDA {
      const V d = x[0] - delta;
      if constexpr (Packed<V>) {  // one division; a lane that overflows is redone alone
        return mul_add(d * half_gamma, d, this->inverse_gap(x[1]) * this->slope) / x[1];
      } else {
        const V z = d / sqrt(x[1]);
        return z * half_gamma * z + this->inverse_gap(x[1]) / x[1] * this->slope;
      }
    });
  }
};

template <Scalar T>
struct NormInvGammaSampler {
  GammaSampler<T, Orientation::inverse> variance;
  T delta;
  T inverse_root_gamma;

  static constexpr Index variates() { return 3; }
  CONJUGACY_INLINE void draw(VariateSource auto& source) const {
    variance.draw(source);
    source.normals(2, 1);
  }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    variance(in, in);
    out.set(0, inside_finite(mul_add(sqrt(in[0]), in[2] * inverse_root_gamma, delta)));
    out.set(1, in[0]);
  }
};

}  // namespace detail

/// The normal-inverse-gamma distribution: a belief about the mean and variance of a normal.
template <Scalar Real = double>
class NormInvGamma {
 public:
  using value_type = MeanVariance<Real>;
  using scalar_type = Real;
  static constexpr const char* name = "NormInvGamma";

  /// `alpha`, `beta` and `gamma` are above 0, and all four are finite.
  template <Number A, Number B, Number G, Number M>
  NormInvGamma(A alpha, B beta, G gamma, M delta)
      : alpha_(detail::require_positive({name, "alpha"}, static_cast<Real>(alpha))),
        beta_(detail::require_positive({name, "beta"}, static_cast<Real>(beta))),
        gamma_(detail::require_positive({name, "gamma"}, static_cast<Real>(gamma))),
        delta_(detail::require_finite({name, "delta"}, static_cast<Real>(delta))) {}

  /// The variance's shape: half the observations that the belief about it is worth.
  [[nodiscard]] Real alpha() const { return alpha_; }
  /// The variance's scale: half their scatter.
  [[nodiscard]] Real beta() const { return beta_; }
  /// The observations that the belief about the mean is worth.
  [[nodiscard]] Real gamma() const { return gamma_; }
  /// Their mean.
  [[nodiscard]] Real delta() const { return delta_; }

  /// The distribution of mu alone.
  [[nodiscard]] StudentT<Real> mu_marginal() const {
    return {2 * alpha_, delta_, sqrt(beta_) / sqrt(alpha_) / sqrt(gamma_)};
  }
  /// The distribution of sigma2 alone.
  [[nodiscard]] InvGamma<Real> sigma_marginal() const { return {alpha_, beta_}; }

  /// The log density, with respect to (mu, sigma2).
  [[nodiscard]] Real log_pdf(const value_type& x) const {
    return detail::narrow<Real>(log_density(x));
  }
  /// The density.
  [[nodiscard]] Real pdf(const value_type& x) const {
    return detail::narrow<Real>(exp(log_density(x)));
  }

  /// The mean of each part. That of mu is undefined up to alpha = 1/2.
  [[nodiscard]] value_type mean() const {
    require_mean("mean");
    return {delta_, sigma_marginal().mean()};
  }

  /// The variance of each part.
  [[nodiscard]] value_type variance() const {
    require_mean("variance");
    return {sigma_marginal().mean() / gamma_, sigma_marginal().variance()};
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The joint mode, whose sigma2 is below the marginal's.
  [[nodiscard]] value_type mode() const { return {delta_, beta_ / (alpha_ + Real{1.5})}; }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    const Work a = alpha_;
    const Work log_variance = detail::log_of_product<Work>(3, [&](Index i) {
      return std::array<Work, 3>{beta_, 1 / a, 1 / Work{gamma_}}[static_cast<std::size_t>(i)];
    });
    return detail::narrow<Real>(
        detail::gamma_entropy<detail::Orientation::inverse, Work>(a, beta_) +
        (1 + log_variance + detail::digamma_deficit(a)) / 2 + detail::half_log_two_pi<Work>);
  }

  /// One draw, always the valid parameters of a `Normal`.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    std::array<Real, 2> x{};
    detail::draw_one<3>(sampler(), rng, x.data());
    return {x[0], x[1]};
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"alpha">(alpha_), field<"beta">(beta_), field<"gamma">(gamma_),
                      field<"delta">(delta_)};
  }

  /// What the batch densities run.
  template <Scalar T = Real>
  [[nodiscard]] detail::NormInvGammaKernel<T> kernel() const {
    return {alpha_, beta_, gamma_, delta_};
  }
  /// What the batch draws run.
  [[nodiscard]] detail::NormInvGammaSampler<Real> sampler() const {
    return {{alpha_, beta_}, delta_, 1 / sqrt(gamma_)};
  }

 private:
  using Work = Wide<Real>;

  void require_mean(const char* quantity) const {
    if (2 * alpha_ <= 1) {
      detail::undefined({name, quantity}, "alpha is ", alpha_, ", and would have to be above 0.5");
    }
  }

  [[nodiscard]] Work log_density(const value_type& x) const {
    if (x.sigma2 > 0 && detail::is_finite(x.sigma2)) [[likely]] {
      return detail::evaluate(kernel<Work>(), std::array<Work, 2>{x.mu, x.sigma2}.data());
    }
    return detail::outside_support(detail::is_nan(x.mu) ? x.mu : x.sigma2);
  }

  Real alpha_;
  Real beta_;
  Real gamma_;
  Real delta_;
};

template <Number A, Number B, Number G, Number M>
NormInvGamma(A, B, G, M) -> NormInvGamma<detail::DeducedReal<A, B, G, M>>;

}  // namespace conjugacy
