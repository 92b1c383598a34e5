#pragma once

#include "conjugacy/distributions/norm_inv_wishart.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/mean_scatter.hpp"
#include "conjugacy/pairs/detail/student_scorer.hpp"

namespace conjugacy {

/// MultivariateNormal with a NormInvWishart prior.
template <Scalar Real, int D>
struct conjugate_traits<MultivariateNormal<Real, D>> {
  using Work = Wide<Real>;
  using Root = detail::GramRoot<Work, detail::one_more<D>>;
  using prior_type = NormInvWishart<Real, D>;
  using observation_type = Vector<Real, D>;
  using statistics_type = detail::NormalSums<Work, D, detail::Shape::vector>;
  using scorer_type = detail::StudentScorer<MultivariateNormal<Real, D>, D>;

  /// For n observations with mean m and scatter S:
  ///   alpha + n,  psi + S + gamma n (m - delta)(m - delta)' / (gamma + n),
  ///   gamma + n,  (gamma delta + n m) / (gamma + n).
  template <protocol::Summarising S>
  static prior_type posterior(const prior_type& prior, const S& data) {
    const auto& store = protocol::held(data).store;
    const Work n = store.weight();
    if (n == 0) {
      return prior;
    }
    const Index size = prior.dimension();
    const Work gap_weight = means(prior, store, 0).gap_weight();
    Vector<Work, D> gap = gap_between(prior, store);
    const auto delta = detail::make_vector<Real, D>(
        size, [&](Index j) { return means(prior, store, j).mean().value(); });

    // A far-off mean adds a term of rank one that can swamp the rest, so it goes into the factor.
    Matrix<Work, D> psi = detail::scatter_matrix(store);
    psi += prior.psi().template cast<Work>();
    Matrix<Work, D> factor = psi;
    const bool plain = factorises_plainly(factor, psi);
    for (Index j = 0; j < size; ++j) {
      for (Index i = j; i < size; ++i) {
        psi(j, i) = psi(i, j) += gap_weight * gap[i] * gap[j];
      }
    }
    if (plain) {
      gap *= sqrt(gap_weight);
      detail::add_outer_product(factor, gap.data());
    } else {
      factor = precise_factor(prior, store);
    }
    return {prior.alpha() + n,
            detail::PositiveDefinite<Real, D>({prior_type::name, "psi"}, std::move(psi),
                                              std::move(factor)),
            prior.gamma() + n, delta};
  }

  /// Student's t about delta, with alpha - D + 1 degrees of freedom.
  static MultivariateStudentT<Real, D> predictive(const prior_type& prior) {
    return prior.normal_mixture(1 + 1 / Work{prior.gamma()});
  }

  /// log(Gamma_D(alpha' / 2) / Gamma_D(alpha / 2)) - n D log(pi) / 2 + D log(gamma / gamma') / 2
  ///   + alpha log det(psi) / 2 - alpha' log det(psi') / 2,
  /// which is one variance's evidence for each pivot.
  template <protocol::Summarising S>
  static Work log_evidence(const prior_type& prior, const S& data) {
    const auto& store = protocol::held(data).store;
    const Work n = store.weight();
    if (n == 0) {
      return 0;
    }
    const Vector<Work, D> growth = pivot_growth(prior, store);
    const Work alpha = prior.alpha();
    const auto variances = detail::accurate_sum<Work>(growth.size(), [&](Index j) {
      const Work scale = Work{prior.psi_cholesky()(j, j)} / 2 * prior.psi_cholesky()(j, j);
      return detail::variance_log_evidence<Work>(detail::half_dof_less(alpha, j), scale, n / 2,
                                                 scale * growth[j], alpha / 2);
    });
    return variances -
           static_cast<Work>(growth.size()) / 2 * detail::log1p_quotient<Work>(n, prior.gamma());
  }

