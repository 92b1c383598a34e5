// The laws that every conjugate pair obeys.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "support/any_pair.hpp"

namespace support {

// The pair's densities in long double. A theta is a value of the prior.
struct Model {
  Points data;
  Points thetas;
  std::function<Wide(const Point& theta)> log_prior;
  std::function<Wide(const Point& theta)> log_posterior;
  std::function<Wide(const Point& theta, const Points& data)> log_likelihood;
};

inline Wide pair_tolerance(Wide epsilon) { return 256 * epsilon; }

inline void check_bayes_identity(const AnyPair& pair, const Model& model, Wide tolerance) {
  for (const Point& theta : model.thetas) {
    check_near("likelihood x prior = evidence x posterior",
               pair.log_evidence(model.data) + model.log_posterior(theta),
               model.log_likelihood(theta, model.data) + model.log_prior(theta), tolerance);
  }
}

inline void check_is_maximum(const Point& fit, const Points& directions,
                             const std::function<Wide(const Point&)>& objective) {
  const Wide peak = objective(fit);
  for (const Point& direction : directions) {
    for (const Wide step : {-1e-5L, 1e-5L, 1.0L}) {
      CHECK(objective(towards(fit, direction, step)) < peak);
    }
  }
}

inline void check_fits_are_maxima(const AnyPair& pair, const Model& model) {
  const auto log_likelihood = [&](const Point& x) { return model.log_likelihood(x, model.data); };
  check_is_maximum(pair.fit_mle(model.data), model.thetas, log_likelihood);
  check_is_maximum(pair.fit_map(model.data), model.thetas,
                   [&](const Point& x) { return log_likelihood(x) + model.log_prior(x); });
}

inline void check_verbs_agree(const AnyPair& pair, const AnyPair& reference, const Points& data,
                              Wide tolerance) {
  const Point posterior = reference.posterior(data);
  const Point mle = reference.fit_mle(data);
  const Point map = reference.fit_map(data);
  const Wide log_evidence = reference.log_evidence(data);
  on_every_target([&] {
    check_near("posterior", pair.posterior(data), posterior, tolerance);
    check_near("log_evidence", pair.log_evidence(data), log_evidence, tolerance);
    check_near("fit_mle", pair.fit_mle(data), mle, tolerance);
    check_near("fit_map", pair.fit_map(data), map, tolerance);
  });
  check_near("sequential updates", pair.posterior_one_by_one(data), posterior, tolerance);

  const auto statistics = pair.statistics();
  for (const Point& x : data) statistics->add(x, 1);
  CHECK(statistics->count() == static_cast<Wide>(data.size()));
  check_near("posterior from statistics", statistics->posterior(), posterior, tolerance);
  check_near("log_evidence from statistics", statistics->log_evidence(), log_evidence, tolerance);
  check_near("fit_mle from statistics", statistics->fit_mle(), mle, tolerance);
  check_near("fit_map from statistics", statistics->fit_map(), map, tolerance);
}

inline std::unique_ptr<AnyStatistics> statistics_of(const AnyPair& pair, const Points& data) {
  auto statistics = pair.statistics();
  statistics->add_all(data);
  return statistics;
}

inline void check_weights(const AnyPair& pair, const Points& data, Wide tolerance) {
  std::vector<double> weights;
  Points repeated;
  const auto one_by_one = pair.statistics();
  for (std::size_t i = 0; i < data.size(); ++i) {
    weights.push_back(static_cast<double>(i % 3));
    repeated.insert(repeated.end(), i % 3, data[i]);
    one_by_one->add(data[i], weights.back() / 4);
  }
  const Point expected = statistics_of(pair, repeated)->state();
  on_every_target([&] {
    const auto weighted = pair.statistics();
    weighted->add_all(data, weights);
    check_near("a weight repeats its observation", weighted->state(), expected, tolerance);
  });
  one_by_one->scale(4);
  check_near("scale multiplies every weight", one_by_one->state(), expected, tolerance);

  const Point before = one_by_one->state();
  one_by_one->add(data.front(), 0);
  one_by_one->remove(data.front(), 0);
  one_by_one->add_all(data, std::vector<double>(data.size(), 0));
  check_near("weight 0 changes nothing", one_by_one->state(), before, 0);
}

inline void check_merge_and_remove(const AnyPair& pair, const Points& data, Wide tolerance) {
  const Points head = slice(data, 0, 7);
  const Points rest = slice(data, 7, std::ssize(data));
  const Point of_head = statistics_of(pair, head)->state();
  const Point of_all = statistics_of(pair, data)->state();

  const auto statistics = statistics_of(pair, head);
  statistics->merge(*statistics_of(pair, rest));
  check_near("+=", statistics->state(), of_all, tolerance);
  statistics->subtract(*statistics_of(pair, rest));
  check_near("-=", statistics->state(), of_head, tolerance);
  statistics->add_all(rest);
  check_near("a second add_all", statistics->state(), of_all, tolerance);
  for (const Point& x : rest) {
    statistics->remove(x, 0.75);
    statistics->remove(x, 0.25);
  }
  check_near("remove", statistics->state(), of_head, tolerance);

  const auto doubled = statistics_of(pair, head);
  doubled->scale(2);
  statistics->merge(*statistics);
  check_near("+= itself", statistics->state(), doubled->state(), tolerance);
}

inline void check_is_empty(const AnyPair& pair, const AnyStatistics& statistics) {
  check_near("the posterior of no data", statistics.posterior(), pair.prior(), 0);
  check_near("the evidence of no data", statistics.log_evidence(), 0, 0);
  check_near("the count of no data", statistics.count(), 0, 0);
  check_domain_error([&] { (void)statistics.fit_mle(); });
}

inline void check_no_data(const AnyPair& pair, const Points& data) {
  check_near("the posterior of an empty batch", pair.posterior({}), pair.prior(), 0);
  check_near("the evidence of an empty batch", pair.log_evidence({}), 0, 0);
  check_domain_error([&] { (void)pair.fit_mle({}); });

  const auto statistics = pair.statistics();
  check_is_empty(pair, *statistics);
  statistics->merge(*pair.statistics());
  check_is_empty(pair, *statistics);
  statistics->add_all(data);
  for (const Point& x : data) statistics->remove(x, 1);
  check_is_empty(pair, *statistics);
  statistics->add_all(data);
  statistics->subtract(*statistics);
  check_is_empty(pair, *statistics);
  statistics->add_all(data);
  statistics->scale(0);
  check_is_empty(pair, *statistics);
}

// Bayes' rule, with the textbook's likelihood to the power of each weight.
inline void check_against_model(const AnyBelief& belief, const Model& model,
                                const std::vector<Wide>& weights, Wide tolerance) {
  const Point& theta = model.thetas.front();
  Wide joint = model.log_prior(theta);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) joint += weights[i] * model.log_likelihood(theta, {model.data[i]});
  }
  check_near("a belief obeys Bayes' rule", belief.log_evidence() + belief.log_posterior(theta),
             joint, tolerance);
  check_near("log_predictive", belief.log_predictive(model.data.back()),
             belief.log_pdf_of_predictive(model.data.back()), tolerance);
}

