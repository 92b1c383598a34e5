// The samplers of a library with the interface of <random>: libstdc++ and Boost.Random.
#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <string>

#include "contest/contest.hpp"
#include "contest/loops.hpp"
#include "peers/compound_draws.hpp"

namespace bench {

/// Names a library's distributions.
template <class L>
concept RandomLibrary = requires {
  typename L::Real;
  typename L::Normal;
  typename L::Gamma;
  typename L::Beta;
  typename L::StudentT;
  typename L::Bernoulli;
  typename L::Categorical;
  typename L::Poisson;
  typename L::Binomial;
  typename L::NegativeBinomial;
};

template <RandomLibrary L, std::invocable Engine>
void add_batch_draws(Contest& contest, const std::string& name, Engine engine) {
  using Real = typename L::Real;
  const Parameters& p = contest.parameters;
  const auto shape = static_cast<Real>(p.shape);
  const auto location = static_cast<Real>(p.location);
  const auto scale = static_cast<Real>(p.scale);
  const auto add = [&]<Number T>(T, auto distribution) {
    add_draw_loop<T>(contest, name, [=]() mutable { return distribution(engine); });
  };
  if (contest.family == "normal") {
    add(Real{}, typename L::Normal{location, scale});
  } else if (contest.family == "gamma") {
    add(Real{}, typename L::Gamma{shape, scale});
  } else if (contest.family == "beta") {
    add(Real{}, typename L::Beta{shape, static_cast<Real>(p.second_shape)});
  } else if (contest.family == "student_t") {
    add(Real{}, [=, t = typename L::StudentT{static_cast<Real>(p.dof)}](Engine& bits) mutable {
      return location + (scale * t(bits));
    });
  } else if (contest.family == "bernoulli") {
    add(int{}, typename L::Bernoulli{p.probability});
  } else if (contest.family == "poisson") {
    add(int{}, typename L::Poisson{p.mean_count});
  } else if (contest.family == "binomial") {
    add(int{}, typename L::Binomial{p.trials, p.probability});
  } else if (contest.family == "negative_binomial") {
    add(int{}, typename L::NegativeBinomial{p.successes, p.probability});
  } else if (contest.family == "categorical") {
    add(int{}, typename L::Categorical(p.probabilities.begin(), p.probabilities.end()));
  }

  const auto fill = [shared = std::make_shared<Engine>(engine)](auto from, Real* out, Index count) {
    std::generate_n(out, count, [&from, &bits = *shared] { return from(bits); });
  };
  add_compound_draws<Real>(
      contest, {name, [=](Real* out, Index count) { fill(typename L::Normal{}, out, count); },
                [=](Real a, Real* out, Index count) { fill(typename L::Gamma{a}, out, count); }});
}

template <RandomLibrary L, std::invocable Engine>
void add_standard_draws(Contest& contest, const std::string& name, Engine engine) {
  using Real = typename L::Real;
  if (contest.operation == "sample") {
    add_batch_draws<L>(contest, name, engine);
  } else if (contest.is("new_sample", "beta")) {
    add_row_loop<Real>(contest, name, [=](const Real* row) mutable {
      return typename L::Beta{row[0], row[1]}(engine);
    });
  } else if (contest.is("new_sample", "normal")) {
    add_row_loop<Real>(contest, name, [=](const Real* row) mutable {
      return typename L::Normal{row[0], row[1]}(engine);
    });
  }
}

}  // namespace bench
