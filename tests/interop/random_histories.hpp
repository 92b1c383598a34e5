// Random histories of every operation, on a `Belief`, on `Statistics` and on a `Window`. Each
// answer is right or refused, a refusal changes nothing, and each state saves and loads.
#pragma once

#include <conjugacy/interop/json.hpp>
#include <cstdlib>
#include <optional>

#include "interop/exact_pairs.hpp"
#include "support/any_pair.hpp"

namespace support {

// What a history is made of. An ordinary one must never be refused.
class Dice {
 public:
  Dice(std::uint64_t seed, bool is_wild) : rng_(seed), is_wild_(is_wild) {}

  int below(std::size_t count) { return static_cast<int>(rng_() % count); }
  double normal() { return cj::Normal{0.0, cj::Variance{1.0}}.sample(rng_); }
  bool goes_wild() { return is_wild_ && below(6) == 0; }
  double sentinel(int most = 38) {
    return std::pow(10.0, 5 + below(most - 4)) * (below(2) == 0 ? 1 : 2.147483647);
  }

  // Some histories have an offset, and some are constant.
  double value() {
    if (goes_wild()) return below(2) == 0 ? sentinel() : -sentinel();
    return offset_ + (style_ == 0 ? 0 : style_ == 1 ? below(5) : normal());
  }
  double count() { return goes_wild() ? std::floor(sentinel(18)) : below(6); }
  double positive() {
    return goes_wild() ? std::pow(sentinel(), below(2) == 0 ? 1 : -1) : 0.3 * (1 + below(5));
  }
  double weight() { return below(2) == 0 ? 1 : positive(); }
  double factor() {
    return std::array{0.9, 0.999, 0.5, 1.1, 1e-3, 10.0, 1e-12, 0.0}[below(is_wild_ ? 8 : 4)];
  }

 private:
  cj::Rng rng_;
  bool is_wild_;
  int style_ = below(5);
  double offset_ = std::array{0.0, 0.0, 20.1, 1e6}[below(is_wild_ ? 4 : 3)];
};

using Draw = std::function<Point(Dice&)>;

template <class Call>
auto unless_refused(const Call& call, bool may_refuse) -> std::optional<decltype(call())> {
  try {
    return call();
  } catch (const std::domain_error& error) {
    INFO(error.what());
    REQUIRE(may_refuse);
    return {};
  }
}

inline void check_values(std::string_view what, const Point& got, const exact::Values& expected,
                         Wide tolerance, std::size_t first = 0) {
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto [value, scale] = expected.at(first + i);
    INFO(what << std::setprecision(17) << ", entry " << first + i << ": got " << got[i]
              << ", expected " << value);
    REQUIRE(std::abs(got[i] - value) <= tolerance * scale + 1e-300L);
  }
}

// The three subjects of one pair, behind the operations that a history needs.
template <class L>
class Histories {
  using Prior = cj::conjugate_prior_t<L>;

 public:
  Histories(Prior prior, Draw draw, std::uint64_t seed, bool is_wild)
      : prior_(std::move(prior)), draw_(std::move(draw)), dice_(seed, is_wild), is_wild_(is_wild) {}

  void run_belief() {
    cj::Belief<L> belief{prior_};
    run(belief, [&] {
      check_reads(belief, false, 1e-6L);
      check_without(belief, is_wild_, 1e-6L);
    });
  }

  void run_statistics() {
    auto statistics = empty_statistics<L>(prior_);
    run(statistics, [&] {
      const auto expected = answers(held_, draw_(dice_));
      check_verbs(expected, statistics, is_wild_, 1e-6L);
    });
  }

  void run_window() {
    const int capacity = 1 + dice_.below(9);
    const double decay = std::array{1.0, 1.0, 0.9, 1e-3}[dice_.below(4)];
    cj::Window<L> window{prior_, capacity, decay};
    for (int step = 0; step < steps; ++step) {
      CAPTURE(step, capacity, decay);
      for (auto& each : held_) each.factors.push_back(decay);
      held_.push_back({draw_(dice_), {dice_.weight()}});
      window.observe(Form<L>::one(held_.back().x), held_.back().factors[0]);
      if (std::ssize(held_) > capacity) held_.erase(held_.begin());
      INFO(listed());
      check_reads(window, true, 1e-9L);
      check_without(window, false, 1e-6L);
      reload(window);
    }
  }

 private:
  static constexpr int steps = 24;

  [[nodiscard]] std::string listed() const {
    std::ostringstream text;
    for (const auto& held : held_ | std::views::take(12))
      text << Catch::Detail::stringify(held.x) << " * " << callers_weight(held) << '\n';
    return text.str();
  }

  // The weight as its caller would have it: rounded at each factor.
  static double callers_weight(const exact::Held& held) {
    return std::accumulate(held.factors.begin(), held.factors.end(), 1.0, std::multiplies{});
  }

  [[nodiscard]] exact::Answers answers(const std::vector<exact::Held>& held,
                                       const Point& next) const {
    return exact::answers(L::name, parameters_of(prior_), held, next);
  }