// The draws have the posterior's mean, and their mean log density is minus its entropy.
inline void check_draws(const AnyBelief& belief) {
  constexpr int count = 400;
  const Points draws = belief.draws(count);
  const Point expected = belief.mean_and_entropy();
  for (std::size_t j = 0; j < expected.size(); ++j) {
    Wide sum = 0;
    Wide squares = 0;
    for (const Point& draw : draws) {
      sum += draw[j] - expected[j];
      squares += (draw[j] - expected[j]) * (draw[j] - expected[j]);
    }
    CHECK(std::abs(sum) < 4.5L * std::sqrt(squares));
  }
}

inline void check_belief(const AnyPair& pair, const Model& model, Wide tolerance) {
  const Points& data = model.data;
  const auto belief = pair.belief();
  std::vector<Wide> weights(data.size());
  const auto check_with = [&](Wide factor, Wide more) {
    for (Wide& weight : weights) weight = weight * factor + more;
    check_against_model(*belief, model, weights, tolerance);
  };
  for (std::size_t i = 0; i < data.size(); ++i) {
    const Wide before = belief->log_predictive(data[i]);
    belief->add(data[i], 1);
    weights[i] = 1;
    check_with(1, 0);
    check_near("log_predictive_without", belief->log_predictive_without(data[i]), before,
               tolerance);
  }
  check_draws(*belief);
  belief->add_all(data);
  check_with(1, 1);
  belief->scale(0.25);
  check_with(0.25, 0);
  belief->add_all(data, std::vector<double>(data.size(), 0.5));
  check_with(1, 0.5);
  belief->merge(*belief);
  check_with(2, 0);

  const Point kept = belief->state();
  Point bad = data.front();
  bad.front() = not_a_number;
  CHECK(!belief->try_observe(bad, 1));
  CHECK(!belief->try_observe(data.front(), -1));
  CHECK(std::isnan(belief->log_predictive(bad)));
  check_domain_error([&] { belief->add(bad, 1); });
  check_domain_error([&] { belief->remove(data.front(), 1000); }, {"more than was added"});
  check_domain_error([&] { belief->scale(-1); });
  check_near("a refusal changes nothing", belief->state(), kept, 0);

  for (std::size_t i = 0; i < data.size(); ++i) {
    belief->remove(data[i], 2);
    weights[i] = 0;
    check_with(1, 0);
  }
  check_is_empty(pair, *belief);
  check_near("forgetting everything", belief->log_predictive(data.back()),
             pair.belief()->log_predictive(data.back()), 0);
  check_domain_error([&] { (void)belief->log_predictive_without(data.front()); });
  CHECK(belief->try_observe(data.front(), 2));
  CHECK(belief->count() == 2);
}

// `log_predictive` is of the last observation, given the others.
inline void check_instance_laws(const AnyPair& pair, const AnyPair& reference, const Model& model,
                                Wide log_predictive, Wide epsilon) {
  const Points& data = model.data;
  const Wide tolerance = pair_tolerance(epsilon);
  check_verbs_agree(pair, reference, data, tolerance);
  check_near("the predictive is a ratio of evidences",
             reference.log_evidence(slice(data, 0, std::ssize(data) - 1)) + log_predictive,
             reference.log_evidence(data), tolerance / 16);
  check_weights(pair, data, tolerance);
  check_merge_and_remove(pair, data, tolerance);
  check_no_data(pair, data);
  on_every_target([&] { check_belief(pair, model, tolerance); });
}

}  // namespace support
