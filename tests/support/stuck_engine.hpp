// An engine that always gives the same bits, to reach the ends of a sampler's range.
#pragma once

#include <array>
#include <cstdint>

namespace support {

struct StuckEngine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() const { return bits; }

  result_type bits;
};

inline constexpr std::array stuck_engines{StuckEngine{StuckEngine::min()},
                                          StuckEngine{StuckEngine::max()}};

}  // namespace support
