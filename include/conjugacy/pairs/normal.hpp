#pragma once

#include "conjugacy/distributions/norm_inv_gamma.hpp"
#include "conjugacy/inference/belief.hpp"
#include "conjugacy/pairs/detail/mean_scatter.hpp"

namespace conjugacy {

/// Normal with a NormInvGamma prior.
template <Scalar Real>
struct conjugate_traits<Normal<Real>> {
  using Work = Wide<Real>;
  using prior_type = NormInvGamma<Real>;
  using observation_type = Real;
  using statistics_type = detail::NormalSums<Work, 1, detail::Shape::scalar>;

  static auto totals(const statistics_type& data) {
    return detail::MeanScatter<Work>::of(protocol::held(data).store);
  }

  /// For n observations with mean m and scatter S:
  ///   alpha + n / 2,  beta + (S + gamma n (m - delta)^2 / (gamma + n)) / 2,
  ///   gamma + n,  (gamma delta + n m) / (gamma + n).
  template <detail::Lanes V>
  static std::array<V, 4> update(const prior_type& prior, const detail::MeanScatter<V>& data) {
    const auto means = data.with(prior.gamma(), prior.delta());
    return {data.weight * Work{0.5} + Work{prior.alpha()},
            data.squares(means) * Work{0.5} + Work{prior.beta()}, means.gamma + means.n,
            means.mean().value()};
  }
  static prior_type posterior(const prior_type& prior, const statistics_type& data) {
    return std::make_from_tuple<prior_type>(update(prior, totals(data)));
  }

  /// Student's t about delta, with 2 alpha degrees of freedom and a squared scale of
  /// beta (gamma + 1) / (alpha gamma).
  template <detail::Lanes V>
  static V log_predictive(const std::array<V, 4>& posterior, Work x) {
    const auto& [alpha, beta, gamma, delta] = posterior;
    return detail::student_log_density<V>(alpha * Work{2}, (beta + beta / gamma) * Work{2},
                                          V(x) - delta);
  }
  static StudentT<Real> predictive(const prior_type& prior) {
    const Work gamma = prior.gamma();
    const Work scale = sqrt(Work{prior.beta()}) / sqrt(prior.alpha() * (gamma / (gamma + 1)));
    return {2 * prior.alpha(), prior.delta(), scale};
  }

  /// That of the variance, plus log(gamma / (gamma + n)) / 2.
  static Work log_evidence(const prior_type& prior, const statistics_type& data) {
    const auto own = totals(data);
    const Work growth = own.squares(own.with(prior.gamma(), prior.delta())) / 2;
    return detail::variance_log_evidence<Work>(prior.alpha(), prior.beta(), own.weight / 2, growth,
                                               prior.alpha()) -
           detail::log1p_quotient<Work>(own.weight, prior.gamma()) / 2;
  }

  static detail::Errors<Work> errors(const prior_type& prior, const statistics_type& data) {
    const auto& held = protocol::held(data);
    return detail::scalar_normal_errors(held, Work{prior.gamma()}, Work{prior.delta()},
                                        Work{2 * prior.beta()},
                                        Work{2 * prior.alpha() + held.count()});
  }

  static Normal<Real> fit_mle(const statistics_type& data) {
    const Work variance = data.scatter() / data.count();
    if (variance == 0) {
      detail::fail(ErrorKind::domain_error, "fit_mle: every observation is ", data.mean(),
                   ", so the variance of the Normal would be 0");
    }
    return {data.mean(), Variance{variance}};
  }
};

}  // namespace conjugacy
