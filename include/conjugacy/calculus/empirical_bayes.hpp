// The prior of greatest evidence. For each concentration s, the best mean is a fixed point (Minka,
// "Estimating a Dirichlet distribution", 2000). That leaves one dimension, which may have several
// peaks and may rise for ever, so it is scanned before any root is polished.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "conjugacy/distributions/beta.hpp"
#include "conjugacy/distributions/dirichlet.hpp"
#include "conjugacy/distributions/gamma.hpp"
#include "conjugacy/inference/statistics.hpp"

namespace conjugacy {

namespace detail {

/// How often each count occurs, so that equal ones are worked out once.
template <Scalar T>
class CountSet {
 public:
  void add(T count) {
    if (count > 0) {
      times_[count] += 1;
    }
  }

  [[nodiscard]] T most() const { return times_.empty() ? 0 : times_.rbegin()->first; }

  /// The sum of log(Gamma(a + count) / Gamma(a)).
  [[nodiscard]] T log_rising(T a) const {
    return sum([&](T count) { return precise_log_rising<T>({a}, {count}).high; });
  }
  /// Its derivative with respect to log a.
  [[nodiscard]] T slope(T a) const {
    return a * sum([&](T count) { return digamma_rise(a, count); });
  }

 private:
  template <std::invocable<T> F>
  [[nodiscard]] T sum(const F& term) const {
    RunningSum<T> total;
    for (const auto& [count, times] : times_) {
      total.add(times * term(count));
    }
    return total.value();
  }

  std::map<T, T> times_;
};

/// The evidence of groups of counts of labels, under Dirichlet(s * mean).
template <Scalar T>
struct DirichletProfile {
  CountSet<T> totals;
  std::vector<CountSet<T>> labels;
  Vector<T> mean;

  template <std::invocable<Index> F>
  void add(Index size, const F& count) {
    if (labels.empty()) {
      labels.resize(static_cast<std::size_t>(size));
      mean.setConstant(size, 1 / static_cast<T>(size));
    }
    require_size({"fit_prior", "a group"}, size, mean.size());
    totals.add(accurate_sum<T>(size, count));
    for (Index k = 0; k < size; ++k) {
      labels.data()[k].add(count(k));
    }
  }

  void require_data() const {
    for (Index k = 0; k < mean.size(); ++k) {
      if (labels.data()[k].most() == 0) {
        fail(ErrorKind::domain_error, "fit_prior: outcome ", k,
             mean.size() > 2 ? ""
             : k == 0        ? " (a failure)"
                             : " (a success)",
             " occurs in no group, so the best shape for it would be 0");
      }
    }
  }

  /// Moves the mean towards its best for s, and returns its relative change.
  T improve(T s) {
    Vector<T> next = make_vector<T, Eigen::Dynamic>(
        mean.size(), [&](Index k) { return labels.data()[k].slope(s * mean[k]); });
    gain = accurate_sum<T>(next.size(), next);
    next /= gain;
    return (std::exchange(mean, next).cwiseQuotient(next).array() - 1).abs().maxCoeff();
  }

  [[nodiscard]] T slope(T s) const { return gain - totals.slope(s); }
  [[nodiscard]] T evidence(T s) const {
    return accurate_sum<T>(mean.size(),
                           [&](Index k) { return labels.data()[k].log_rising(s * mean[k]); }) -
           totals.log_rising(s);
  }

  T gain = 0;
};

/// The evidence of groups of events and exposures, under Gamma(s, s / mean).
template <Scalar T>
struct GammaProfile {
  CountSet<T> totals;
  std::vector<std::pair<T, T>> groups;
  T mean = 1;

  void require_data() {
    const T events = sum([](T count, T) { return count; });
    if (events == 0) {
      fail(ErrorKind::domain_error,
           "fit_prior: no group has an event, so the best mean rate would be 0");
    }
    mean = events / require_positive({"fit_prior", "the total exposure"},
                                     sum([](T, T exposure) { return exposure; }));
  }

  T improve(T s) {
    const T next = sum([&](T count, T t) { return count / (s + t * mean); }) /
                   sum([&](T, T t) { return t / (s + t * mean); });
    return abs(std::exchange(mean, next) / next - 1);
  }

  [[nodiscard]] T slope(T s) const {
    return totals.slope(s) - s * sum([&](T, T t) { return log1p(t * mean / s); });
  }
  [[nodiscard]] T evidence(T s) const {
    return totals.log_rising(s) -
           sum([&](T count, T t) { return s * log1p(t * mean / s) + count * log(s / mean + t); });
  }

