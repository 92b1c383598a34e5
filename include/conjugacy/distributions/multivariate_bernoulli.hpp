#pragma once

#include "conjugacy/distributions/detail/bit.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"

// MultivariateBernoulli(p):  P(x) = the product over k of p_k^x_k (1 - p_k)^(1 - x_k)

namespace conjugacy {

/// Independent Bernoulli variables. Their probabilities need not sum to 1.
template <Scalar Real = double, int D = Eigen::Dynamic>
class MultivariateBernoulli {
  using Work = Wide<Real>;
  using Chances = detail::BitChances<Work>;

 public:
  using value_type = Vector<int, D>;
  using scalar_type = Real;
  static constexpr const char* name = "MultivariateBernoulli";

  /// Each probability is in [0, 1].
  template <detail::VectorLike P>
  explicit MultivariateBernoulli(const P& p)
      : p_(detail::vector_parameter<Real, D, detail::require_probability>({name, "p"}, p)),
        q_(1 - p_.template cast<Work>().array()) {}

  /// `MultivariateBernoulli{0.2, 0.9}`.
  MultivariateBernoulli(detail::BracedVector<Real> p)  // NOLINT(*-explicit-*)
      : MultivariateBernoulli(std::ranges::subrange(p.begin(), p.end())) {}

  /// Probabilities in proportion to two weights in each place, which keeps the digits of a rare 0.
  template <detail::VectorLike A = detail::BracedVector<Real>,
            detail::VectorLike B = detail::BracedVector<Real>>
  static MultivariateBernoulli from_weights(const A& ones, const B& zeros) {
    const auto a =
        detail::vector_parameter<Work, D, detail::require_non_negative>({name, "ones"}, ones);
    const auto b = detail::to_vector<Work, D>({name, "zeros"}, zeros, a.size());
    return of(a.size(), [&](Index k) { return Chances::from_weights(name, a[k], b[k]); });
  }

  /// The probability of a 1 in each place.
  [[nodiscard]] const Vector<Real, D>& p() const { return p_; }
  /// The number of bits.
  [[nodiscard]] Index dimension() const { return p_.size(); }

  /// The log probability of a vector of 0s and 1s.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    detail::VectorPoint<Work, D> point(name, x, dimension());
    return detail::narrow<Real>(detail::accurate_sum<Work>(
        dimension(), [&](Index k) { return chances(k).log_probability(point[k]); }));
  }

  /// The probability.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] const Vector<Real, D>& mean() const { return p_; }
  /// The variance of each bit.
  [[nodiscard]] Vector<Real, D> variance() const {
    return p_.cwiseProduct(q_.template cast<Real>());
  }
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
    return detail::narrow<Real>(
        detail::accurate_sum<Work>(dimension(), [&](Index k) { return chances(k).entropy(); }));
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return detail::make_vector<int, D>(
        dimension(), [&](Index k) { return detail::uniform(rng) < static_cast<double>(p_[k]); });
  }

  /// The parameters, by name. q is 1 - p.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"p">(p_), detail::hidden_field<"q">(q_)};
  }
  /// The inverse of `fields()`.
  static MultivariateBernoulli from_fields(const Vector<Real, D>& p, const Vector<Work, D>& q) {
    detail::require_size({name, "q"}, q.size(), p.size());
    return of(p.size(), [&](Index k) { return Chances::saved(name, p[k], q[k]); });
  }

  /// What the batch densities run.
  [[nodiscard]] detail::IndependentKernel<detail::BitKernel<Real>, D> kernel() const {
    return {{dimension(), [&](Index k) { return detail::BitKernel<Real>::of(chances(k)); }}};
  }
  /// What the batch draws run.
  [[nodiscard]] detail::BitSampler<Real> sampler() const { return {p_.data()}; }

 private:
  template <std::invocable<Index> F>
  static MultivariateBernoulli of(Index size, const F& chances_at) {
    MultivariateBernoulli result(
        detail::make_vector<Real, D>(size, [&](Index k) { return chances_at(k).one; }));
    result.q_ = detail::make_vector<Work, D>(size, [&](Index k) { return chances_at(k).zero; });
    return result;
  }

  [[nodiscard]] Chances chances(Index k) const { return {p_[k], q_[k]}; }

  Vector<Real, D> p_;
  Vector<Work, D> q_;
};

template <detail::VectorLike P>
MultivariateBernoulli(const P&) -> MultivariateBernoulli<detail::RealOf<P>, detail::size_of<P>>;
template <Scalar Real>
MultivariateBernoulli(std::initializer_list<Real>) -> MultivariateBernoulli<Real>;
MultivariateBernoulli(detail::BracedVector<>) -> MultivariateBernoulli<>;

}  // namespace conjugacy
