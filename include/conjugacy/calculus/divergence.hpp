// KL(p || q) = E_p[log p - log q]. Each is written as a sum of terms that are never negative, so
// that near-equal, huge parameters cancel on paper and not in rounding.
#pragma once

#include <algorithm>

#include "conjugacy/distributions/bernoulli.hpp"
#include "conjugacy/distributions/beta.hpp"
#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/distributions/dirichlet.hpp"
#include "conjugacy/distributions/gamma.hpp"
#include "conjugacy/distributions/independent_beta.hpp"
#include "conjugacy/distributions/inv_gamma.hpp"
#include "conjugacy/distributions/inv_wishart.hpp"
#include "conjugacy/distributions/multivariate_norm_inv_gamma.hpp"
#include "conjugacy/distributions/norm_inv_gamma.hpp"
#include "conjugacy/distributions/norm_inv_wishart.hpp"
#include "conjugacy/distributions/wishart.hpp"
#include "conjugacy/inference/verbs.hpp"

namespace conjugacy {

namespace detail {

/// r - 1 - log r, for r = (a / b) (c / d).
template <Scalar T>
T ratio_excess(T a, T b, T c = 1, T d = 1) {
  const T ratio = a / b * (c / d);
  const bool in_range =
      is_positive_normal(a / b) && is_positive_normal(c / d) && is_positive_normal(ratio);
  const T log_ratio = in_range ? log(ratio) : log_quotient(a, b) + log_quotient(c, d);
  return in_range ? -gamma_deviance(T{1}, ratio) : expm1_less_linear(log_ratio);
}

/// The divergence between gamma distributions of shapes a and b, and equal means.
template <Scalar T>
T shape_divergence(T a, T b) {
  return (b - a) * digamma_deficit(a) +
         (b > a ? -log_gamma_peak_rise(a, b - a) : log_gamma_peak_rise(b, a - b));
}

template <Scalar T>
T gamma_divergence(T a, T rate_a, T b, T rate_b) {
  return shape_divergence(a, b) + b * ratio_excess(a, b, rate_b, rate_a);
}

/// A dominant shape is taken together with the total, which it may all but equal.
template <Scalar T, std::invocable<Index> A, std::invocable<Index> B>
T dirichlet_divergence(Index size, const A& a, const B& b) {
  const Total<T> total_a(size, a);
  const Total<T> total_b(size, b);
  bool has_majority = false;
  const T parts = accurate_sum<T>(size, [&](Index k) {
    const T own_a = a(k);
    const T own_b = b(k);
    const T rest_a = total_a.without(own_a);
    const T rest_b = total_b.without(own_b);
    // Two means near 1 are compared by what they lack.
    const T of_means =
        own_b *
        (rest_a < own_a && rest_b < own_b
             ? -log1p_less_linear((rest_b / own_b - rest_a / own_a) * (own_a / total_a.all()))
             : ratio_excess(own_a, total_a.all(), total_b.all(), own_b));
    if (own_a <= 2 * rest_a) {
      return shape_divergence(own_a, own_b) + of_means;
    }
    has_majority = true;
    // One difference, from whichever pair of terms is the smaller.
    const T fall = rest_a < 1 ? digamma_rise(own_a, rest_a) - log1p_quotient(rest_a, own_a)
                              : digamma_deficit(own_a) - digamma_deficit(total_a.all());
    return log_gamma_peak_rise(own_b, rest_b) - log_gamma_peak_rise(own_a, rest_a) +
           (own_b - own_a) * fall - (rest_b - rest_a) * digamma_deficit(total_a.all()) + of_means;
  });
  return has_majority ? parts : parts - shape_divergence(total_a.all(), total_b.all());
}

template <Scalar T>
T beta_divergence(T alpha_p, T beta_p, T alpha_q, T beta_q) {
  return dirichlet_divergence<T>(
      2, [&](Index k) { return k == 0 ? alpha_p : beta_p; },
      [&](Index k) { return k == 0 ? alpha_q : beta_q; });
}

/// p log(p / q) - p + q.
template <Scalar T>
T label_divergence(T p, T q) {
  return p == 0 ? q : q == 0 ? infinity<T> : -gamma_deviance(p, q);
}

/// With M = below^-1 above, for two lower triangular factors: the sum over its columns j of
/// `term(j, above_jj, below_jj, the squared norm of that column under the diagonal)`.
template <Scalar T, EigenDense Above, EigenDense Below, std::invocable<Index, T, T, T> Term>
T sum_over_quotient(const Above& above, const Below& below, const Term& term) {
  const Index size = above.rows();
  Scratch<T, vector_capacity<Above::RowsAtCompileTime>> column(size);
  return accurate_sum<T>(size, [&](Index j) {
    // The difference of the factors is solved for, so that equal ones give exactly 0.
    for (Index i = j; i < size; ++i) {
      column[i] = T{above(i, j)} - T{below(i, j)};
    }
    solve_lower(below, column.data(), j);
    return term(j, above(j, j), below(j, j),
                Vector<T>::Map(column.data() + j + 1, size - j - 1).squaredNorm());
  });
}

/// Between normals of one mean whose covariances have these factors.
template <Scalar T, EigenDense P, EigenDense Q>
T covariance_divergence(const P& p, const Q& q) {
  return sum_over_quotient<T>(
      p, q, [](Index, T a, T b, T under) { return (ratio_excess(a, b, a, b) + under) / 2; });
}

template <Scalar T, EigenDense Above, EigenDense Below>
T wishart_divergence(T dof_p, T dof_q, const Above& above, const Below& below) {
  return sum_over_quotient<T>(above, below, [&](Index j, T a, T b, T under) {
    const T shape_p = half_dof_less(dof_p, j);
    const T shape_q = half_dof_less(dof_q, j);
    return shape_divergence(shape_p, shape_q) +
           shape_q * ratio_excess(shape_p * (a / b), shape_q, a, b) +
           static_cast<T>(j) / 2 * ratio_excess(a, b, a, b) + dof_p / 2 * under;
  });
}

/// (a - b)' (L L')^-1 (a - b).
template <Scalar T, EigenDense A, EigenDense B, EigenDense L>
T squared_gap(const A& a, const B& b, const L& factor) {
  auto gap = (a.template cast<T>() - b.template cast<T>()).eval();
  solve_lower(factor, gap.data());
  return gap.squaredNorm();
}

template <class P, class Q>
void require_same_size(const P& p, const Q& q) {
  require_size({"kl_divergence", "q"}, q.dimension(), p.dimension());
}

/// What rounding has taken below 0 is 0, and a NaN can only follow an overflow.
template <Scalar Real>
Real divergence(Wide<Real> sum) {
  return is_nan(sum) ? infinity<Real> : narrow<Real>(std::max(sum, Wide<Real>{0}));
}

}  // namespace detail

/// The Kullback-Leibler divergence KL(p || q) = E_p[log p - log q], in nats. It is never negative.
template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Bernoulli<Real>& p, const Bernoulli<Real>& q) {
  return detail::divergence<Real>(
      detail::label_divergence<T>(p.p(), q.p()) +
      detail::label_divergence<T>(std::get<1>(p.fields()).value, std::get<1>(q.fields()).value));
}

