#pragma once

#include <span>

#include "conjugacy/distributions/multivariate_norm_inv_gamma.hpp"
#include "conjugacy/distributions/student_t.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/least_squares.hpp"
#include "conjugacy/pairs/detail/regression_rows.hpp"
#include "conjugacy/pairs/detail/student_scorer.hpp"

namespace conjugacy {

/// The likelihood of response = features' weights + normal noise of variance sigma2.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct LinearRegression {
  static constexpr const char* name = "LinearRegression";
};

namespace detail {

/// Draws and predictives from the kept factor, in O(D^2), while it has 9 digits. The last row of W
/// is (-delta', 1), and its precision is 1 / (2 beta).
template <Scalar Real, int D>
class RegressionScorer : public StudentScorer<LinearRegression<Real, D>, D> {
  using Base = StudentScorer<LinearRegression<Real, D>, D>;
  using Traits = conjugate_traits<LinearRegression<Real, D>>;
  using Prior = MultivariateNormInvGamma<Real, D>;
  using T = Wide<Real>;
  using Data = RegressionRows<T, D>;
  using Base::factor_;

 public:
  using Base::Base;

  template <VectorLike X>
  [[nodiscard]] StudentT<Real> predictive(const Prior& prior, const Data& data,
                                          const X& features) const {
    const auto row = Data::read(std::pair<const X&, T>{features, 0}, prior.dimension());
    if (row.refusal || !factor_.keeps_nine_digits()) {
      return Base::predictive(prior, data, features);
    }
    typename Base::Numbers p(factor_.stride());
    const T leverage = protocol::held(data).store.run([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      return factor_.template whiten<V, false>(row.numbers.data(), p.data());
    });
    return Traits::student(alpha(prior, data), beta(), 0 - p[prior.dimension()], leverage);
  }

  /// weights = delta + sigma W' sqrt(r) z, for standard normal z.
  template <Engine G>
  [[nodiscard]] WeightsVariance<Real, D> sample(const Prior& prior, const Data& data,
                                                G& rng) const {
    if (!factor_.keeps_nine_digits()) {
      return Base::sample(prior, data, rng);
    }
    const Index n = prior.dimension();
    const Real sigma2 = InvGamma<Real>(alpha(prior, data), beta()).sample(rng);
    typename Base::Numbers z(factor_.stride());
    typename Base::Numbers step(factor_.stride());
    std::generate_n(z.data(), n, [&] { return standard_normal(rng); });
    protocol::held(data).store.run([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
      for (Index i = 0; i < n; ++i) {
        z[i] *= sqrt(factor_.precision(i));
      }
      for (Index j = 0; j < n; j += width<V>) {
        store(step.data() + j, combine<V>(factor_.row(0) + j, factor_.stride(), z.data(), j, n));
      }
    });
    const auto weight = [&, sigma = sqrt(T{sigma2})](Index j) {
      return inside_finite(narrow<Real>(sigma * step[j] - factor_.row(n)[j]));
    };
    return {make_vector<Real, D>(n, weight), sigma2};
  }

 private:
  static T alpha(const Prior& prior, const Data& data) {
    return Traits::dof(prior, protocol::held(data).count()) / 2;
  }
  [[nodiscard]] T beta() const { return T{0.5} / factor_.precision(factor_.size() - 1); }
};

}  // namespace detail

/// LinearRegression with a MultivariateNormInvGamma prior.
template <Scalar Real, int D>
struct conjugate_traits<LinearRegression<Real, D>> {
  using Work = Wide<Real>;
  using Root = detail::GramRoot<Work, detail::one_more<D>>;
  using prior_type = MultivariateNormInvGamma<Real, D>;
  using observation_type = RegressionRow<Real, D>;
  using statistics_type = detail::RegressionRows<Work, D>;
  using scorer_type = detail::RegressionScorer<Real, D>;

  /// For n rows X and responses y:
  ///   alpha + n / 2,  beta + (the least |y - X w|^2 + (w - delta)' precision (w - delta)) / 2,
  ///   precision + X' X,  and the w that reaches that least.
  template <protocol::Summarising S>
  static prior_type posterior(const prior_type& prior, const S& data) {
    const Work n = protocol::held(data).count();
    if (n == 0) {
      return prior;
    }
    const Index size = prior.dimension();
    Root root(size + 1);
    const Vector<Work, D> origin = solve(prior, data, root);
    return {prior.alpha() + n / 2, prior.beta() + root.residual() / 2,
            detail::PositiveDefinite<Real, D>({prior_type::name, "precision"},
                                              root.template square<D>(size),
                                              root.factor.topLeftCorner(size, size)),
            origin + root.template solution<D>()};
  }

  /// The distribution of the response to these features, x.
  template <detail::VectorLike X>
  static StudentT<Real> predictive(const prior_type& prior, const X& features) {
    constexpr detail::Parameter parameter{"LinearRegression", "the features"};
    auto x = detail::vector_parameter<Work, D, detail::require_finite>(parameter, features);
    detail::require_size(parameter, x.size(), prior.dimension());
    const Work location = x.dot(prior.delta().template cast<Work>());
    detail::solve_lower(prior.precision_cholesky(), x.data());
    return student(prior.alpha(), prior.beta(), location, x.squaredNorm());
  }
  /// The location is x' delta, and the leverage x' precision^-1 x.
  static StudentT<Real> student(Work alpha, Work beta, Work location, Work leverage) {
    return {2 * alpha, location, sqrt(beta) * sqrt((1 + leverage) / alpha)};
  }

  /// That of the variance, plus log(det precision / det precision') / 2.
  template <protocol::Summarising S>
  static Work log_evidence(const prior_type& prior, const S& data) {
    const Work n = protocol::held(data).count();
    if (n == 0) {
      return 0;
    }
    Root root(prior.dimension() + 1);
    solve(prior, data, root);
    const auto growth = [&](Index j) {
      return root.factor(j, j) / prior.precision_cholesky()(j, j);
    };
    return detail::variance_log_evidence<Work>(prior.alpha(), prior.beta(), n / 2,
                                               root.residual() / 2, prior.alpha()) -
           detail::log_of_product<Work>(prior.dimension(), growth);
  }

  /// The weights of least squares, and the mean squared residual.
  template <protocol::Summarising S>
  static WeightsVariance<Real, D> fit_mle(const S& data) {
    const auto [weights, residual] = detail::fit_least_squares<D>(protocol::held(data), Work{0});
    const auto variance = detail::narrow<Real>(residual / data.count());
    return {weights.template cast<Real>(),
            detail::require_positive({"fit_mle", "the variance of the residuals"}, variance)};
  }

  static Work dof(const prior_type& prior, Work count) { return 2 * Work{prior.alpha()} + count; }
  static bool factorise(const prior_type& prior, const auto& /*store*/, const auto& gram,
                        Root& root) {
    return detail::factorise_least_squares(root, gram, prior.precision_cholesky(), prior.delta(),
                                           2 * Work{prior.beta()});
  }

 private:
  /// Returns the origin of the root's solution.
  static Vector<Work, D> solve(const prior_type& prior, const auto& data, Root& root) {
    auto origin = detail::sized_vector<Work, D>(prior.dimension());
    detail::solve_least_squares(root, protocol::held(data).store.gram(), prior.precision_cholesky(),
                                prior.delta(), 2 * Work{prior.beta()}, origin.data());
    return origin;
  }
};

}  // namespace conjugacy
