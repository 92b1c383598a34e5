#pragma once

#include "conjugacy/distributions/detail/beta_kernel.hpp"
#include "conjugacy/distributions/detail/simplex.hpp"
#include "conjugacy/distributions/detail/vector_point.hpp"

// IndependentBeta(alpha, beta):  p(x) = the product over k of Beta(x_k; alpha_k, beta_k)

namespace conjugacy {
namespace detail {

template <Scalar T>
struct IndependentBetaSampler {
  static constexpr Index each = BetaSampler<T>::variates();
  const T* alpha;
  const T* beta;
  Index size;

  [[nodiscard]] Index variates() const { return each * size; }
  void draw(VariateSource auto& source) const {
    for (Index k = 0; k < size; ++k) {
      BetaSampler<T>{alpha[k], beta[k]}.draw(source, each * k);
    }
  }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    for (Index k = 0; k < size; ++k) {
      BetaSampler<T>{alpha[k], beta[k]}(in.from(each * k), out.from(k));
    }
  }
};

}  // namespace detail

/// Independent beta variables: a belief about the probabilities of a `MultivariateBernoulli`.
template <Scalar Real = double, int D = Eigen::Dynamic>
class IndependentBeta {
 public:
  using value_type = Vector<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "IndependentBeta";

  /// Two vectors of one size, with every shape finite and above 0.
  template <detail::VectorLike A = detail::BracedVector<Real>,
            detail::VectorLike B = detail::BracedVector<Real>>
  IndependentBeta(const A& alpha, const B& beta)
      : alpha_(detail::vector_parameter<Real, D, detail::require_positive>({name, "alpha"}, alpha)),
        beta_(detail::vector_parameter<Real, D, detail::require_positive>({name, "beta"}, beta)) {
    detail::require_size({name, "beta"}, beta_.size(), alpha_.size());
  }

  /// The shapes that count ones.
  [[nodiscard]] const value_type& alpha() const { return alpha_; }
  /// The shapes that count zeros.
  [[nodiscard]] const value_type& beta() const { return beta_; }
  /// The number of coordinates.
  [[nodiscard]] Index dimension() const { return alpha_.size(); }

  /// The log density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    detail::VectorPoint<Work, D> point(name, x, dimension());
    return detail::narrow<Real>(detail::accurate_sum<Work>(
        dimension(), [&](Index k) { return detail::beta_log_density(a(k), b(k), point[k]); }));
  }

  /// The density.
  template <detail::VectorLike X = detail::BracedVector<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] value_type mean() const {
    return each([&](Index k) { return a(k) / (a(k) + b(k)); });
  }
  /// The variance of each coordinate.
  [[nodiscard]] value_type variance() const {
    return each([&](Index k) { return detail::beta_variance(a(k), b(k)); });
  }
  /// The covariance matrix, which is diagonal.
  [[nodiscard]] Matrix<Real, D> covariance() const { return variance().asDiagonal(); }
  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The most probable value. There is none if a coordinate is flat or U-shaped.
  [[nodiscard]] value_type mode() const {
    return each([&](Index k) { return detail::beta_mode({name, "mode", k}, alpha_[k], beta_[k]); });
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::accurate_sum<Work>(dimension(), [&](Index k) {
      return detail::simplex_entropy<Work>(2, [&](Index i) { return i == 0 ? a(k) : b(k); });
    }));
  }

  /// One draw, with each coordinate strictly between 0 and 1.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return each([&](Index k) {
      return detail::draw_scalar<Real>(detail::BetaSampler<Real>{alpha_[k], beta_[k]}, rng);
    });
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"alpha">(alpha_), field<"beta">(beta_)};
  }

  /// What the batch densities run.
  [[nodiscard]] detail::IndependentKernel<detail::BetaKernel<Real>, D> kernel() const {
    return {
        {dimension(), [&](Index k) { return detail::BetaKernel<Real>(a(k), b(k)).for_lanes(); }}};
  }
  /// What the batch draws run.
  [[nodiscard]] detail::IndependentBetaSampler<Real> sampler() const {
    return {alpha_.data(), beta_.data(), dimension()};
  }

 private:
  using Work = Wide<Real>;

  [[nodiscard]] Work a(Index k) const { return alpha_[k]; }
  [[nodiscard]] Work b(Index k) const { return beta_[k]; }

  template <std::invocable<Index> F>
  [[nodiscard]] value_type each(const F& entry) const {
    return detail::make_vector<Real, D>(dimension(), entry);
  }

  value_type alpha_;
  value_type beta_;
};

template <detail::VectorLike A = detail::BracedVector<>,
          detail::VectorLike B = detail::BracedVector<>>
IndependentBeta(const A&, const B&) -> IndependentBeta<detail::RealOf<A, B>, detail::size_of<A, B>>;
template <Scalar Real>
IndependentBeta(std::initializer_list<Real>, std::initializer_list<Real>) -> IndependentBeta<Real>;

}  // namespace conjugacy
