#pragma once

#include "conjugacy/distributions/norm_inv_wishart.hpp"
#include "conjugacy/inference/accumulators/moments.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/normal_update.hpp"
#include "conjugacy/pairs/detail/vector_scorer.hpp"

namespace conjugacy {

/// MultivariateNormal with a NormInvWishart prior. For n observations with mean m and scatter S:
///   alpha + n,  psi + S + gamma n (m - delta)(m - delta)' / (gamma + n),
///   gamma + n,  (gamma delta + n m) / (gamma + n).
template <Scalar Real, int D>
struct conjugate_traits<MultivariateNormal<Real, D>> {
  using Work = Wide<Real>;
  template <int Size>
  using Sums = detail::MeanScatter<Work, Size, detail::Shape::vector>;
  using prior_type = NormInvWishart<Real, D>;
  using observation_type = Vector<Real, D>;
  using statistics_type = Sums<D>;
  using scorer_type = detail::VectorScorer<MultivariateNormal<Real, D>, Real, D>;

  template <class Given>
  struct WrongPrior {
    static_assert(detail::never<Given>,
                  "the prior of MultivariateNormal<Real, D> is NormInvWishart<Real, D>");
  };

  template <int Size>
  static prior_type posterior(const prior_type& prior, const Sums<Size>& data) {
    const Work n = data.count();
    if (n == 0) {
      return prior;
    }
    const detail::MeanUpdate<Work> update{prior.gamma(), n};
    Vector<Work, D> gap = gap_between(prior, data);
    const auto delta = detail::make_vector<Real, D>(
        gap.size(), [&](Index j) { return update.mean(prior.delta()[j], gap[j], data, j); });

    // A far-off mean adds a term of rank one that can swamp the rest, so it goes into the factor.
    constexpr detail::Parameter psi_name{prior_type::name, "psi"};
    Matrix<Work, D> psi = data.scatter();
    psi += prior.psi().template cast<Work>();
    Matrix<Work, D> factor = Definite::nudged_factor(psi_name, psi);
    for (Index j = 0; j < gap.size(); ++j) {
      for (Index i = j; i < gap.size(); ++i) {
        psi(j, i) = psi(i, j) += update.gap_weight() * gap[i] * gap[j];
      }
    }
    gap *= sqrt(update.gap_weight());
    detail::add_outer_product(factor, gap.data());
    return {prior.alpha() + n, Definite(psi_name, std::move(psi), std::move(factor)),
            prior.gamma() + n, delta};
  }

  static MultivariateStudentT<Real, D> predictive(const prior_type& prior) {
    return prior.normal_mixture(1 + 1 / Work{prior.gamma()});
  }

  /// The determinant of psi grows pivot by pivot. Each growth is found in the prior's own units,
  /// where psi is the identity, so that it keeps its digits however strong the prior is.
  template <int Size>
  static Work log_evidence(const prior_type& prior, const Sums<Size>& data) {
    const Work n = data.count();
    if (n == 0) {
      return 0;
    }
    const Index size = prior.dimension();
    const Matrix<Real, D>& factor = prior.psi_cholesky();
    Matrix<Work, D> scatter = data.scatter();
    for (Index pass = 0; pass < 2; ++pass) {
      scatter.transposeInPlace();
      for (Index j = 0; j < size; ++j) {
        detail::solve_lower(factor, &scatter(0, j));
      }
    }
    Vector<Work, D> gap = gap_between(prior, data);
    detail::solve_lower(factor, gap.data());

    Work gap_weight = detail::MeanUpdate<Work>{prior.gamma(), n}.gap_weight();
    const Work alpha = prior.alpha();
    const auto variances = detail::accurate_sum<Work>(size, [&](Index j) {
      const Work own = std::max(scatter(j, j), Work{0});
      const Work growth = own + gap_weight * gap[j] * gap[j];
      gap_weight *= (1 + own) / (1 + growth);
      for (Index k = j + 1; k < size; ++k) {  // eliminate coordinate j from I + scatter
        const Work multiple = scatter(k, j) / (1 + own);
        gap[k] -= multiple * gap[j];
        scatter.col(k).tail(size - k) -= multiple * scatter.col(j).tail(size - k);
      }
      const Work scale = Work{factor(j, j)} / 2 * factor(j, j);
      return detail::variance_log_evidence(detail::half_dof_less(alpha, j), scale, n / 2,
                                           scale * growth, alpha / 2);
    });
    return variances - static_cast<Work>(size) / 2 * detail::log1p_quotient<Work>(n, prior.gamma());
  }

  template <int Size>
  static MultivariateNormal<Real, D> fit_mle(const Sums<Size>& data) {
    const Matrix<Work, Size> covariance = data.scatter() / data.count();
    // Singular to within rounding counts as singular.
    Matrix<Work, Size> lowered = covariance;
    lowered.diagonal() /= detail::diagonal_nudge<Work>(2 * data.dimension());
    if (!detail::factorise(lowered)) {
      detail::fail(ErrorKind::domain_error, "fit_mle: the observations do not span all ",
                   data.dimension(),
                   " dimensions, so the covariance of the MultivariateNormal would be singular");
    }
    return {data.mean(), covariance};
  }

 private:
  using Definite = detail::PositiveDefinite<Real, D>;

  template <int Size>
  static Vector<Work, D> gap_between(const prior_type& prior, const Sums<Size>& data) {
    return detail::make_vector<Work, D>(
        prior.dimension(), [&](Index j) { return data.mean_less(prior.delta()[j], j); });
  }
};

}  // namespace conjugacy