  // A sentinel that is still held makes a matrix ill-conditioned, which costs the digits that it
  // would cost a fresh computation: those of a QR solve, or of a scatter matrix.
  static Wide with_conditioning(Wide condition, Wide tolerance) {
    const bool has_scatter = std::string_view{L::name} == "MultivariateNormal";
    return tolerance + (has_scatter ? 1e-13L * condition : 1e-14L * std::sqrt(condition));
  }

  void check_verbs(const exact::Answers& expected, const cj::Statistics<L>& statistics,
                   bool may_refuse, Wide tolerance) {
    const Wide allowed = with_conditioning(expected.condition, tolerance);
    if (allowed < 1e-3) {
      if (const auto got =
              unless_refused([&] { return cj::posterior<L>(prior_, statistics); }, may_refuse)) {
        check_values("the posterior", parameters_of(*got), expected.posterior, allowed);
      }
      if (const auto got =
              unless_refused([&] { return cj::log_evidence<L>(prior_, statistics); }, may_refuse)) {
        check_values("the evidence", {*got},
                     {{expected.log_evidence, 1 + std::abs(expected.log_evidence)}}, allowed);
      }
    }
    std::size_t first = 0;
    const auto check = [&](const auto& read, std::size_t size, bool is_weight = false) {
      if (first < expected.accessors.size()) {
        if (const auto got = unless_refused([&] { return flatten(read()); }, may_refuse)) {
          // A weight under a billionth may read as 0.
          const auto is_dust = [&](std::size_t i) {
            return (*got)[i] == 0 && expected.accessors[first + i].value < 1e-9L;
          };
          for (std::size_t i = 0; i < size; ++i) {
            if (!(is_weight && is_dust(i)))
              check_values("an accessor", {(*got)[i]}, expected.accessors, tolerance, first + i);
          }
        }
      }
      first += size;
    };
    const auto& s = statistics;
    const auto size = static_cast<std::size_t>(s.dimension());
    check([&] { return s.count(); }, 1);
    if constexpr (requires { s.successes(); }) {
      check([&] { return s.successes(); }, size, true);
      check([&] { return s.failures(); }, size, true);
    } else if constexpr (requires { s.counts(); }) {
      check([&] { return s.counts(); }, size, true);
    } else if constexpr (requires { s.events(); }) {
      check([&] { return s.events(); }, 1, true);
      check([&] { return s.exposure(); }, 1);
    }
    if constexpr (requires { s.precision(); }) check([&] { return s.precision(); }, 1);
    if constexpr (requires { s.mean(); }) check([&] { return s.mean(); }, size);
    if constexpr (requires { s.scatter().diagonal(); }) {
      check([&] { return Eigen::VectorXd{s.scatter().diagonal()}; }, size);
    } else if constexpr (requires { s.scatter(); }) {
      check([&] { return s.scatter(); }, 1);
    }
  }

  template <class Subject>
  void check_reads(const Subject& subject, bool is_window, Wide tolerance) {
    const Point next = draw_(dice_);
    const auto expected = answers(held_, next);
    CAPTURE(next, expected.condition);
    check_verbs(expected, subject.statistics(), is_wild_ && !is_window, tolerance);
    const Point posterior = parameters_of(subject.posterior());
    const Wide score = subject.log_predictive(Form<L>::one(next));
    if (const Wide allowed = with_conditioning(expected.condition, tolerance); allowed < 1e-3) {
      check_values("its own posterior", posterior, expected.posterior, allowed);
    }
    check_score("the score", score, expected, std::max(tolerance, 1e-7L));
  }

  // A relative error in the posterior is multiplied by the root of its count, or by the score.
  void check_score(std::string_view what, Wide got, const exact::Answers& expected,
                   Wide tolerance) const {
    // The rows of a measurement are mixed as it is read, so its own condition counts.
    const bool is_mixed = std::string_view{L::name} == "LinearGaussian";
    const Wide allowed =
        with_conditioning(is_mixed ? expected.next_condition : expected.condition, tolerance);
    if (allowed > 1e-3) return;
    const Wide strength =
        std::max({Wide{1}, expected.accessors[0].value, expected.posterior[0].value});
    const Wide size = 1 + std::abs(expected.log_predictive);
    check_values(what, {got}, {{expected.log_predictive, 4 * size}},
                 allowed + 1e-15L * std::sqrt(strength));
  }

  template <class Subject>
  void check_without(const Subject& subject, bool may_refuse, Wide tolerance) {
    if (held_.empty() || held_.back().factors != std::vector{1.0}) return;
    const Point& x = held_.back().x;
    const auto expected = answers({held_.begin(), held_.end() - 1}, x);
    const auto got =
        unless_refused([&] { return subject.log_predictive_without(Form<L>::one(x)); }, may_refuse);
    if (got) check_score("the score without", *got, expected, tolerance);
  }

  template <class Subject>
  static void reload(Subject& subject) {
    const std::string text = nlohmann::json(subject).dump();
    const auto loaded = nlohmann::json::parse(text).get<Subject>();
    REQUIRE((loaded == subject));
    subject = loaded;
  }

