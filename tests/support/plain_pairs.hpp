// Users' pairs, in the manual's forms.
#pragma once

#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <stdexcept>

namespace user {

namespace cj = conjugacy;

// Sums in plain double, which subtraction would ruin.
struct Weighing {
  void add(double x, double weight = 1) {
    if (x < 0) throw std::domain_error("a negative wait");
    events += weight;
    time += weight * x;
  }
  void remove(double x) {
    events -= 1;
    time -= x;
  }

  double events = 0;
  double time = 0;
};

struct Merging : Weighing {
  void scale(double factor) { *this = {{events * factor, time * factor}}; }
  void operator+=(const Merging& other) { *this = {{events + other.events, time + other.time}}; }

  [[nodiscard]] auto fields() const {
    return std::tuple{cj::field<"events">(events), cj::field<"time">(time)};
  }
};

template <class Sums>
struct Waits {
  static constexpr const char* name = "Waits";
};

// Normal data less 1.
struct Shifted {};
struct ShiftedMoments {
  void add(double x) { inner.add(x - 1); }
  void remove(double x) { inner.remove(x - 1); }

  cj::Statistics<cj::Normal<>> inner;
};

// Gamma data of shape 2, on the library's stores.
struct Erlang {
  static constexpr const char* name = "Erlang";
};
using ErlangSums =
    cj::protocol::Sums<double, cj::protocol::Amount<"time">, cj::protocol::Constant<"logs">>;
struct ErlangTimes : cj::protocol::Summary<ErlangTimes, double, ErlangSums> {
  using Summary::Summary;
  static constexpr const char* owner = Erlang::name;

  [[nodiscard]] double time() const { return total(1); }
  [[nodiscard]] double logs() const { return total(2); }

  static cj::protocol::Refusal check(double x) {
    return x > 0 ? cj::protocol::Refusal{} : cj::protocol::Refusal::of_value(x, "above 0");
  }
  static ErlangSums::Terms terms(double x) { return {{{x}, {std::log(x)}}}; }
};

}  // namespace user

template <>
struct conjugacy::conjugate_traits<user::Erlang> {
  using prior_type = Gamma<>;
  using observation_type = double;
  using statistics_type = user::ErlangTimes;

  static Gamma<> posterior(const Gamma<>& prior, const statistics_type& seen) {
    return {prior.shape() + 2 * seen.count(), Rate{prior.rate() + seen.time()}};
  }
};

template <class S>
struct conjugacy::conjugate_traits<user::Waits<S>> {
  using prior_type = Gamma<>;
  using observation_type = double;
  using statistics_type = S;

  static Gamma<> posterior(const Gamma<>& prior, const S& seen) {
    return {prior.shape() + seen.events, Rate{prior.rate() + seen.time}};
  }
  static Lomax<> predictive(const Gamma<>& prior) { return {prior.shape(), prior.rate()}; }
};

template <>
struct conjugacy::conjugate_traits<user::Shifted> {
  using prior_type = NormInvGamma<>;
  using observation_type = double;
  using statistics_type = user::ShiftedMoments;

  static prior_type posterior(const prior_type& prior, const statistics_type& seen) {
    return conjugacy::posterior<Normal<>>(prior, seen.inner);
  }
};
