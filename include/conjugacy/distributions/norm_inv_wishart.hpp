#pragma once

#include "conjugacy/distributions/inv_wishart.hpp"
#include "conjugacy/distributions/multivariate_normal.hpp"
#include "conjugacy/distributions/multivariate_student_t.hpp"

// NormInvWishart(alpha, psi, gamma, delta):
//   sigma ~ InvWishart(alpha, psi),  mu ~ MultivariateNormal(delta, sigma / gamma)

namespace conjugacy {
namespace detail {

/// A row of the result is mu, then sigma. The mean reuses the factor F that made sigma.
template <Scalar T, int D>
struct NormInvWishartSampler {
  WishartSampler<T, Orientation::inverse, D> sigma;
  T inverse_root_gamma;

  [[nodiscard]] Index variates() const { return sigma.variates() + sigma.size(); }
  void draw(VariateSource auto& source) const {
    sigma.draw(source);
    source.normals(sigma.variates(), sigma.size());
  }
  template <Lanes V>
  CONJUGACY_INLINE void operator()(Cells<V> in, Cells<V> out) const {
    sigma(in, out.from(sigma.size()));
    for_each_dot<V>(
        0, sigma.size(), [](Index i) { return i + 1; }, sigma.factor_entries(in, 0),
        [z = in.from(sigma.variates())](Index k) CONJUGACY_INLINE_LAMBDA { return z[k]; },
        [&](Index i, const V& offset) CONJUGACY_INLINE_LAMBDA {
          out.set(i, inside_finite(mul_add(offset, inverse_root_gamma, sigma.scale.location[i])));
        });
  }
};

}  // namespace detail

/// The normal-inverse-Wishart distribution: a belief about the mean and covariance of a normal.
template <Scalar Real = double, int D = Eigen::Dynamic>
class NormInvWishart {
  static constexpr auto way = detail::Orientation::inverse;

 public:
  using value_type = MeanCovariance<Real, D>;
  using scalar_type = Real;
  static constexpr const char* name = "NormInvWishart";

  /// `alpha` is above D - 1, `psi` is symmetric positive definite, and `gamma` is above 0.
  template <Number A, detail::CovarianceLike P = detail::BracedMatrix<Real>, Number G,
            detail::VectorLike M = detail::BracedVector<Real>>
  NormInvWishart(A alpha, P&& psi, G gamma, const M& delta)
      : delta_(detail::vector_parameter<Real, D, detail::require_finite>({name, "delta"}, delta)),
        psi_({name, "psi"}, std::forward<P>(psi), dimension()),
        alpha_(detail::require_wishart_dof({name, "alpha"}, static_cast<Real>(alpha), dimension())),
        gamma_(detail::require_positive({name, "gamma"}, static_cast<Real>(gamma))) {}

  /// The observations that the belief about the covariance is worth.
  [[nodiscard]] Real alpha() const { return alpha_; }
  /// Their scatter.
  [[nodiscard]] const Matrix<Real, D>& psi() const { return psi_.matrix(); }
  /// The observations that the belief about the mean is worth.
  [[nodiscard]] Real gamma() const { return gamma_; }
  /// Their mean.
  [[nodiscard]] const Vector<Real, D>& delta() const { return delta_; }
  /// The lower Cholesky factor of `psi`.
  [[nodiscard]] const Matrix<Real, D>& psi_cholesky() const { return psi_.factor(); }
  /// The size of mu, D.
  [[nodiscard]] Index dimension() const { return delta_.size(); }

  /// The distribution of mu alone.
  [[nodiscard]] MultivariateStudentT<Real, D> mu_marginal() const {
    return normal_mixture(1 / Work{gamma_});
  }
  /// The distribution of sigma alone.
  [[nodiscard]] InvWishart<Real, D> sigma_marginal() const { return {alpha_, psi_}; }

  /// The distribution of a draw from MultivariateNormal(delta, multiple * sigma).
  [[nodiscard]] MultivariateStudentT<Real, D> normal_mixture(Wide<Real> multiple) const {
    const Work dof = Work{alpha_} - static_cast<Work>(dimension() - 1);
    return {dof, delta_,
            psi_.scaled({MultivariateStudentT<Real, D>::name, "shape"}, multiple / dof)};
  }

