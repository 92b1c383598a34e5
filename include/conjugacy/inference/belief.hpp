#pragma once

#include <limits>
#include <sstream>
#include <utility>

#include "conjugacy/inference/learner.hpp"

namespace conjugacy {
namespace detail {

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
class Belief : public detail::Learner<L> {
  using Base = detail::Learner<L>;
  using Adapter = detail::Adapter<L>;
  using Entry = typename Base::Entry;
  using Weight = typename Base::Weight;
  using Base::prior_, Base::scorer_, Base::statistics_;

 public:
  using prior_type = conjugate_prior_t<L>;
  static constexpr const char* name = "Belief";

  /// Has seen nothing.
  template <class Prior = prior_type>
    requires(!std::same_as<Prior, Belief>)
  explicit Belief(const Prior& prior) : Base(prior) {}

  /// Has seen the observations of `statistics`.
  template <class Prior = prior_type>
  Belief(const Prior& prior, Statistics<L> statistics) : Base(prior, std::move(statistics)) {
    static_cast<void>(this->checked_statistics());
  }

  /// Takes in one observation, `weight` times if that is given.
  template <class X = Entry, std::convertible_to<Weight>... W>
    requires(sizeof...(W) <= 1)
  CONJUGACY_INLINE void observe(const X& x, W... weight) {
    change(x, Base::checked_weight(name, weight...)).raise_if_any(Base::subject);
  }
  /// The same, but returns false, with nothing changed, where `observe` would throw.
  template <class X = Entry, Number... W>
    requires(sizeof...(W) <= 1)
  [[nodiscard]] bool try_observe(const X& x, W... weight) {
    return Base::is_weight(weight...) &&
           Adapter::accepts([&] { return change(x, Base::checked_weight(name, weight...)); });
  }

  /// Undoes `observe`. It is an error if that would leave the posterior fewer than 6 right digits.
  template <class X = Entry, Number... W>
    requires(sizeof...(W) <= 1)
  CONJUGACY_INLINE void forget(const X& x, W... weight) {
    if constexpr (Base::template can_forget<X>()) {
      change(x, -Base::checked_weight(name, weight...)).raise_if_any(Base::subject);
    }
  }

  /// Takes in every observation in `xs`.
  template <class Data = detail::BracedData<L>>
  void observe_all(Data&& xs) {
    statistics_.add_all(xs);
    this->refresh();
  }
  /// Takes in every observation in `xs`, each with its weight.
  template <class Data = detail::BracedData<L>,
            detail::VectorLike Weights = detail::BracedVector<Weight>>
  void observe_all(Data&& xs, const Weights& weights) {
    statistics_.add_all(xs, weights);
    this->refresh();
  }

  /// Multiplies the weight of everything seen so far. The prior keeps its own.
  void decay(Weight factor) {
    detail::require_non_negative({name, "the factor"}, factor);
    if (factor <= 1 &&
        detail::HasAccumulator<detail::StatisticsOf<L>>) {  // which nothing can refuse
      statistics_.scale(factor);
      this->refresh();
    } else {
      replace("the factor", [&](Statistics<L>& next) { next.scale(factor); });
    }
  }

  /// Takes in what another belief with an equal prior has seen. The prior counts once.
  void merge(const Belief& other) {
    if (!(prior_ == other.prior_)) {
      detail::fail(ErrorKind::invalid_argument, "Belief: merge needs equal priors, but they are ",
                   detail::quoted(prior_), " and ", detail::quoted(other.prior_));
    }
    replace("the other belief", [&](Statistics<L>& next) { next += other.statistics_; });
  }

  /// The parts, by name.
  [[nodiscard]] auto fields() const
    requires detail::HasFields<prior_type> && detail::HasFields<detail::StatisticsOf<L>>
  {
    return std::tuple_cat(std::tuple{field<"prior">(prior_), field<"statistics">(statistics_)},
                          this->cache());
  }
  /// The inverse of `fields()`. Statistics that have lost their digits load, and refuse to be read.
  template <class... Cache>
  static Belief from_fields(const prior_type& prior, Statistics<L> statistics,
                            const Cache&... cache) {
    Belief belief(std::in_place, prior, std::move(statistics));
    (belief.scorer_.restore(cache), ...);
    return belief;
  }

 private:
  Belief(std::in_place_t /*unchecked*/, const prior_type& prior, Statistics<L> statistics)
      : Base(prior, std::move(statistics)) {}

  template <class X>
  CONJUGACY_INLINE detail::Refusal change(const X& x, Weight weight) {
    const detail::Refusal refusal =
        scorer_.try_add(prior_, statistics_, x, Adapter::change_by(statistics_, weight));
    if (this->load_fault_ != detail::Fault::none && !refusal) [[unlikely]] {
      this->refresh();
    }
    return refusal;
  }

  /// Changes a copy of the statistics, and takes that unless it has lost the posterior's digits.
  template <std::invocable<Statistics<L>&> F>
  void replace(const char* cause, const F& make_change) {
    Statistics<L> next = statistics_;
    make_change(next);
    if (this->load_fault_ == detail::Fault::none) {
      this->check_digits(next, detail::reading_tolerance).raise_if_any({name, cause});
    }
    statistics_ = std::move(next);
    this->refresh();
  }
};

}  // namespace conjugacy
