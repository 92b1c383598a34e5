#pragma once

#include <limits>
#include <sstream>
#include <utility>

#include "conjugacy/inference/scorer.hpp"

namespace conjugacy {
namespace detail {

/// What one braced observation is read as.
template <Likelihood L>
struct BracedObservation {
  using type = ObservationOf<L>;
};
template <Likelihood L>
  requires OwnAccumulator<AccumulatorOf<L>>
struct BracedObservation<L> {
  using type = typename AccumulatorOf<L>::entry_type;
};

/// A value as a message names it: with all its digits, and cut short if it is long.
template <class T>
std::string quoted(const T& x) {
  constexpr std::size_t longest = 400;
  std::ostringstream text;
  text.precision(std::numeric_limits<double>::max_digits10);
  if constexpr (requires { text << x; }) {
    text << x;
  }
  return text.str().size() > longest ? text.str().substr(0, longest) + "..." : text.str();
}

}  // namespace detail

/// A prior with the statistics of what it has seen, kept ready for the next observation. Its
/// answers are those of the free functions on `(prior(), statistics())`. An operation that fails
/// changes nothing, and const calls are thread-safe.
template <Likelihood L>
class Belief {
  using Traits = conjugate_traits<L>;
  using Accumulator = detail::AccumulatorOf<L>;
  using Scorer = typename detail::ScorerChoice<L>::type;
  using Entry = typename detail::BracedObservation<L>::type;
  using Weight = Wide<typename conjugate_prior_t<L>::scalar_type>;
  static constexpr bool own = detail::OwnAccumulator<Accumulator>;
  static constexpr bool has_cache = requires(const Scorer& scorer) { scorer.cache(); };

 public:
  using likelihood_type = L;
  using prior_type = conjugate_prior_t<L>;
  using scalar_type = typename prior_type::scalar_type;
  static constexpr const char* name = "Belief";

  /// Has seen nothing.
  template <class Prior = prior_type>
    requires(!std::same_as<Prior, Belief>)
  explicit Belief(const Prior& prior)
      : prior_(resized(detail::checked_prior<L>(prior))),
        statistics_(detail::no_statistics<L>(prior_)),
        scorer_(prior_, statistics_) {}

  /// Has seen the observations of `statistics`.
  template <class Prior = prior_type>
  Belief(const Prior& prior, Statistics<L> statistics)
      : prior_(resized(detail::checked_prior<L>(prior))),
        statistics_(std::move(statistics)),
        scorer_(prior_, detail::summarise<L>(prior_, statistics_)) {}

  /// Takes in one observation.
  template <class X = Entry>
  CONJUGACY_INLINE void observe(const X& x) {
    if constexpr (own) {
      change(x, 1);
    } else {
      statistics_.add(as_observation(x));
    }
  }
  /// Takes in one observation `weight` times.
  template <class X = Entry>
  void observe(const X& x, Weight weight) {
    if constexpr (own) {
      change(x, checked(weight));
    } else {
      statistics_.add(as_observation(x), checked(weight));
    }
  }
  /// The same, but returns false, with nothing changed, where `observe` would throw.
  template <class X = Entry, Number... W>
    requires(sizeof...(W) <= 1)
  [[nodiscard]] bool try_observe(const X& x, W... weight) {
    if constexpr (own) {
      const auto w = (Weight{1} * ... * static_cast<Weight>(weight));
      return w >= 0 && detail::is_finite(w) && !scorer_.try_add(prior_, statistics_, x, w);
    } else {
      return detail::succeeds([&] { observe(x, weight...); });
    }
  }

  /// Undoes `observe`.
  template <class X = Entry, Number... W>
    requires(sizeof...(W) <= 1)
  CONJUGACY_INLINE void forget(const X& x, W... weight) {
    if constexpr (own) {
      change(x, (Weight{-1} * ... * checked(static_cast<Weight>(weight))));
    } else if constexpr (can_forget<X>()) {
      statistics_.remove(as_observation(x), checked(static_cast<Weight>(weight))...);
    }
  }

  /// Takes in every observation in `xs`.
  template <class Data = detail::BracedData<L>>
  void observe_all(Data&& xs) {
    statistics_.add_all(xs);
    scorer_.refresh(prior_, statistics_);
  }
  /// Takes in every observation in `xs`, each with its weight.
  template <class Data = detail::BracedData<L>,
            detail::VectorLike Weights = detail::BracedVector<Weight>>
  void observe_all(Data&& xs, const Weights& weights) {
    statistics_.add_all(xs, weights);
    scorer_.refresh(prior_, statistics_);
  }