/// The same, for each further family.
template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Categorical<Real, D>& p, const Categorical<Real, E>& q) {
  detail::require_size({"kl_divergence", "q"}, q.size(), p.size());
  return detail::divergence<Real>(detail::accurate_sum<T>(
      p.size(), [&](Index k) { return detail::label_divergence<T>(p.pdf(k), q.pdf(k)); }));
}

template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Beta<Real>& p, const Beta<Real>& q) {
  return detail::divergence<Real>(
      detail::beta_divergence<T>(p.alpha(), p.beta(), q.alpha(), q.beta()));
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const IndependentBeta<Real, D>& p,
                                 const IndependentBeta<Real, E>& q) {
  detail::require_same_size(p, q);
  return detail::divergence<Real>(detail::accurate_sum<T>(p.dimension(), [&](Index k) {
    return detail::beta_divergence<T>(p.alpha()[k], p.beta()[k], q.alpha()[k], q.beta()[k]);
  }));
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Dirichlet<Real, D>& p, const Dirichlet<Real, E>& q) {
  detail::require_same_size(p, q);
  return detail::divergence<Real>(
      detail::dirichlet_divergence<T>(p.dimension(), p.alpha(), q.alpha()));
}

template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Gamma<Real>& p, const Gamma<Real>& q) {
  return detail::divergence<Real>(
      detail::gamma_divergence<T>(p.shape(), p.rate(), q.shape(), q.rate()));
}

