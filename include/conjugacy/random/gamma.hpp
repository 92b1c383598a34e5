#pragma once

#include <array>
#include <bit>

#include "conjugacy/core/block.hpp"
#include "conjugacy/random/normal.hpp"

// Gamma variates of rate 1 (Marsaglia and Tsang, "A simple method for generating gamma variables",
// 2000). A shape a below 1 is drawn as G(a + 1) U^(1/a). The second factor underflows for vague
// priors, so it stays a logarithm, the "log boost", until a sampler has combined its variates.

namespace conjugacy::detail {

/// Proposes d (1 + c z)^3 for a normal z, to be accepted with probability exp(3 d q(c z)), where
/// q(w) = log(1 + w) - w + w^2/2 - w^3/3.
template <Vectorisable T>
struct GammaProposal {
  T d;
  T c;

  CONJUGACY_INLINE explicit GammaProposal(T shape)
      : d((shape < 1 ? shape + 1 : shape) - T{1} / 3), c(1 / (3 * sqrt(d))) {}

  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE V value(const V& z) const {
    const V w = z * c;
    const V root = w + T{1};
    // At a huge shape, 1 + w would round away the digits of w.
    return d < 1024 ? root * root * (root * d) : mul_add(mul_add(w, w + T{3}, T{3}), w * d, d);
  }

  /// Accepts nearly all without a logarithm, since q(w) >= -w^4 / (4 min(1, 1 + w)).
  template <Lanes V>
  [[nodiscard]] CONJUGACY_INLINE auto is_plainly_accepted(const V& z, const V& u) const {
    const V square = z * z;
    return square * square * (c * c * (T{1} / 12)) < detail::min(mul_add(z * c, u, u), u);
  }

  [[nodiscard]] bool is_accepted(double z, double u) const {
    const double w = z * widen(c);
    return w > -1 && log(1 - u) < 3 * widen(d) * (log(1 + w) - w * (1 - w * (0.5 - w / 3)));
  }

  template <Engine G>
  CONJUGACY_INLINE T operator()(G& rng) const {
    while (true) {
      const auto z = static_cast<T>(standard_normal(rng));
      const double u = uniform(rng);
      if (is_plainly_accepted(z, static_cast<T>(u)) || is_accepted(widen(z), u)) [[likely]] {
        return value(z);
      }
    }
  }
};

/// log(U^(1 / shape)), kept finite.
template <Lanes V>
CONJUGACY_INLINE V log_boost(const V& u, Lane<V> shape) {
  return log(u) * detail::min(1 / shape, largest<Lane<V>> / 128);
}

/// The most rows that a block of variates has.
inline constexpr Index most_sampled_rows = 512;

/// Writes `count` variates from as many normal variates and words. A rejected proposal is redrawn
/// from a stream of its own, so the words used never depend on the CPU target or its rounding.
template <Vectorisable T>
void standard_gammas(T shape, const T* normals, const std::uint64_t* words, std::uint64_t key,
                     T* result, Index count) {
  const GammaProposal<T> proposal(shape);
  std::array<std::uint64_t, most_sampled_rows / 64> doubtful{};
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const GammaProposal<T> local = proposal;
    const T* const z = normals;
    const std::uint64_t* const bits = words;
    T* const out = result;
    for (Index first = 0, end = count; first < end; first += 64) {
      std::uint64_t lanes = 0;
      for (Index i = first; i < std::min(first + 64, end); i += width<V>) {
        const V u = to_uniform<V>(words_at<V>(bits, i));
        const auto accepted = local.is_plainly_accepted(load<V>(z + i), u);
        lanes |= std::uint64_t{failing_lanes<V>(accepted)} << (i - first);
        store(out + i, local.value(load<V>(z + i)));
      }
      doubtful[static_cast<std::size_t>(first / 64)] = lanes;
    }
  });
  for (Index first = 0; first < count; first += 64) {
    for (auto lanes = doubtful[static_cast<std::size_t>(first / 64)]; lanes != 0;
         lanes &= lanes - 1) {
      const Index i = first + std::countr_zero(lanes);
      if (!proposal.is_accepted(widen(normals[i]), widen(to_uniform<T>(words_at<T>(words, i))))) {
        SplitMix retry(SplitMix::mix(key + static_cast<std::uint64_t>(i)));
        result[i] = proposal(retry);
      }
    }
  }
}

/// Writes `count` log boosts, from as many words.
template <Vectorisable T>
void log_boosts(T shape, const std::uint64_t* words, T* result, Index count) {
  dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    const std::uint64_t* const bits = words;
    T* const out = result;
    const T a = shape;
    for (Index i = 0, end = count; i < end; i += width<V>) {
      store(out + i, log_boost(to_uniform<V>(words_at<V>(bits, i)), a));
    }
  });
}

}  // namespace conjugacy::detail
