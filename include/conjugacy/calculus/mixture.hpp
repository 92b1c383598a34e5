// Mixture(weights, components):  p(x) = the sum over k of weights[k] components[k].pdf(x)
#pragma once

#include <algorithm>
#include <initializer_list>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "conjugacy/batch/log_weights.hpp"
#include "conjugacy/calculus/detail/mixture_batches.hpp"
#include "conjugacy/calculus/detail/mixture_scalars.hpp"
#include "conjugacy/distributions/categorical.hpp"
#include "conjugacy/inference/verbs.hpp"

namespace conjugacy {

/// A mixture of distributions of one family, a user's included. Weights are kept as logarithms, so
/// none is lost to underflow. Where a value is one number, it has every method of the scalar
/// distributions. It has no `mode` or `entropy`.
template <Distribution Component>
class Mixture : public detail::MixtureBase<Mixture<Component>, Component> {
  using Real = typename Component::scalar_type;
  using Work = Wide<Real>;
  using Listed = std::initializer_list<Component>;

 public:
  using value_type = typename Component::value_type;
  using scalar_type = Real;
  using component_type = Component;
  static constexpr const char* name = "Mixture";

  /// The weights are finite, not negative and not all 0. They are scaled to sum to 1.
  template <detail::VectorLike W = detail::BracedVector<Real>,
            std::ranges::forward_range C = Listed>
  Mixture(const W& weights, const C& components)
      : Mixture(Logs{logs_of(weights)},
                {std::ranges::begin(components), std::ranges::end(components)}) {}

  /// The same from logarithms of weights, of which some may be minus infinity.
  template <detail::VectorLike W = detail::BracedVector<Real>,
            std::ranges::forward_range C = Listed>
  static Mixture from_log_weights(const W& log_weights, const C& components) {
    auto logs = detail::vector_parameter<Work, Eigen::Dynamic, detail::require_log_weight>(
        {name, "log_weights"}, log_weights);
    return {Logs{normalised(std::move(logs))},
            {std::ranges::begin(components), std::ranges::end(components)}};
  }

  /// The probability of each component.
  [[nodiscard]] const Vector<Work>& weights() const { return labels_.probabilities(); }
  /// Their logarithms.
  [[nodiscard]] const Vector<Work>& log_weights() const { return log_weights_; }
  /// The components.
  [[nodiscard]] const std::vector<Component>& components() const { return components_; }
  /// The size of a value, where the components have one.
  [[nodiscard]] Index dimension() const
    requires requires(const Component& c) { c.dimension(); }
  {
    return components_.front().dimension();
  }

  /// The log density.
  template <class X = value_type>
  [[nodiscard]] Real log_pdf(const X& x) const {
    return detail::narrow<Real>(log_mix([&](const Component& c) { return c.log_pdf(x); }));
  }
  /// The density.
  template <class X = value_type>
  [[nodiscard]] Real pdf(const X& x) const {
    return exp(log_pdf(x));
  }

  /// Bayes' rule over the components: the probability that each gave x.
  template <class X = value_type>
  [[nodiscard]] Vector<Real> responsibilities(const X& x) const {
    Vector<Work> logs(log_weights_.size());
    fill_logs([&](const Component& c) { return c.log_pdf(x); }, logs.data());
    const Work total = log_sum_exp(logs);
    detail::require(detail::is_finite(total), {name, "the log density of x"}, total,
                    "finite, for there to be responsibilities");
    return Categorical<Real>::from_log_weights(logs).probabilities();
  }

  /// The mean.
  [[nodiscard]] auto mean() const { return detail::mixture_moments<false>(*this).mean; }
  /// The variance, entry by entry.
  [[nodiscard]] auto variance() const { return moments().variance; }
  /// The mean and the variance.
  [[nodiscard]] auto moments() const { return detail::mixture_moments<true>(*this); }

  /// The covariance matrix, where a value is a vector.
  [[nodiscard]] auto covariance() const
    requires requires(const Component& c) { c.covariance(); }
  {
    const auto centre = mean();
    std::remove_cvref_t<decltype(components_[0].covariance())> sum;
    sum.setZero(dimension(), dimension());
    for_each_component([&](Work weight, const Component& c) {
      sum += detail::narrow<Real>(weight) *
             (c.covariance() + (c.mean() - centre).lazyProduct((c.mean() - centre).transpose()));
    });
    return sum;
  }

  /// One draw.
  template <Engine G>
  [[nodiscard]] value_type sample(G& rng) const {
    return components_.data()[labels_.sample(rng)].sample(rng);
  }

  /// Calls `visit(weight, component)` for each component whose weight is not 0.
  template <std::invocable<Work, const Component&> Visit>
  void for_each_component(const Visit& visit) const {
    for (Index k = 0; k < weights().size(); ++k) {
      if (weights()[k] > 0) {
        visit(weights()[k], components_.data()[k]);
      }
    }
  }

  /// The logarithm of the weighted sum of exp(`log_term(component)`).
  template <std::invocable<const Component&> F>
  [[nodiscard]] Work log_mix(const F& log_term) const {
    detail::Scratch<Work, 64> logs(log_weights_.size());
    fill_logs(log_term, logs.data());
    return log_sum_exp(Vector<Work>::Map(logs.data(), log_weights_.size()));
  }

