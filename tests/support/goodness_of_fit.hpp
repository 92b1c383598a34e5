// The Berk-Jones test: the largest binomial surprise between the counts below a point and the cdf
// there. Unlike Kolmogorov-Smirnov, it is as sharp in the tails as in the middle.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/points.hpp"

namespace support {

// A right sampler passes a limit of L at one point with probability below 2 exp(-L).
inline constexpr double surprise_limit = 17;
inline constexpr std::size_t draws_per_test = 40'000;

using Cdf = std::function<double(double)>;

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// The exponent of Chernoff's bound on seeing `hits` in `trials`.
inline double surprise(double hits, double trials, double probability) {
  const auto term = [](double seen, double expected) {
    return seen == 0 ? 0 : seen * std::log(seen / expected);
  };
  const double sum =
      term(hits, trials * probability) + term(trials - hits, trials * (1 - probability));
  return std::isnan(sum) ? infinity : sum;
}

// One number computed from a draw, and its true cdf. Draws are clamped to what the type can hold,
// so only the total mass beyond `lowest` and `highest` is compared.
struct Margin {
  std::string name;
  std::function<double(const double* draw)> of;
  Cdf cdf;
  double lowest = -infinity;
  double highest = infinity;
};

inline auto entry(std::size_t index) {
  return [index](const double* draw) { return draw[index]; };
}

inline double surprise(std::vector<double> values, const Margin& margin) {
  if (std::ranges::any_of(values, [](double x) { return std::isnan(x); })) return infinity;
  std::ranges::sort(values);
  const std::size_t count = values.size();
  double worst = 0;
  const auto probe = [&](std::size_t rank) {
    const double x = std::clamp(values[rank], margin.lowest, margin.highest);
    for (const double edge : {std::nextafter(x, -infinity), x}) {
      const auto below = std::ranges::upper_bound(values, edge) - values.begin();
      worst = std::max(worst, surprise(static_cast<double>(below), static_cast<double>(count),
                                       margin.cdf(edge)));
    }
  };
  for (std::size_t rank = 1; rank < count / 16; rank *= 2) {
    probe(rank - 1);
    probe(count - rank);
  }
  for (std::size_t sixteenths = 1; sixteenths < 16; ++sixteenths) probe(sixteenths * count / 16);
  return worst;
}

enum class Path : std::uint8_t { one_by_one, batch };

// The entries of `count` draws, one draw after another.
using Sampler = std::function<std::vector<double>(Path, std::size_t count)>;

template <class Distribution, class Engine = cj::Rng>
Sampler sampler_of(const Distribution& d, Engine engine = cj::Rng{2027}) {
  return [d, engine](Path path, std::size_t count) mutable {
    std::vector<double> numbers;
    if (path == Path::one_by_one) {
      for (std::size_t i = 0; i < count; ++i) append_entries(d.sample(engine), numbers);
      return numbers;
    }
    const auto batch = cj::sample_n(d, engine, static_cast<Eigen::Index>(count));
    if constexpr (Dense<decltype(batch)>) {
      append_entries(batch.transpose(), numbers);
    } else {
      for (const auto& value : batch) append_entries(value, numbers);
    }
    return numbers;
  };
}

// `draw` makes one value a call, whichever path is asked for.
template <class Draw>
Sampler sampler_from(Draw draw) {
  return [draw, rng = cj::Rng{2027}](Path /*path*/, std::size_t count) mutable {
    std::vector<double> numbers;
    for (std::size_t i = 0; i < count; ++i) append_entries(draw(rng), numbers);
    return numbers;
  };
}

struct Verdict {
  double surprise = 0;
  std::string margin;
};

inline Verdict judge(const Sampler& sampler, Path path, const std::vector<Margin>& margins) {
  const std::vector<double> numbers = sampler(path, draws_per_test);
  const std::size_t width = numbers.size() / draws_per_test;
  std::vector<double> values(draws_per_test);
  Verdict worst;
  for (const Margin& margin : margins) {
    for (std::size_t i = 0; i < draws_per_test; ++i) values[i] = margin.of(&numbers[i * width]);
    const double found = surprise(values, margin);
    if (found > worst.surprise) worst = {found, margin.name};
  }
  return worst;
}

inline void check_fit(const Sampler& sampler, Path path, const std::vector<Margin>& margins) {
  const Verdict verdict = judge(sampler, path, margins);
  INFO((path == Path::batch ? "in a batch" : "one by one") << ", worst at " << verdict.margin);
  CHECK(verdict.surprise < surprise_limit);
}

inline void check_fit(const Sampler& sampler, const std::vector<Margin>& margins) {
  check_fit(sampler, Path::one_by_one, margins);
  on_every_target([&] { check_fit(sampler, Path::batch, margins); });
}

inline void check_misfit(const Sampler& sampler, const std::vector<Margin>& margins) {
  CHECK(judge(sampler, Path::batch, margins).surprise > surprise_limit);
}

// The surprise of the counts beyond each edge, over more draws than are worth sorting.
inline double tail_surprise(const Sampler& sampler, Path path, const Cdf& cdf,
                            const std::vector<double>& edges) {
  constexpr std::size_t rounds = 1000;
  constexpr std::size_t round_size = 4096;
  std::vector<std::ptrdiff_t> below(edges.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::vector<double> draws = sampler(path, round_size);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      below[i] += std::ranges::count_if(draws, [edge = edges[i]](double x) { return x <= edge; });
    }
  }
  double worst = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    worst = std::max(worst,
                     surprise(static_cast<double>(below[i]), rounds * round_size, cdf(edges[i])));
  }
  return worst;
}

}  // namespace support