  template <protocol::Summarising S>
  static MultivariateNormal<Real, D> fit_mle(const S& data) {
    const Matrix<Work, D> covariance = data.scatter() / data.count();
    // Singular to within rounding counts as singular.
    Matrix<Work, D> lowered = covariance;
    lowered.diagonal() /= detail::diagonal_nudge<Work>(2 * data.dimension());
    if (!detail::factorise(lowered)) {
      detail::fail(ErrorKind::domain_error, "fit_mle: the observations do not span all ",
                   data.dimension(),
                   " dimensions, so the covariance of the MultivariateNormal would be singular");
    }
    if (const auto& held = protocol::held(data); held.history.removed != 0) {
      Root root(data.dimension() + 1);
      root.add(held.store);
      detail::require_fit_digits(held, root, 1, true);
    }
    return {data.mean(), covariance};
  }

  static Work dof(const prior_type& prior, Work count) {
    return (prior.alpha() - static_cast<Work>(prior.dimension() - 1)) + count;
  }
  /// The prior is gamma rows (1, delta - centre), and rows (0, a column of psi's factor).
  static bool factorise(const prior_type& prior, const auto& store, const auto& gram, Root& root) {
    const Index size = prior.dimension();
    root.factor(0, 0) = sqrt(Work{prior.gamma()});
    for (Index j = 0; j < size; ++j) {
      root.factor(j + 1, 0) = root.factor(0, 0) * (prior.delta()[j] - store.centre()[j]);
    }
    root.factor.bottomRightCorner(size, size) = prior.psi_cholesky().template cast<Work>();
    return root.add(gram);
  }

 private:
  static detail::MeanUpdate<Work> means(const prior_type& prior, const auto& store, Index j) {
    return {prior.gamma(), prior.delta()[j], store.weight(), store.centre()[j],
            store.sum(j).high / store.weight()};
  }

  static Vector<Work, D> gap_between(const prior_type& prior, const auto& store) {
    return detail::make_vector<Work, D>(prior.dimension(),
                                        [&](Index j) { return means(prior, store, j).gap(); });
  }

  /// A pivot of at least this share of its diagonal entry has 12 digits in plain arithmetic.
  static constexpr double plain_pivot = 0x1p-12;

  static bool factorises_plainly(Matrix<Work, D>& factor, const Matrix<Work, D>& matrix) {
    bool plain = detail::factorise(factor);
    for (Index j = 0; j < factor.rows(); ++j) {
      plain = plain && factor(j, j) * factor(j, j) > plain_pivot * matrix(j, j);
    }
    return plain;
  }

  CONJUGACY_NOINLINE static Matrix<Work, D> precise_factor(const prior_type& prior,
                                                           const auto& store) {
    Root root(prior.dimension() + 1);
    factorise(prior, store, store.gram(), root);
    return root.factor.bottomRightCorner(prior.dimension(), prior.dimension());
  }

  /// By what share of itself each pivot of psi grows. It is found in the prior's own units, where
  /// psi is the identity, so that it keeps its digits however strong the prior is.
  static Vector<Work, D> pivot_growth(const prior_type& prior, const auto& store) {
    const Index size = prior.dimension();
    const Matrix<Real, D>& factor = prior.psi_cholesky();
    Matrix<Work, D> scatter = detail::scatter_matrix(store);
    for (Index pass = 0; pass < 2; ++pass) {
      scatter.transposeInPlace();
      for (Index j = 0; j < size; ++j) {
        detail::solve_lower(factor, &scatter(0, j));
      }
    }
    Vector<Work, D> gap = gap_between(prior, store);
    detail::solve_lower(factor, gap.data());
    Work gap_weight = means(prior, store, 0).gap_weight();
    Vector<Work, D> growth = scatter.diagonal();
    for (Index j = 0; j < size; ++j) {
      const Work own = std::max(scatter(j, j), Work{0});
      if (1 + own < plain_pivot * growth[j]) {
        return detail::make_vector<Work, D>(
            size, [&, after = precise_factor(prior, store)](Index k) {
              return (after(k, k) / factor(k, k) - 1) * (after(k, k) / factor(k, k) + 1);
            });
      }
      growth[j] = own + gap_weight * gap[j] * gap[j];
      gap_weight *= (1 + own) / (1 + growth[j]);
      for (Index k = j + 1; k < size; ++k) {  // eliminate coordinate j from I + scatter
        const Work multiple = scatter(k, j) / (1 + own);
        gap[k] -= multiple * gap[j];
        scatter.col(k).tail(size - k) -= multiple * scatter.col(j).tail(size - k);
      }
    }
    return growth;
  }
};

}  // namespace conjugacy