  /// Multiplies the weight of everything seen so far. The prior keeps its own.
  void decay(Weight factor) {
    statistics_.scale(detail::require_non_negative({name, "the factor"}, factor));
    scorer_.refresh(prior_, statistics_);
  }

  /// Takes in what another belief with an equal prior has seen. The prior counts once.
  void merge(const Belief& other) {
    if (!(prior_ == other.prior_)) {
      detail::fail(ErrorKind::invalid_argument, "Belief: merge needs equal priors, but they are ",
                   detail::quoted(prior_), " and ", detail::quoted(other.prior_));
    }
    statistics_ += other.statistics_;
    scorer_.refresh(prior_, statistics_);
  }

  /// The prior.
  [[nodiscard]] const prior_type& prior() const { return prior_; }
  /// The statistics of what has been seen.
  [[nodiscard]] const Statistics<L>& statistics() const { return statistics_; }
  /// The belief about L's parameters.
  [[nodiscard]] CONJUGACY_INLINE prior_type posterior() const {
    return Traits::posterior(prior_, statistics_);
  }
  /// The distribution of the next observation.
  template <class... Known>
  [[nodiscard]] auto predictive(const Known&... known) const {
    return Traits::predictive(posterior(), known...);
  }
  /// The same, for features in braces.
  template <class Features = detail::BracedVector<Weight>>
    requires std::same_as<Features, detail::BracedVector<Weight>>
  [[nodiscard]] auto predictive(const Features& features) const {
    return Traits::predictive(posterior(), features);
  }

  /// log p(everything seen).
  [[nodiscard]] auto log_evidence() const { return Traits::log_evidence(prior_, statistics_); }
  /// One draw from the posterior.
  template <Engine G>
  [[nodiscard]] CONJUGACY_INLINE auto sample(G& rng) const {
    return posterior().sample(rng);
  }

  /// The log density of x as the next observation.
  template <class X = Entry>
  [[nodiscard]] auto log_predictive(const X& x) const {
    return scorer_.log_predictive(prior_, statistics_, as_observation(x));
  }
  /// The same as if x were forgotten first: the score of a collapsed Gibbs sampler.
  template <class X = Entry>
  [[nodiscard]] auto log_predictive_without(const X& x) const {
    if constexpr (can_forget<X>()) {
      return scorer_.log_predictive_without(prior_, statistics_, as_observation(x));
    } else {
      return Weight{};
    }
  }

  /// The parts, by name.
  [[nodiscard]] auto fields() const
    requires detail::HasFields<prior_type> && detail::HasFields<Accumulator>
  {
    const std::tuple parts{field<"prior">(prior_), field<"statistics">(statistics_)};
    if constexpr (has_cache) {
      return std::tuple_cat(parts, std::make_tuple(detail::hidden_field<"cache">(scorer_.cache())));
    } else {
      return parts;
    }
  }
  /// The inverse of `fields()`.
  template <class... Cache>
  static Belief from_fields(const prior_type& prior, Statistics<L> statistics,
                            const Cache&... cache) {
    Belief belief(prior, std::move(statistics));
    (belief.scorer_.restore(belief.prior_, belief.statistics_, cache), ...);
    return belief;
  }

 private:
  /// A prior of fixed size becomes dynamic, where L is.
  template <class Prior>
  static prior_type resized(const Prior& prior) {
    if constexpr (std::same_as<Prior, prior_type>) {
      return prior;
    } else {
      const auto rebuild = [](const auto&... each) {
        return detail::from_fields<prior_type>(each.value...);
      };
      return std::apply(rebuild, prior.fields());
    }
  }

  template <class X>
  static constexpr bool can_forget() {
    constexpr bool able =
        own || requires(Accumulator& data, detail::ObservationOf<L> x) { data.remove(x); };
    static_assert(able, "this pair cannot forget: its statistics_type has no remove(x)");
    return able;
  }

  static Weight checked(Weight weight) {
    return detail::require_non_negative({name, "the weight"}, weight);
  }

  /// The library's accumulators take any form. A user's gets its observation type.
  template <class X>
  CONJUGACY_INLINE decltype(auto) as_observation(const X& x) const {
    if constexpr (own) {
      return (x);
    } else {
      return detail::as_value<detail::ObservationOf<L>>(
          {name, "the observation"}, detail::expected_of<L>(statistics_).size, x);
    }
  }

  template <class X>
  CONJUGACY_INLINE void change(const X& x, Weight weight) {
    scorer_.try_add(prior_, statistics_, x, weight)
        .raise_if_any({Accumulator::owner, "the observation"});
  }

  prior_type prior_;
  Statistics<L> statistics_;
  [[no_unique_address]] Scorer scorer_;
};

}  // namespace conjugacy
