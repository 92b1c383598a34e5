// A likelihood with one prior, behind one interface over points.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "support/checks.hpp"
#include "support/instances.hpp"
#include "support/pair_forms.hpp"

namespace support {

// Statistics, seen through what they do to the prior.
class AnyStatistics {
 public:
  virtual ~AnyStatistics() = default;
  virtual void add(const Point& x, double weight) = 0;
  virtual void remove(const Point& x, double weight) = 0;
  virtual void add_all(const Points& xs) = 0;
  virtual void add_all(const Points& xs, const std::vector<double>& weights) = 0;
  virtual void merge(const AnyStatistics& other) = 0;
  virtual void subtract(const AnyStatistics& other) = 0;
  virtual void scale(double factor) = 0;
  [[nodiscard]] virtual Wide count() const = 0;
  [[nodiscard]] virtual Point posterior() const = 0;
  [[nodiscard]] virtual Wide log_evidence() const = 0;
  [[nodiscard]] virtual Point fit_mle() const = 0;
  [[nodiscard]] virtual Point fit_map() const = 0;

  [[nodiscard]] Point state() const {
    Point numbers = posterior();
    numbers.push_back(log_evidence());
    numbers.push_back(count());
    return numbers;
  }
};

// A belief is statistics that also score.
class AnyBelief : public AnyStatistics {
 public:
  [[nodiscard]] virtual bool try_observe(const Point& x, double weight) = 0;
  [[nodiscard]] virtual Wide log_predictive(const Point& x) const = 0;
  [[nodiscard]] virtual Wide log_predictive_without(const Point& x) const = 0;
  [[nodiscard]] virtual Wide log_pdf_of_predictive(const Point& x) const = 0;
  [[nodiscard]] virtual Wide log_posterior(const Point& theta) const = 0;
  [[nodiscard]] virtual Points draws(int count) const = 0;
  [[nodiscard]] virtual Point mean_and_entropy() const = 0;
};

// A posterior comes back as its parameters, and a fit as a value of the prior.
class AnyPair {
 public:
  virtual ~AnyPair() = default;
  [[nodiscard]] virtual std::unique_ptr<AnyBelief> belief() const = 0;
  [[nodiscard]] virtual std::unique_ptr<AnyStatistics> statistics() const = 0;
  [[nodiscard]] virtual Point prior() const = 0;
  [[nodiscard]] virtual Point posterior(const Points& data) const = 0;
  [[nodiscard]] virtual Point posterior_one_by_one(const Points& data) const = 0;
  [[nodiscard]] virtual Wide log_evidence(const Points& data) const = 0;
  [[nodiscard]] virtual Point fit_mle(const Points& data) const = 0;
  [[nodiscard]] virtual Point fit_map(const Points& data) const = 0;
};

template <class Distribution>
Point parameters_of(const Distribution& d) {
  if constexpr (!cj::Distribution<Distribution>) {
    return flatten(d);
  } else if constexpr (requires { d.precision(); }) {
    return flatten(d.alpha(), d.beta(), d.precision(), d.delta());
  } else if constexpr (requires { d.shape(); }) {
    return flatten(d.shape(), d.scale());
  } else if constexpr (requires { d.rate(); }) {
    return flatten(d.rate());
  } else if constexpr (requires { d.psi(); }) {
    return flatten(d.alpha(), d.psi(), d.gamma(), d.delta());
  } else if constexpr (requires { d.delta(); }) {
    return flatten(d.alpha(), d.beta(), d.gamma(), d.delta());
  } else if constexpr (requires { d.beta(); }) {
    return flatten(d.alpha(), d.beta());
  } else if constexpr (requires { d.alpha(); }) {
    return flatten(d.alpha());
  } else if constexpr (requires { d.p(); }) {
    return flatten(d.p());
  } else if constexpr (requires { d.probabilities(); }) {
    return flatten(d.probabilities());
  } else if constexpr (requires { d.covariance(); }) {
    return flatten(d.mean(), d.covariance());
  } else {
    return flatten(d.mean(), d.variance());
  }
}

template <class Likelihood>
cj::Statistics<Likelihood> empty_statistics(const cj::conjugate_prior_t<Likelihood>& prior) {
  if constexpr (requires { prior.dimension(); } && size_of<Likelihood> == Eigen::Dynamic) {
    return cj::Statistics<Likelihood>{prior.dimension()};
  } else {
    return {};
  }
}

template <class L>
class StatisticsOf final : public AnyStatistics {
 public:
  explicit StatisticsOf(const cj::conjugate_prior_t<L>& prior)
      : prior_(prior), held_(empty_statistics<L>(prior)) {}

  void add(const Point& x, double weight) override { held_.add(Form<L>::one(x), weight); }
  void remove(const Point& x, double weight) override { held_.remove(Form<L>::one(x), weight); }
  void add_all(const Points& xs) override { held_.add_all(Form<L>::many(xs)); }
  void add_all(const Points& xs, const std::vector<double>& weights) override {
    held_.add_all(Form<L>::many(xs), weights);
  }
  void merge(const AnyStatistics& other) override { held_ += held_by(other); }
  void subtract(const AnyStatistics& other) override { held_ -= held_by(other); }
  void scale(double factor) override { held_.scale(factor); }
  [[nodiscard]] Wide count() const override { return held_.count(); }
  [[nodiscard]] Point posterior() const override {
    return parameters_of(cj::posterior<L>(prior_, held_));
  }
  [[nodiscard]] Wide log_evidence() const override { return cj::log_evidence<L>(prior_, held_); }
  [[nodiscard]] Point fit_mle() const override { return parameters_of(cj::fit_mle<L>(held_)); }
  [[nodiscard]] Point fit_map() const override {
    return parameters_of(cj::fit_map<L>(prior_, held_));
  }

