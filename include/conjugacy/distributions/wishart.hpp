#pragma once

#include "conjugacy/distributions/detail/wishart_density.hpp"
#include "conjugacy/distributions/detail/wishart_sampler.hpp"

// Wishart(dof, scale), on symmetric positive definite D by D matrices:
//   p(X) = det(X)^((dof - D - 1) / 2) exp(-tr(scale^-1 X) / 2) / (det(2 scale)^(dof / 2)
//   Gamma_D(dof / 2))

namespace conjugacy {

/// The Wishart distribution: a belief about a precision matrix.
template <Scalar Real = double, int D = Eigen::Dynamic>
class Wishart {
  static constexpr auto way = detail::Orientation::direct;

 public:
  using value_type = Matrix<Real, D>;
  using scalar_type = Real;
  static constexpr bool is_matrix_valued = true;  // at D = 1 the type alone cannot tell
  static constexpr const char* name = "Wishart";

  /// `dof` is above D - 1 and need not be whole. `scale` is symmetric positive definite.
  template <Number N, detail::CovarianceLike S = detail::BracedMatrix<Real>>
  Wishart(N dof, const S& scale)
      : scale_({name, "scale"}, scale,
               detail::checked_size<D>({name, "scale"}, detail::row_count(scale))),
        dof_(detail::require_wishart_dof({name, "dof"}, static_cast<Real>(dof), dimension())) {}

  /// The degrees of freedom.
  [[nodiscard]] Real dof() const { return dof_; }
  /// The scale matrix.
  [[nodiscard]] const value_type& scale() const { return scale_.matrix(); }
  /// The lower Cholesky factor of `scale`.
  [[nodiscard]] const value_type& scale_cholesky() const { return scale_.factor(); }
  /// The number of rows, D.
  [[nodiscard]] Index dimension() const { return scale_.size(); }

  /// The log density, with respect to the lower triangle.
  template <detail::MatrixLike X = detail::BracedMatrix<Real>>
  [[nodiscard]] Real log_pdf(const X& x) const {
    const detail::MatrixPoint<Work, D> point{
        detail::to_matrix<Work, D>({name, "x"}, x, dimension())};
    if (point.is_inside) {
      return detail::narrow<Real>(detail::wishart_log_density<way>(dof_, scale_, point.factor));
    }
    return detail::narrow<Real>(point.is_zero ? log_density_at_zero() : point.outside());
  }

  /// The density.
  template <detail::MatrixLike X = detail::BracedMatrix<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean.
  [[nodiscard]] value_type mean() const { return dof_ * scale(); }

  /// The variance of each entry.
  [[nodiscard]] value_type variance() const {
    const value_type& s = scale();
    return detail::make_symmetric<Real, D>(dimension(), [&](Index i, Index j) {
      return dof_ * (s(i, j) * s(i, j) + s(i, i) * s(j, j));
    });
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }

  /// The most probable value. Below dof = D + 1 every singular matrix is a pole, so there is none.
  [[nodiscard]] value_type mode() const {
    if (excess() < 0 && dimension() > 1) {
      detail::undefined({name, "mode"}, "dof is ", dof_,
                        ", and would have to be at least D + 1 = ", dimension() + 1);
    }
    return std::max(excess(), Real{0}) * scale();
  }

  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::wishart_entropy<way>(dof_, scale_));
  }

  /// One draw, exactly symmetric and positive definite.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return detail::draw_matrix<D>(sampler(), rng);
  }

  /// The parameters, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"dof">(dof_), field<"scale">(scale_)};
  }

  /// What the batch draws run.
  [[nodiscard]] detail::WishartSampler<Real, way, D> sampler() const {
    return {dof_, {nullptr, scale_.factor().data(), dimension()}};
  }

 private:
  using Work = Wide<Real>;

  [[nodiscard]] Real excess() const { return dof_ - static_cast<Real>(dimension() + 1); }

  [[nodiscard]] Work log_density_at_zero() const {
    if (excess() != 0) {
      return detail::log_power_at_zero(excess());
    }
    // With no power of the determinant, the density at 0 is exp(D / 2) times that at `scale`.
    return static_cast<Work>(dimension()) / 2 +
           detail::wishart_log_density<way>(dof_, scale_,
                                            Matrix<Work, D>(scale_.factor().template cast<Work>()));
  }

  detail::PositiveDefinite<Real, D> scale_;
  Real dof_;
};

template <Number N, detail::CovarianceLike S = detail::BracedMatrix<>>
Wishart(N, const S&) -> Wishart<detail::RealOf<S>, detail::size_of<S>>;

}  // namespace conjugacy