template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const InvGamma<Real>& p, const InvGamma<Real>& q) {
  return detail::divergence<Real>(
      detail::gamma_divergence<T>(p.shape(), p.scale(), q.shape(), q.scale()));
}

template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Normal<Real>& p, const Normal<Real>& q) {
  const T z = (T{p.mean()} - q.mean()) / q.stddev();
  return detail::divergence<Real>(
      (detail::ratio_excess<T>(p.stddev(), q.stddev(), p.stddev(), q.stddev()) + z * z) / 2);
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const MultivariateNormal<Real, D>& p,
                                 const MultivariateNormal<Real, E>& q) {
  detail::require_same_size(p, q);
  return detail::divergence<Real>(detail::covariance_divergence<T>(p.cholesky(), q.cholesky()) +
                                  detail::squared_gap<T>(p.mean(), q.mean(), q.cholesky()) / 2);
}

template <Scalar Real, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const NormInvGamma<Real>& p, const NormInvGamma<Real>& q) {
  const T z = (T{p.delta()} - q.delta()) / sqrt(T{p.beta()});
  return detail::divergence<Real>(
      detail::gamma_divergence<T>(p.alpha(), p.beta(), q.alpha(), q.beta()) +
      (detail::ratio_excess<T>(q.gamma(), p.gamma()) + z * q.gamma() * z * p.alpha()) / 2);
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const Wishart<Real, D>& p, const Wishart<Real, E>& q) {
  detail::require_same_size(p, q);
  return detail::divergence<Real>(
      detail::wishart_divergence<T>(p.dof(), q.dof(), p.scale_cholesky(), q.scale_cholesky()));
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const InvWishart<Real, D>& p, const InvWishart<Real, E>& q) {
  detail::require_same_size(p, q);
  return detail::divergence<Real>(
      detail::wishart_divergence<T>(p.dof(), q.dof(), q.scale_cholesky(), p.scale_cholesky()));
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const NormInvWishart<Real, D>& p,
                                 const NormInvWishart<Real, E>& q) {
  detail::require_same_size(p, q);
  const T of_mean =
      static_cast<T>(p.dimension()) * detail::ratio_excess<T>(q.gamma(), p.gamma()) +
      detail::squared_gap<T>(p.delta(), q.delta(), p.psi_cholesky()) * q.gamma() * p.alpha();
  return detail::divergence<Real>(
      detail::wishart_divergence<T>(p.alpha(), q.alpha(), q.psi_cholesky(), p.psi_cholesky()) +
      of_mean / 2);
}

template <Scalar Real, int D, int E, Scalar T = Wide<Real>>
[[nodiscard]] Real kl_divergence(const MultivariateNormInvGamma<Real, D>& p,
                                 const MultivariateNormInvGamma<Real, E>& q) {
  detail::require_same_size(p, q);
  const Vector<T, D> gap = p.delta().template cast<T>() - q.delta().template cast<T>();
  const T distance =
      q.precision_cholesky().template cast<T>().transpose().lazyProduct(gap).squaredNorm();
  return detail::divergence<Real>(
      detail::gamma_divergence<T>(p.alpha(), p.beta(), q.alpha(), q.beta()) +
      detail::covariance_divergence<T>(q.precision_cholesky(), p.precision_cholesky()) +
      distance / p.beta() * p.alpha() / 2);
}

/// E[log p(data | theta)] for theta drawn from `prior`, as variational inference needs. By Bayes'
/// rule it is the log evidence less KL(prior || posterior), so it serves any pair with a
/// divergence.
template <Likelihood L, class Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto expected_log_likelihood(const Prior& prior, Data&& data) {
  const auto& belief = detail::checked_prior<L>(prior);
  const auto& statistics = detail::summarise<detail::Matched<L, Prior>>(belief, data);
  return log_evidence<L>(belief, statistics) -
         kl_divergence(belief, posterior<L>(belief, statistics));
}

}  // namespace conjugacy
