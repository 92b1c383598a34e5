#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <istream>
#include <ostream>
#include <sstream>

#include "conjugacy/core/fields.hpp"
#include "conjugacy/simd/dispatch.hpp"

namespace conjugacy {
namespace detail {

/// SplitMix64 (Steele, Lea and Flood, 2014): an engine that is ready at once from any seed.
class SplitMix {
 public:
  using result_type = std::uint64_t;
  constexpr explicit SplitMix(result_type seed) : state_(seed) {}
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  static constexpr result_type mix(result_type z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }
  constexpr result_type operator()() { return mix(state_ += 0x9E3779B97F4A7C15); }

 private:
  result_type state_;
};

template <Lanes V>
CONJUGACY_INLINE V rotate_left(const V& x, int bits) {
  return (x << bits) | (x >> (64 - bits));
}

/// One step of xoshiro256++ (Blackman and Vigna, "Scrambled linear pseudorandom number
/// generators", 2021).
template <Lanes V>
CONJUGACY_INLINE V xoshiro_step(V& s0, V& s1, V& s2, V& s3) {
  const V result = rotate_left(s0 + s3, 23) + s0;
  const V even = s2 ^ s0;
  const V odd = s3 ^ s1;
  s2 = even ^ (s1 << 17);
  s1 = s1 ^ even;
  s0 = s0 ^ odd;
  s3 = rotate_left(odd, 45);
  return result;
}

}  // namespace detail

/// The library's engine: eight xoshiro256++ generators that take turns. It is a standard uniform
/// random bit generator, gives the same words on every platform, and is not cryptographic.
class Rng {
 public:
  using result_type = std::uint64_t;
  static constexpr const char* name = "Rng";

  /// Each pair of a seed and a stream gives its own sequence, independent of the others.
  explicit Rng(std::uint64_t seed = 0, std::uint64_t stream = 0) {
    detail::SplitMix from_seed(seed);
    detail::SplitMix from_stream(stream);
    for (std::uint64_t& word : state_) {
      word = detail::SplitMix::mix(from_seed() + detail::SplitMix::mix(from_stream()));
    }
  }

  /// The same, from integers of any type.
  template <std::integral Seed, std::integral Stream = std::uint64_t>
  explicit Rng(Seed seed, Stream stream = 0)
      : Rng(static_cast<std::uint64_t>(seed), static_cast<std::uint64_t>(stream)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  /// The next 64 bits.
  result_type operator()() {
    if (next_ == buffer_size) [[unlikely]] {
      generate(buffer_.data(), buffer_size);
      next_ = 0;
    }
    return buffer_[next_++];
  }

  /// Writes `count` words, rounded up to a multiple of 8. Words already buffered for single calls
  /// are left for them.
  void generate(std::uint64_t* words, Index count);

  /// Whether the two will give the same words.
  friend bool operator==(const Rng& a, const Rng& b) {
    return a.state_ == b.state_ && a.next_ == b.next_ &&
           std::equal(a.buffer_.begin() + a.next_, a.buffer_.end(), b.buffer_.begin() + b.next_);
  }

  /// Saves the state as decimal numbers, as the standard engines do.
  friend std::ostream& operator<<(std::ostream& out, const Rng& rng) { return out << rng.text(); }

  /// Restores a saved state. On bad input it sets `failbit`, and leaves the engine as it was.
  friend std::istream& operator>>(std::istream& in, Rng& rng) {
    const auto flags = in.flags(std::ios::dec | std::ios::skipws);
    Rng read;
    if (in >> read.next_ && read.next_ <= buffer_size) {
      for_each_word(read, [&](std::uint64_t& word) { in >> word; });
    }
    if (in && read.is_valid()) {
      rng = read;
    } else {
      in.setstate(std::ios::failbit);
    }
    in.flags(flags);
    return in;
  }

  /// The state, as that same text: many readers of JSON would round 64-bit numbers.
  [[nodiscard]] std::tuple<detail::Field<"state", std::string, true>> fields() const {
    return {field<"state">(text())};
  }
  /// The inverse of `fields()`.
  static Rng from_fields(const std::string& state) {
    std::istringstream in(state);
    Rng rng;
    if (!(in >> rng) || !(in >> std::ws).eof()) {
      detail::fail(ErrorKind::domain_error, "Rng: the state is not one that an Rng has saved");
    }
    return rng;
  }

 private:
  static constexpr std::size_t generators = 8;
  static constexpr std::uint32_t buffer_size = 64;

  template <class Self, class F>
  static void for_each_word(Self& rng, const F& visit) {
    std::for_each(rng.state_.begin(), rng.state_.end(), visit);
    std::for_each(rng.buffer_.begin() + rng.next_, rng.buffer_.end(), visit);
  }

  [[nodiscard]] std::string text() const {
    std::string words = std::to_string(next_);
    for_each_word(*this,
                  [&](std::uint64_t word) { words.append(" ").append(std::to_string(word)); });
    return words;
  }

  /// A generator whose state is all zeros would stay there.
  [[nodiscard]] bool is_valid() const {
    bool valid = next_ <= buffer_size;
    for (std::size_t g = 0; g < generators; ++g) {
      valid = valid && (state_[g] | state_[g + generators] | state_[g + 2 * generators] |
                        state_[g + 3 * generators]) != 0;
    }
    return valid;
  }

  std::array<std::uint64_t, 4 * generators> state_{};  // word w of generator g is at 8 w + g
  std::array<std::uint64_t, buffer_size> buffer_{};
  std::uint32_t next_ = buffer_size;
};

inline void Rng::generate(std::uint64_t* words, Index count) {
  detail::dispatch<std::uint64_t>([&]<detail::Lanes V>() CONJUGACY_INLINE_LAMBDA {
    constexpr std::size_t lanes = detail::width<V>;
    constexpr std::size_t packs = generators / lanes;
    std::array<V, 4 * packs> s;
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < s.size(); ++i) {
      s[i] = detail::load<V>(&state_[i * lanes]);
    }
    for (std::uint64_t *out = words, *end = words + count; out < end; out += generators) {
      CONJUGACY_UNROLL
      for (std::size_t p = 0; p < packs; ++p) {
        detail::store(out + p * lanes,
                      detail::xoshiro_step(s[p], s[p + packs], s[p + 2 * packs], s[p + 3 * packs]));
      }
    }
    CONJUGACY_UNROLL
    for (std::size_t i = 0; i < s.size(); ++i) {
      detail::store(&state_[i * lanes], s[i]);
    }
  });
}

}  // namespace conjugacy
