#pragma once

#include "conjugacy/inference/learner.hpp"
#include "conjugacy/inference/window/partial_sums.hpp"

namespace conjugacy {

/// A belief over the last few observations, in which those that have left leave no trace. It has
/// every const call of a `Belief`. An operation that fails changes nothing.
template <Likelihood L>
class Window : public detail::Learner<L> {
  using Base = detail::Learner<L>;
  using Adapter = detail::Adapter<L>;
  using Entry = typename Base::Entry;
  using Weight = typename Base::Weight;
  using Data = detail::StatisticsOf<L>;
  using Recent = detail::Recent<L>;
  using Held = typename Recent::Held;
  using Base::prior_, Base::scorer_, Base::statistics_;

  // Statistics that bound their own rounding have the oldest observation subtracted, and are summed
  // anew when that has cost digits. Nothing is known of the rounding in any others.
  static constexpr bool subtracts = detail::HasAccumulator<Data>;

 public:
  using prior_type = conjugate_prior_t<L>;
  static constexpr const char* name = "Window";

  /// Holds the last `capacity` observations. Each step multiplies the weights of the earlier ones
  /// by `decay`, which is from 0 to 1.
  template <class Prior = prior_type, std::integral Size>
  Window(const Prior& prior, Size capacity, Weight decay = 1)
      : Base(prior), recent_(static_cast<Index>(capacity), decay), slider_(start()) {}

  /// Takes in one observation, `weight` times if that is given, and drops the oldest if the window
  /// is full. A weight of 0 takes a place too.
  template <class X = Entry, std::convertible_to<Weight>... W>
    requires(sizeof...(W) <= 1)
  void observe(const X& x, W... weight) {
    step(x, Base::checked_weight(name, weight...)).raise_if_any(Base::subject);
  }
  /// The same, but returns false, with nothing changed, where `observe` would throw.
  template <class X = Entry, Number... W>
    requires(sizeof...(W) <= 1)
  [[nodiscard]] bool try_observe(const X& x, W... weight) {
    return Base::is_weight(weight...) &&
           Adapter::accepts([&] { return step(x, Base::checked_weight(name, weight...)); });
  }

  /// Takes in every observation in `xs`, in order.
  template <class Xs = detail::BracedData<L>>
  void observe_all(Xs&& xs) {
    step_through(xs, detail::NoWeights{});
  }
  /// The same, each with its weight.
  template <class Xs = detail::BracedData<L>,
            detail::VectorLike Weights = detail::BracedVector<Weight>>
  void observe_all(Xs&& xs, const Weights& weights) {
    step_through(xs, weights);
  }

  /// The number of observations that it holds.
  [[nodiscard]] Index size() const { return recent_.size(); }
  /// The most that it will hold.
  [[nodiscard]] Index capacity() const { return recent_.capacity(); }

  /// The log density of x, had it been observed once less: with decay, it loses what a weight of 1
  /// has faded to, newest first. That takes a pass over the window, as it does where a `Belief`
  /// would refuse, and for a pair with plain statistics.
  template <class X = Entry>
  [[nodiscard]] auto log_predictive_without(const X& x) const {
    if constexpr (subtracts) {
      decltype(this->log_predictive(x)) score{};
      if (recent_.decay() == 1 &&
          detail::succeeds<detail::LostDigits>([&] { score = Base::log_predictive_without(x); })) {
        return score;
      }
    }
    Recent others = recent_;
    const bool found = others.leave_out(Adapter::keep(statistics_, x));
    detail::Refusal{found ? detail::Fault::none : detail::Fault::absent}.raise_if_any(
        Base::subject);
    const Data rest = others.sum(detail::no_statistics<L>(prior_));
    return detail::ScorerOf<L>(prior_, rest).log_predictive(prior_, rest, x);
  }

  /// The parts, by name: the observations and their weights as given, oldest first. The rest is a
  /// cache, for a restart with the same bits.
  [[nodiscard]] auto fields() const
    requires detail::HasFields<prior_type>
  {
    const auto parts = std::make_tuple(field<"prior">(prior_), field<"capacity">(capacity()),
                                       field<"decay">(recent_.decay()),
                                       field<"observations">(recent_.column(&Held::x)),
                                       field<"weights">(recent_.column(&Held::weight)));
    if constexpr (subtracts) {
      return std::tuple_cat(parts, std::make_tuple(detail::hidden_field<"statistics">(statistics_)),
                            this->cache());
    } else {
      return std::tuple_cat(parts,
                            std::make_tuple(detail::hidden_field<"stacked">(slider_.stacked())));
    }
  }