  template <std::invocable<T, T> F>
  [[nodiscard]] T sum(const F& term) const {
    return accurate_sum<T>(std::ssize(groups), [&](Index g) {
      return term(groups.data()[g].first, groups.data()[g].second);
    });
  }
};

/// The concentration of greatest evidence, with the profile's mean left at its best.
template <Scalar T, class Profile>
T best_concentration(Profile& profile) {
  profile.require_data();
  const auto fit_mean = [&](T log_s) {
    for (int step = 0; step < 1000 && profile.improve(exp(log_s)) > 64 * epsilon<T>; ++step) {
    }
  };
  const auto slope = [&](T log_s) {
    fit_mean(log_s);

    return profile.slope(exp(log_s));
  };
  // Beyond a million times the largest group, no data could tell a prior from a point.
  const T lowest = log(T{1e-7});
  const T highest = log(T{1e6} * std::max(profile.totals.most(), T{1}));
  const T noise = 1024 * epsilon<T> * profile.totals.slope(exp(highest));
  T best = infinity<T>;
  T right = highest;
  T at_right = slope(right);
  T most = at_right >= -noise ? profile.evidence(exp(right)) : -infinity<T>;
  for (T left = right - 1; right > lowest; right = std::exchange(left, left - 1)) {
    const T at_left = slope(left);
    const bool is_peak = at_left > noise && at_right <= noise;
    if (is_peak || (left <= lowest && at_left < -noise)) {
      T log_s = is_peak ? right : left;
      if (is_peak && at_right < 0) {
        log_s = find_root(slope, left, right, at_left, at_right, 16 * epsilon<T>);
      }
      fit_mean(log_s);
      if (const T evidence = profile.evidence(exp(log_s)); evidence > most) {
        most = evidence;
        best = is_peak ? exp(log_s) : 0;
      }
    }
    at_right = at_left;
  }
  if (best == infinity<T>) {
    fail(ErrorKind::domain_error,
         "fit_prior: the groups vary no more than chance explains, so the best prior is infinitely "
         "concentrated; pool them and use fit_mle");
  }
  if (best == 0) {
    fail(ErrorKind::domain_error,
         "fit_prior: each group shows just one outcome, so the best prior has shapes of 0");
  }
  fit_mean(log(best));
  return best;
}

}  // namespace detail

/// Empirical Bayes: the Beta, Dirichlet or Gamma prior under which the summed log evidence of some
/// `Statistics<L>`, one for each group, is greatest. It is an error if there is no such prior.
template <Likelihood L, std::ranges::input_range Groups = std::initializer_list<Statistics<L>>>
  requires requires(const std::ranges::range_value_t<Groups>& statistics) { statistics.count(); }
[[nodiscard]] conjugate_prior_t<L> fit_prior(Groups&& groups) {
  using Prior = conjugate_prior_t<L>;
  using T = Wide<typename Prior::scalar_type>;
  constexpr bool is_gamma = requires(const Statistics<L>& s) { s.events(); };
  constexpr bool is_beta = requires(const Statistics<L>& s) { T{s.successes()}; };
  static_assert(
      is_gamma || is_beta || requires(const Statistics<L>& s) { s.counts(); },
      "fit_prior is for likelihoods whose prior is Beta, Dirichlet or Gamma");
  std::conditional_t<is_gamma, detail::GammaProfile<T>, detail::DirichletProfile<T>> profile;
  Index seen = 0;
  for (const auto& group : groups) {
    seen += group.count() > 0 ? 1 : 0;
    if constexpr (is_gamma) {
      profile.totals.add(group.events());
      profile.groups.emplace_back(group.events(), group.exposure());
    } else if constexpr (is_beta) {
      profile.add(2, [&](Index k) { return k == 1 ? group.successes() : group.failures(); });
    } else {
      profile.add(group.dimension(), group.counts());
    }
  }
  detail::require(seen >= 2, {"fit_prior", "the number of groups with data"}, seen, "at least 2");
  const T s = detail::best_concentration<T>(profile);
  if constexpr (is_gamma) {
    return {s, Rate{s / profile.mean}};
  } else if constexpr (is_beta) {
    return {s * profile.mean[1], s * profile.mean[0]};
  } else {
    return Prior(s * profile.mean);
  }
}

}  // namespace conjugacy
