#pragma once

#include "conjugacy/distributions/detail/bit.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"

// MultivariateBernoulli(p):  P(x) = the product over k of p_k^x_k (1 - p_k)^(1 - x_k)

namespace conjugacy {

/// Independent Bernoulli variables. Their probabilities need not sum to 1.
template <Scalar Real = double, int D = Eigen::Dynamic>
class MultivariateBernoulli {
 public:
  using value_type = Vector<int, D>;
  using scalar_type = Real;
  static constexpr const char* name = "MultivariateBernoulli";

  /// Each probability is in [0, 1].
  template <detail::VectorLike P>
  explicit MultivariateBernoulli(const P& p)
      : p_(detail::vector_parameter<Real, D, detail::require_probability>({name, "p"}, p)) {}

  /// `MultivariateBernoulli{0.2, 0.9}`.
  MultivariateBernoulli(detail::BracedVector<Real> p)  // NOLINT(*-explicit-*)
      : MultivariateBernoulli(std::ranges::subrange(p.begin(), p.end())) {}

  /// The probability of a 1 in each place.
  [[nodiscard]] const Vector<Real, D>& p() const { return p_; }
  /// The number of bits.
  [[nodiscard]] Index dimension() const { return p_.size(); }

  /// The log probability of a vector of 0s and 1s.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    detail::VectorPoint<Work, D> point(name, x, dimension());
    return detail::narrow<Real>(detail::accurate_sum<Work>(
        dimension(), [&](Index k) { return detail::bit_log_probability<Work>(p_[k], point[k]); }));
  }

  /// The probability.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] const Vector<Real, D>& mean() const { return p_; }
  /// The variance of each bit.
  [[nodiscard]] Vector<Real, D> variance() const { return p_.array() * (1 - p_.array()); }
  /// The covariance matrix, which is diagonal.
  [[nodiscard]] Matrix<Real, D> covariance() const { return variance().asDiagonal(); }
  /// The mean and the variance.
  [[nodiscard]] Moments<Vector<Real, D>> moments() const { return {mean(), variance()}; }

  /// The most probable vector; a tied bit is 0.
  [[nodiscard]] value_type mode() const {
    return detail::make_vector<int, D>(dimension(), [&](Index k) { return 2 * p_[k] > 1; });
  }

  /// The entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::accurate_sum<Work>(
        dimension(), [&](Index k) { return detail::bit_entropy<Work>(p_[k]); }));
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return detail::make_vector<int, D>(
        dimension(), [&](Index k) { return detail::uniform(rng) < static_cast<double>(p_[k]); });
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const { return std::make_tuple(field<"p">(p_)); }

  /// What the batch densities run.
  [[nodiscard]] detail::IndependentKernel<detail::BitKernel<Real>, D> kernel() const {
    return {{dimension(), [&](Index k) { return detail::BitKernel<Real>::of(p_[k]); }}};
  }
  /// What the batch draws run.
  [[nodiscard]] detail::BitSampler<Real> sampler() const { return {p_.data()}; }

 private:
  using Work = Wide<Real>;

  Vector<Real, D> p_;
};

template <detail::VectorLike P>
MultivariateBernoulli(const P&) -> MultivariateBernoulli<detail::RealOf<P>, detail::size_of<P>>;
template <Scalar Real>
MultivariateBernoulli(std::initializer_list<Real>) -> MultivariateBernoulli<Real>;
MultivariateBernoulli(detail::BracedVector<>) -> MultivariateBernoulli<>;

}  // namespace conjugacy
