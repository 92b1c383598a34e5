#pragma once

#include "conjugacy/batch/describe.hpp"
#include "conjugacy/inference/summary.hpp"
#include "conjugacy/inference/traits.hpp"

namespace conjugacy::detail {

/// Statistics that follow the protocol, as all of the library's do.
template <class S>
concept HasAccumulator = std::same_as<std::remove_const_t<S>, typename S::summary_type>;

template <Likelihood L>
inline constexpr Shape observation_shape = shape_of_value<ObservationOf<L>>;

/// A braced list of observations.
template <Likelihood L>
using BracedData = BracedList<StatisticsOf<L>, ObservationOf<L>>;

/// Gives statistics of the manual's plain form, with `add(x)` and whatever else they have, the face
/// of an `Accumulator`. Their errors are thrown, never returned.
template <Likelihood L>
class Adapter {
  using S = StatisticsOf<L>;
  using T = Wide<RealOfPair<L>>;
  using Observation = ObservationOf<L>;

 public:
  using entry_type = Observation;
  static constexpr const char* owner = "Statistics";
  static constexpr bool has_weights = requires(S& s, Observation x, T w) { s.add(x, w); };
  static constexpr bool has_removal = requires(S& s, Observation x) { s.remove(x); };

  static Index size(const S& /*data*/) { return std::max(Contents<Observation>::size, 0); }
  static Change<T> change_by(const S& /*data*/, T weight) { return {{weight}}; }

  template <class X>
  static decltype(auto) keep(const S& data, const X& x,
                             Parameter subject = {owner, "the observation"}) {
    return as_value<Observation>(subject, size(data), x);
  }

  template <class X>
  static Refusal try_add(S& data, const X& x, const Change<T>& change,
                         Parameter subject = {owner, "the observation"}) {
    const T weight = abs(change.weight.high);
    const auto call = [&](const auto& member) {
      if constexpr (std::invocable<decltype(member), S&, Observation, T>) {
        if (weight != 1 || !std::invocable<decltype(member), S&, Observation>) {
          member(data, keep(data, x, subject), weight);
          return;
        }
      }
      if constexpr (std::invocable<decltype(member), S&, Observation>) {
        require(weight == 1, {owner, "the weight"}, weight, "1, since this pair takes no weights");
        member(data, keep(data, x, subject));
      }
    };
    if (change.removes()) {
      call([](auto& s, const auto&... each) -> decltype(void(s.remove(each...))) {
        s.remove(each...);
      });
    } else {
      call([](auto& s, const auto&... each) -> decltype(void(s.add(each...))) { s.add(each...); });
    }
    return {};
  }

  /// Whether a call that returns a refusal goes through.
  template <std::invocable F>
  static bool accepts(const F& call) {
    return succeeds([&] { call().raise_if_any({owner, "the observation"}); });
  }
};

/// The same face, for statistics that hold an accumulator.
template <Likelihood L>
  requires HasAccumulator<StatisticsOf<L>>
class Adapter<L> {
  using S = StatisticsOf<L>;
  using T = Wide<RealOfPair<L>>;

 public:
  using entry_type = typename S::entry_type;
  static constexpr const char* owner = S::owner;
  static constexpr bool has_weights = true;
  static constexpr bool has_removal = true;

  static Index size(const S& data) {
    return observation_shape<L> == Shape::scalar ? 1 : data.dimension();
  }
  CONJUGACY_INLINE static Change<T> change_by(const S& data, T weight) {
    return protocol::held(data).change_by(weight);
  }

  template <class X>
  static auto keep(const S& data, const X& x) {
    return S::keep(x, data.dimension());
  }

  template <class X>
  CONJUGACY_INLINE static Refusal try_add(S& data, const X& x, const Change<T>& change,
                                          Parameter /*subject*/ = {}) {
    return Access::accumulator(data).try_add(x, change);
  }

  template <std::invocable F>
  static bool accepts(const F& call) {
    bool accepted = false;
    return succeeds([&] { accepted = !call(); }) && accepted;
  }
};

template <Likelihood L>
Expected expected_of(const StatisticsOf<L>& data) {
  return {Adapter<L>::owner, Adapter<L>::size(data)};
}

/// Statistics with no observations, of the size of a prior or of other statistics.
template <Likelihood L, class Sized>
StatisticsOf<L> no_statistics(const Sized& sized) {
  using S = StatisticsOf<L>;
  if constexpr (requires { sized.dimension(); } && std::constructible_from<S, Index> &&
                !std::is_aggregate_v<S>) {
    return S(sized.dimension());
  } else {
    return S{};
  }
}

}  // namespace conjugacy::detail