  std::vector<exact::Held> some(int count, bool weighted) {
    std::vector<exact::Held> fresh;
    // Blocks with a sentinel in them go row by row, so half of the batches have none.
    Dice tame{static_cast<std::uint64_t>(dice_.below(1000)), false};
    Dice& dice = dice_.below(2) == 0 ? dice_ : tame;
    for (int i = 0; i < count; ++i) fresh.push_back({draw_(dice), {weighted ? dice.weight() : 1}});
    return fresh;
  }

  static auto columns(const std::vector<exact::Held>& rows) {
    Points xs;
    std::vector<double> weights;
    for (const auto& row : rows) {
      xs.push_back(row.x);
      weights.push_back(row.factors[0]);
    }
    return std::pair{Form<L>::many(xs), weights};
  }

  template <class Subject, class Check>
  void run(Subject& subject, const Check& check) {
    for (int step = 0; step < steps; ++step) {
      const int operation = dice_.below(10);
      CAPTURE(step, operation);
      const std::string before = nlohmann::json(subject).dump();
      const auto kept = held_;
      if (!unless_refused([&] { return apply(subject, operation), true; }, is_wild_)) {
        REQUIRE(nlohmann::json(subject).dump() == before);
        held_ = kept;
      }
      INFO(listed());
      check();
      reload(subject);
    }
  }

  void apply(cj::Belief<L>& belief, int operation) {
    // Several removals are several calls, of which only the last may be refused.
    if (operation == 9 && !held_.empty()) operation = 3;
    apply(
        operation,
        [&](const auto& x, double w) { w > 0 ? belief.observe(x, w) : belief.forget(x, -w); },
        [&](const auto&... each) { belief.observe_all(each...); },
        [&](double factor) { belief.decay(factor); },
        [&](const cj::Statistics<L>& other) { belief.merge({prior_, other}); });
  }

  void apply(cj::Statistics<L>& statistics, int operation) {
    if (operation == 9 && !held_.empty()) {  // takes out the newest few at once
      auto part = empty_statistics<L>(prior_);
      for (int left = 1 + dice_.below(held_.size()); left > 0; --left, held_.pop_back()) {
        auto one = empty_statistics<L>(prior_);
        one.add(Form<L>::one(held_.back().x), held_.back().factors[0]);
        one.scale(
            callers_weight({{}, {held_.back().factors.begin() + 1, held_.back().factors.end()}}));
        part += one;
      }
      statistics -= part;
      return;
    }
    apply(
        operation,
        [&](const auto& x, double w) { w > 0 ? statistics.add(x, w) : statistics.remove(x, -w); },
        [&](const auto&... each) { statistics.add_all(each...); },
        [&](double factor) { statistics.scale(factor); },
        [&](const cj::Statistics<L>& other) { statistics += other; });
  }

  void apply(int operation, const auto& change, const auto& add_all, const auto& scale,
             const auto& merge) {
    std::vector<exact::Held> fresh;
    if (operation < 3 || held_.empty()) {
      fresh = some(1, true);
      change(Form<L>::one(fresh[0].x), fresh[0].factors[0]);
    } else if (operation < 6) {
      const auto place =
          held_.begin() + (operation == 3 ? std::ssize(held_) - 1 : dice_.below(held_.size()));
      change(Form<L>::one(place->x), -callers_weight(*place));
      held_.erase(place);
    } else if (operation == 6) {
      const double factor = dice_.factor();
      scale(factor);
      for (auto& each : held_) each.factors.push_back(factor);
      if (factor == 0) held_.clear();
    } else {
      const bool weighted = dice_.below(2) == 0;
      fresh = some(dice_.below(4) == 0 ? 32 + dice_.below(20) : 2, weighted);
      const auto [xs, weights] = columns(fresh);
      auto other = empty_statistics<L>(prior_);
      other.add_all(xs, weights);
      operation == 7 ? merge(other) : weighted ? add_all(xs, weights) : add_all(xs);
    }
    held_.insert(held_.end(), fresh.begin(), fresh.end());
  }

  Prior prior_;
  Draw draw_;
  Dice dice_;
  bool is_wild_;
  std::vector<exact::Held> held_;
};

// The first prior is mild. CONJUGACY_HISTORIES in the environment asks for more seeds than 2.
template <class L>
void check_histories(const std::vector<cj::conjugate_prior_t<L>>& priors, const Draw& draw) {
  const char* const asked = std::getenv("CONJUGACY_HISTORIES");  // NOLINT(concurrency-mt-unsafe)
  const std::uint64_t seeds = asked != nullptr ? std::stoull(asked) : 2;
  for (std::uint64_t round = 0; round < seeds; ++round) {
    for (std::size_t k = 0; k <= priors.size(); ++k) {
      const bool is_wild = k < priors.size();
      const auto& prior = priors[is_wild ? k : 0];
      const std::uint64_t seed = 3 * (100 * round + k);
      CAPTURE(prior, seed, is_wild);
      Histories<L>{prior, draw, seed, is_wild}.run_belief();
      Histories<L>{prior, draw, seed + 1, is_wild}.run_statistics();
      Histories<L>{prior, draw, seed + 2, is_wild}.run_window();
    }
  }
}

}  // namespace support
