#pragma once

#include "conjugacy/inference/verbs.hpp"

namespace conjugacy::detail {

/// What `Belief` and `Window` share: a prior, the statistics of some observations, and every answer
/// that follows from them.
template <Likelihood L>
class Learner {
 protected:
  using Entry = typename Adapter<L>::entry_type;
  using Weight = Wide<RealOfPair<L>>;

 public:
  using likelihood_type = L;
  using prior_type = conjugate_prior_t<L>;
  using scalar_type = RealOfPair<L>;

  /// The prior.
  [[nodiscard]] const prior_type& prior() const { return prior_; }
  /// The statistics of what has been seen.
  [[nodiscard]] const Statistics<L>& statistics() const { return statistics_; }
  /// The belief about L's parameters.
  [[nodiscard]] CONJUGACY_INLINE prior_type posterior() const {
    return conjugate_traits<L>::posterior(prior_, checked_statistics());
  }
  /// The distribution of the next observation.
  template <class... Known>
  [[nodiscard]] auto predictive(const Known&... known) const {
    return scorer_.predictive(prior_, checked_statistics(), known...);
  }
  /// The same, for features in braces.
  template <class Features = BracedVector<Weight>>
    requires std::same_as<Features, BracedVector<Weight>>
  [[nodiscard]] auto predictive(const Features& features) const {
    return scorer_.predictive(prior_, checked_statistics(), features);
  }

  /// log p(everything seen).
  [[nodiscard]] auto log_evidence() const {
    return checked_evidence<L>(prior_, checked_statistics());
  }
  /// One draw from the posterior.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE auto sample(G& rng) const {
    return scorer_.sample(prior_, checked_statistics(), rng);
  }

  /// The log density of x as the next observation.
  template <class X = Entry>
  [[nodiscard]] auto log_predictive(const X& x) const {
    return scorer_.log_predictive(prior_, checked_statistics(), x);
  }
  /// The same as if x were forgotten first: the score of a collapsed Gibbs sampler.
  template <class X = Entry>
  [[nodiscard]] auto log_predictive_without(const X& x) const {
    if constexpr (can_forget<X>()) {
      return scorer_.log_predictive_without(prior_, checked_statistics(), x);
    } else {
      return Weight{};
    }
  }

 protected:
  template <class Prior>
  explicit Learner(const Prior& prior)
      : prior_(resized(checked_prior<L>(prior))),
        statistics_(no_statistics<L>(prior_)),
        scorer_(prior_, statistics_) {}

  template <class Prior>
  Learner(const Prior& prior, Statistics<L> statistics)
      : prior_(resized(checked_prior<L>(prior))),
        statistics_(std::move(statistics)),
        scorer_(prior_, summarise<L>(prior_, statistics_)),
        load_fault_(check_digits(statistics_, reading_tolerance).kind) {}

  static constexpr Parameter subject{Adapter<L>::owner, "the observation"};

  /// The weight, if one is given, and otherwise 1.
  template <class... W>
  CONJUGACY_INLINE static Weight checked_weight([[maybe_unused]] const char* owner, W... weight) {
    static_assert(sizeof...(W) == 0 || Adapter<L>::has_weights,
                  "this pair takes no weights: its statistics_type has no add(x, weight)");
    return (Weight{1} * ... *
            require_non_negative({owner, "the weight"}, static_cast<Weight>(weight)));
  }
  template <Number... W>
  static bool is_weight(W... weight) {
    return ((static_cast<Weight>(weight) >= 0 && is_finite(static_cast<Weight>(weight))) && ...);
  }

  template <class X>
  static constexpr bool can_forget() {
    static_assert(Adapter<L>::has_removal,
                  "this pair cannot forget: its statistics_type has no remove(x). A Window can");
    return Adapter<L>::has_removal;
  }

  /// The statistics, which give a posterior with 6 right digits.
  [[nodiscard]] CONJUGACY_INLINE const StatisticsOf<L>& checked_statistics() const {
    Refusal{load_fault_}.raise_if_any({Adapter<L>::owner, "the posterior"});
    return statistics_;
  }

  /// Why some statistics would not, if they would not.
  [[nodiscard]] Refusal check_digits(const StatisticsOf<L>& statistics, double tolerance) const {
    if constexpr (HasAccumulator<StatisticsOf<L>>) {
      if (protocol::held(statistics).history.removed == 0) {
        return {};
      }
    }
    return ScorerOf<L>::errors(prior_, statistics).refusal(tolerance);
  }

  /// Follows a change that the scorer did not make.
  void refresh() {
    scorer_.refresh(prior_, statistics_);
    load_fault_ = load_fault_ == Fault::none ? load_fault_
                                             : check_digits(statistics_, reading_tolerance).kind;
  }

  /// The field of a kept factor, if there is one. It is saved so that a restart has the same bits.
  [[nodiscard]] auto cache() const {
    if constexpr (requires { scorer_.cache(); }) {
      return std::make_tuple(hidden_field<"cache">(scorer_.cache()));
    } else {
      return std::tuple<>{};
    }
  }

  prior_type prior_;
  Statistics<L> statistics_;
  [[no_unique_address]] ScorerOf<L> scorer_;
  Fault load_fault_ = Fault::none;  // only a file can bring one, and new data may outweigh it

 private:
  /// A prior of fixed size becomes dynamic, where L is.
  template <class Prior>
  static prior_type resized(const Prior& prior) {
    if constexpr (std::same_as<Prior, prior_type>) {
      return prior;
    } else {
      const auto rebuild = [](const auto&... each) {
        return from_fields<prior_type>(each.value...);
      };
      return std::apply(rebuild, prior.fields());
    }
  }
};

}  // namespace conjugacy::detail