 private:
  static const cj::Statistics<L>& held_by(const AnyStatistics& other) {
    return dynamic_cast<const StatisticsOf&>(other).held_;
  }

  cj::conjugate_prior_t<L> prior_;
  cj::Statistics<L> held_;
};

template <class L>
class BeliefOf final : public AnyBelief {
 public:
  explicit BeliefOf(const cj::conjugate_prior_t<L>& prior) : held_(prior) {}

  void add(const Point& x, double weight) override { held_.observe(Form<L>::one(x), weight); }
  void remove(const Point& x, double weight) override { held_.forget(Form<L>::one(x), weight); }
  void add_all(const Points& xs) override { held_.observe_all(Form<L>::many(xs)); }
  void add_all(const Points& xs, const std::vector<double>& weights) override {
    held_.observe_all(Form<L>::many(xs), weights);
  }
  void merge(const AnyStatistics& other) override {
    held_.merge(dynamic_cast<const BeliefOf&>(other).held_);
  }
  void subtract(const AnyStatistics& other) override {
    auto rest = held_.statistics();
    rest -= dynamic_cast<const BeliefOf&>(other).held_.statistics();
    held_ = {held_.prior(), rest};
  }
  void scale(double factor) override { held_.decay(factor); }
  [[nodiscard]] Wide count() const override { return held_.statistics().count(); }
  [[nodiscard]] Point posterior() const override { return parameters_of(held_.posterior()); }
  [[nodiscard]] Wide log_evidence() const override { return held_.log_evidence(); }
  [[nodiscard]] Point fit_mle() const override {
    return parameters_of(cj::fit_mle<L>(held_.statistics()));
  }
  [[nodiscard]] Point fit_map() const override {
    return parameters_of(cj::fit_map<L>(held_.prior(), held_.statistics()));
  }
  [[nodiscard]] bool try_observe(const Point& x, double weight) override {
    return held_.try_observe(Form<L>::one(x), weight);
  }
  [[nodiscard]] Wide log_predictive(const Point& x) const override {
    return held_.log_predictive(Form<L>::one(x));
  }
  [[nodiscard]] Wide log_predictive_without(const Point& x) const override {
    return held_.log_predictive_without(Form<L>::one(x));
  }
  [[nodiscard]] Wide log_pdf_of_predictive(const Point& x) const override {
    return Form<L>::predict(held_.posterior(), x);
  }
  [[nodiscard]] Wide log_posterior(const Point& theta) const override {
    return held_.posterior().log_pdf(
        unflatten<typename cj::conjugate_prior_t<L>::value_type>(theta));
  }
  // Each draw, and then minus its log density.
  [[nodiscard]] Points draws(int count) const override {
    cj::Rng rng{1};
    const auto posterior = held_.posterior();
    Points all;
    for (int i = 0; i < count; ++i) {
      const auto theta = held_.sample(rng);
      all.push_back(flatten(theta, -posterior.log_pdf(theta)));
    }
    return all;
  }
  [[nodiscard]] Point mean_and_entropy() const override {
    return flatten(held_.posterior().mean(), held_.posterior().entropy());
  }

 private:
  cj::Belief<L> held_;
};

template <class L>
class PairOf final : public AnyPair {
 public:
  explicit PairOf(cj::conjugate_prior_t<L> prior) : prior_(std::move(prior)) {}

  [[nodiscard]] std::unique_ptr<AnyStatistics> statistics() const override {
    return std::unique_ptr<AnyStatistics>{new StatisticsOf<L>{prior_}};
  }
  [[nodiscard]] std::unique_ptr<AnyBelief> belief() const override {
    return std::unique_ptr<AnyBelief>{new BeliefOf<L>{prior_}};
  }
  [[nodiscard]] Point prior() const override { return parameters_of(prior_); }
  [[nodiscard]] Point posterior(const Points& data) const override {
    return parameters_of(cj::posterior<L>(prior_, batch(data)));
  }
  [[nodiscard]] Point posterior_one_by_one(const Points& data) const override {
    auto belief = prior_;
    for (const Point& x : data) belief = cj::posterior<L>(belief, Form<L>::one(x));
    return parameters_of(belief);
  }
  [[nodiscard]] Wide log_evidence(const Points& data) const override {
    return cj::log_evidence<L>(prior_, batch(data));
  }
  [[nodiscard]] Point fit_mle(const Points& data) const override {
    if constexpr (std::is_same_v<L,
                                 cj::Categorical<typename cj::conjugate_prior_t<L>::scalar_type>>) {
      return parameters_of(cj::fit_mle<L>(batch(data), prior_.dimension()));
    } else {
      return parameters_of(cj::fit_mle<L>(batch(data)));
    }
  }
  [[nodiscard]] Point fit_map(const Points& data) const override {
    return parameters_of(cj::fit_map<L>(prior_, batch(data)));
  }

 private:
  [[nodiscard]] auto batch(const Points& data) const {
    auto values = Form<L>::many(data);
    if constexpr (Dense<decltype(values)>) {
      if (data.empty()) values.resize(0, prior_.dimension());
    }
    return values;
  }

  cj::conjugate_prior_t<L> prior_;
};

}  // namespace support