  /// The inverse of `fields()`. A cache that disagrees with the observations is made anew.
  template <class Saved, class... Cache>
  static Window from_fields(const prior_type& prior, Index capacity, Weight decay,
                            const std::vector<typename Recent::Kept>& xs,
                            const std::vector<Weight>& weights, const Saved& saved,
                            const Cache&... cache) {
    Window window(prior, capacity, decay);
    detail::require_size({name, "weights"}, std::ssize(weights), std::ssize(xs));
    detail::require(std::ssize(xs) <= capacity, {name, "the number of observations"},
                    std::ssize(xs), "within the capacity");
    for (std::size_t i = 0; i < xs.size(); ++i) {
      Held next{xs[i], detail::require_non_negative({name, "a weight"}, weights[i])};
      window.recent_.push(next);
    }
    if constexpr (subtracts) {
      window.sum_anew();
      if (window.agrees_with(saved)) {
        window.take(saved);
        (window.scorer_.restore(cache), ...);
      }
    } else {
      window.slider_.stack(window.recent_, std::clamp<Index>(saved, 0, window.size()));
      window.take(window.slider_.total(window.recent_));
    }
    return window;
  }

 private:
  /// What the observation that leaves has faded by, or else the partial sums.
  using Slider = std::conditional_t<subtracts, detail::Compensated<Weight>, detail::PartialSums<L>>;

  [[nodiscard]] Slider start() const {
    if constexpr (subtracts) {
      return recent_.fade(capacity());
    } else {
      return Slider(statistics_);
    }
  }

  template <class Xs, class Weights>
  void step_through(Xs& xs, const Weights& weights) {
    detail::WeightReader<Weight, Weights> reader(name, weights);
    Window next = *this;
    Index count = 0;
    detail::for_each_value<detail::observation_shape<L>>(
        detail::expected_of<L>(statistics_), xs, [&](const auto& x, Index i) {
          Weight weight = 1;
          if constexpr (decltype(reader)::given) {
            weight = Base::checked_weight(name, reader.one(i));
          }
          next.step(x, weight).raise_if_any({Adapter::owner, "data", i});
          count = i + 1;
        });
    reader.require_count(count);
    *this = std::move(next);
  }

  template <class X>
  detail::Refusal step(const X& x, Weight weight) {
    const bool decays = recent_.decay() != 1;
    if constexpr (subtracts) {  // decay cannot be undone, so then the whole change is tried first
      const auto& held = protocol::held(statistics_);
      if (const detail::Refusal refusal = held.check(x, held.change_by(decays ? weight : 0))) {
        return refusal;
      }
    }
    Held next{Adapter::keep(statistics_, x), weight};
    recent_.make_room();
    if constexpr (subtracts) {
      if (decays) {
        recent_.age(statistics_, 1);
        scorer_.refresh(prior_, statistics_);
      }
      const auto change = Adapter::change_by(statistics_, weight);
      if (const detail::Refusal refusal = scorer_.try_add(prior_, statistics_, next.x, change)) {
        return refusal;
      }
      if (recent_.push(next) && !subtract(next)) [[unlikely]] {
        sum_anew();
      }
    } else {
      take(slider_.step(recent_, next));
      recent_.push(next);
    }
    return {};
  }

  /// False if that has cost digits. The weight is known exactly, unlike that of a caller's
  /// `forget`.
  bool subtract(const Held& old) {
    const auto& held = protocol::held(statistics_);
    const detail::Change<Weight> change{
        recent_.decay() == 1 ? detail::Compensated<Weight>{-old.weight}
                             : slider_.scaled(-old.weight),
        0,
        held.count(),
        std::max<Weight>(held.history.least_now, held.history.least_given * slider_.high),
        256 * detail::epsilon<Weight>,
        false};
    return !scorer_.try_add(prior_, statistics_, old.x, change) && is_fresh(statistics_);
  }

  /// Whether some statistics have little more error than if they were summed anew.
  [[nodiscard]] bool is_fresh(const Data& data) const {
    const Weight eps = detail::epsilon<Weight>;
    const Weight share = (0x1p20 + 16 * static_cast<Weight>(size())) * eps * eps;
    return protocol::held(data).sums.is_within(share) &&
           protocol::held(data).store.is_within(share);
  }

  /// Whether saved statistics are those of the observations, to rounding.
  [[nodiscard]] bool agrees_with(const Data& saved) const {
    const auto same = [&](const auto& read) {
      return abs(read(saved) - read(statistics_)) <= 0x1p-30 * (1 + abs(read(statistics_)));
    };
    return saved.dimension() == statistics_.dimension() && is_fresh(saved) &&
           same([](const Data& data) { return protocol::held(data).count(); }) &&
           same([&](const Data& data) { return conjugate_traits<L>::log_evidence(prior_, data); });
  }

  void take(Data data) {
    static_cast<Data&>(statistics_) = std::move(data);
    scorer_.refresh(prior_, statistics_);
  }
  CONJUGACY_NOINLINE void sum_anew() { take(recent_.sum(detail::no_statistics<L>(prior_))); }

  Recent recent_;
  Slider slider_;
};

}  // namespace conjugacy
