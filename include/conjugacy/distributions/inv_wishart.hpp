#pragma once

#include "conjugacy/distributions/detail/wishart_density.hpp"
#include "conjugacy/distributions/detail/wishart_sampler.hpp"

// InvWishart(dof, scale), on symmetric positive definite D by D matrices:
//   p(X) = det(scale / 2)^(dof / 2) det(X)^(-(dof + D + 1) / 2) exp(-tr(scale X^-1) / 2) /
//   Gamma_D(dof / 2)

namespace conjugacy {

/// The inverse Wishart distribution: a belief about a covariance matrix.
template <Scalar Real = double, int D = Eigen::Dynamic>
class InvWishart {
  static constexpr auto way = detail::Orientation::inverse;

 public:
  using value_type = Matrix<Real, D>;
  using scalar_type = Real;
  static constexpr bool is_matrix_valued = true;  // at D = 1 the type alone cannot tell
  static constexpr const char* name = "InvWishart";

  /// `dof` is above D - 1 and need not be whole. `scale` is symmetric positive definite.
  template <Number N, detail::CovarianceLike S = detail::BracedMatrix<Real>>
  InvWishart(N dof, const S& scale)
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
    const detail::MatrixPoint<Wide<Real>, D> point{
        detail::to_matrix<Wide<Real>, D>({name, "x"}, x, dimension())};
    return detail::narrow<Real>(point.is_inside
                                    ? detail::wishart_log_density<way>(dof_, scale_, point.factor)
                                    : point.outside());
  }

  /// The density.
  template <detail::MatrixLike X = detail::BracedMatrix<Real>>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// The mean. Up to dof = D + 1, every entry is infinite.
  [[nodiscard]] value_type mean() const {
    return detail::make_symmetric<Real, D>(dimension(), [&](Index i, Index j) {
      return excess(1) > 0 ? scale()(i, j) / excess(1) : detail::infinity<Real>;
    });
  }

  /// The variance of each entry. Up to dof = D + 3, every one is infinite.
  [[nodiscard]] value_type variance() const {
    const value_type m = mean();
    return detail::make_symmetric<Real, D>(dimension(), [&](Index i, Index j) {
      const Real sum =
          excess(-1) / excess(0) * m(i, j) * m(i, j) + excess(1) / excess(0) * m(i, i) * m(j, j);
      return excess(3) > 0 ? sum / excess(3) : detail::infinity<Real>;
    });
  }

  /// The mean and the variance.
  [[nodiscard]] Moments<value_type> moments() const { return {mean(), variance()}; }
  /// The most probable value.
  [[nodiscard]] value_type mode() const {
    return scale() / (dof_ + static_cast<Real>(dimension() + 1));
  }
  /// The differential entropy, in nats.
  [[nodiscard]] Real entropy() const {
    return detail::narrow<Real>(detail::wishart_entropy<way>(dof_, scale_));
  }

  /// One draw, finite, exactly symmetric and positive definite.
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
  /// dof - D - k.
  [[nodiscard]] Real excess(Index k) const { return dof_ - static_cast<Real>(dimension() + k); }

  detail::PositiveDefinite<Real, D> scale_;
  Real dof_;
};

template <Number N, detail::CovarianceLike S = detail::BracedMatrix<>>
InvWishart(N, const S&) -> InvWishart<detail::RealOf<S>, detail::size_of<S>>;

}  // namespace conjugacy