  /// The log density, with respect to mu and the lower triangle of sigma.
  [[nodiscard]] Real log_pdf(const value_type& x) const { return log_pdf<D>(x); }
  /// The same, for a value whose size is fixed where ours is dynamic, or the reverse.
  template <int E>
  [[nodiscard]] Real log_pdf(const MeanCovariance<Real, E>& x) const {
    detail::VectorPoint<Work, D> z(name, x.mu, dimension());
    const detail::MatrixPoint<Work, D> sigma{
        detail::to_matrix<Work, D>({name, "sigma"}, x.sigma, dimension())};
    if (!sigma.is_inside || !z.is_all_finite()) {
      return detail::narrow<Real>(z.has_nan() ? detail::not_a_number<Work> : sigma.outside());
    }
    return detail::narrow<Real>(detail::wishart_log_density<way>(alpha_, psi_, sigma.factor) +
                                log_density_of_mean(z.data(), sigma.factor));
  }

  /// The density.
  template <int E = D>
  [[nodiscard]] Real pdf(const MeanCovariance<Real, E>& x) const {
    return exp(log_pdf(x));
  }

  /// The mean of each part. That of mu is undefined up to alpha = D.
  [[nodiscard]] value_type mean() const {
    require_mean("mean");
    return {delta_, sigma_marginal().mean()};
  }

  /// The variance of each entry of each part.
  [[nodiscard]] value_type variance() const {
    require_mean("variance");
    const auto sigma = sigma_marginal();
    return {sigma.mean().diagonal() / gamma_, sigma.variance()};
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The joint mode, whose sigma is below the marginal's.
  [[nodiscard]] value_type mode() const {
    return {delta_, psi() / (alpha_ + static_cast<Real>(dimension() + 2))};
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    const Work of_mean =
        static_cast<Work>(dimension()) +
        detail::wishart_mean_log_determinant<way>(alpha_, psi_, detail::two_pi<Work> / gamma_);
    return detail::narrow<Real>(detail::wishart_entropy<way>(alpha_, psi_) + of_mean / 2);
  }

  /// One draw, always the valid parameters of a `MultivariateNormal`.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    const Index size = dimension();
    detail::Scratch<Real, detail::wishart_capacity<D>> x(size * (size + 1));
    detail::draw_one<detail::wishart_capacity<D>>(sampler(), rng, x.data());
    return {Vector<Real, D>::Map(x.data(), size),
            Matrix<Real, D>::Map(x.data() + size, size, size)};
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"alpha">(alpha_), field<"psi">(psi_), field<"gamma">(gamma_),
                      field<"delta">(delta_)};
  }

  /// What the batch draws run.
  [[nodiscard]] detail::NormInvWishartSampler<Real, D> sampler() const {
    return {{alpha_, psi_.about(delta_)}, 1 / sqrt(gamma_)};
  }

 private:
  using Work = Wide<Real>;

  void require_mean(const char* quantity) const {
    if (alpha_ <= static_cast<Real>(dimension())) {
      detail::undefined({name, quantity}, "alpha is ", alpha_,
                        ", and would have to be above D = ", dimension());
    }
  }

  /// log MultivariateNormal(mu; delta, sigma / gamma), given the factor of sigma. Overwrites mu.
  [[nodiscard]] Work log_density_of_mean(Work* mu, const Matrix<Work, D>& factor) const {
    const Work root_gamma = sqrt(Work{gamma_});
    for (Index i = 0; i < dimension(); ++i) {
      mu[i] = (mu[i] - delta_[i]) * root_gamma;
    }
    detail::solve_lower(factor, mu);
    const Work width = sqrt(detail::two_pi<Work>) / root_gamma;
    const auto half_square = detail::accurate_sum<Work>(dimension(), [&](Index i) {
      return detail::is_nan(mu[i]) ? detail::infinity<Work> : mu[i] / 2 * mu[i];
    });
    return -half_square - detail::log_of_product<Work>(2 * dimension(), [&](Index k) {
      return k % 2 == 0 ? factor(k / 2, k / 2) : width;
    });
  }

  Vector<Real, D> delta_;
  detail::PositiveDefinite<Real, D> psi_;
  Real alpha_;
  Real gamma_;
};

template <Number A, detail::CovarianceLike P = detail::BracedMatrix<>, Number G,
          detail::VectorLike M = detail::BracedVector<>>
NormInvWishart(A, P&&, G, const M&) -> NormInvWishart<detail::RealOf<P, M>, detail::size_of<P, M>>;

}  // namespace conjugacy