  /// The parts, by name.
  [[nodiscard]] auto fields() const
    requires detail::HasFields<Component>
  {
    return std::tuple{field<"log_weights">(log_weights_), field<"components">(components_)};
  }

  /// The inverse of `fields()`.
  static Mixture from_fields(Vector<Work> log_weights, std::vector<Component> components) {
    const Work total = log_sum_exp(log_weights);
    detail::require(abs(total) < sqrt(detail::epsilon<Work>), {name, "the sum of the weights"},
                    exp(total), "1");
    return {Logs{std::move(log_weights)}, std::move(components)};
  }

  /// What the batch densities run.
  [[nodiscard]] auto kernel() const
    requires detail::HasKernel<Component>
  {
    return detail::MixtureKernel<Component>(log_weights_, components_);
  }
  /// What the batch draws run.
  [[nodiscard]] detail::MixtureSampler<Component> sampler() const { return {labels_, components_}; }

 private:
  struct Logs {
    Vector<Work> values;
  };

  Mixture(Logs logs, std::vector<Component> components)
      : log_weights_(std::move(logs.values)),
        labels_(Categorical<Work>::from_log_weights(log_weights_)),
        components_(std::move(components)) {
    detail::require_size({name, "components"}, std::ssize(components_), log_weights_.size());
    if constexpr (requires { dimension(); }) {
      for (Index k = 0; k < log_weights_.size(); ++k) {
        detail::require_size({name, "components", k}, components_.data()[k].dimension(),
                             dimension());
      }
    }
  }

  template <detail::VectorLike W>
  static Vector<Work> logs_of(const W& weights) {
    const auto read = detail::vector_parameter<Work, Eigen::Dynamic, detail::require_non_negative>(
        {name, "weights"}, weights);
    const Work top =
        detail::require_positive({name, "the largest of the weights"}, read.maxCoeff());
    return normalised(
        read.unaryExpr([&](Work weight) { return detail::log_quotient(weight, top); }));
  }

  static Vector<Work> normalised(Vector<Work> logs) {
    logs.array() -=
        detail::require_finite({name, "the largest of the log_weights"}, logs.maxCoeff());
    return logs.array() - log_sum_exp(logs);
  }

  template <std::invocable<const Component&> F>
  void fill_logs(const F& log_term, Work* logs) const {
    for (Index k = 0; k < log_weights_.size(); ++k) {
      const bool absent = log_weights_[k] == -detail::infinity<Work>;
      logs[k] = log_weights_[k] + (absent ? 0 : static_cast<Work>(log_term(components_.data()[k])));
    }
  }

  Vector<Work> log_weights_;
  Categorical<Work> labels_;
  std::vector<Component> components_;
};

template <detail::VectorLike W = detail::BracedVector<>, std::ranges::forward_range C>
Mixture(const W&, const C&) -> Mixture<std::ranges::range_value_t<C>>;
template <detail::VectorLike W = detail::BracedVector<>, Distribution C>
Mixture(const W&, std::initializer_list<C>) -> Mixture<C>;

/// A mixture of conjugate priors is conjugate: each component is updated, and its weight is
/// multiplied by its evidence.
template <Likelihood L, Distribution Prior, class Data = detail::BracedData<L>>
[[nodiscard]] Mixture<Prior> posterior(const Mixture<Prior>& prior, Data&& data) {
  using M = detail::Matched<L, Prior>;
  const auto& statistics =
      detail::summarise<M>(detail::checked_prior<L>(prior.components().front()), data);
  auto log_weights = prior.log_weights();
  std::vector<Prior> components;
  bool informed = false;
  for (Index k = 0; const Prior& component : prior.components()) {
    const auto evidence = log_evidence<M>(component, statistics);
    informed = informed || evidence != 0;
    log_weights[k++] += evidence;
    components.push_back(posterior<M>(component, statistics));
  }
  // Scaling weights that nothing has changed would only round them.
  return informed ? Mixture<Prior>::from_log_weights(log_weights, components)
                  : Mixture<Prior>::from_fields(log_weights, components);
}

/// The mixture of the components' predictives.
template <Likelihood L, Distribution Prior, class... Known>
[[nodiscard]] auto predictive(const Mixture<Prior>& prior, const Known&... known) {
  const auto each = [&](const Prior& component) { return predictive<L>(component, known...); };
  std::vector<decltype(each(prior.components().front()))> components;
  std::ranges::transform(prior.components(), std::back_inserter(components), each);
  return Mixture<typename decltype(components)::value_type>::from_log_weights(prior.log_weights(),
                                                                              components);
}

/// The logarithm of the weighted sum of the components' evidences.
template <Likelihood L, Distribution Prior, class Data = detail::BracedData<L>>
[[nodiscard]] auto log_evidence(const Mixture<Prior>& prior, Data&& data) {
  using M = detail::Matched<L, Prior>;
  const auto& statistics =
      detail::summarise<M>(detail::checked_prior<L>(prior.components().front()), data);
  const auto evidence = [&](const Prior& component) {
    return log_evidence<M>(component, statistics);
  };
  return prior.log_mix(evidence) - prior.log_mix([](const Prior&) { return 0; });
}

}  // namespace conjugacy
