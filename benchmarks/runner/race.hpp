// Times the contestants of one row in interleaved rounds.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "contest/contest.hpp"

namespace bench {

struct Contestant {
  /// "peer", "bytes", or the name of one build of the library.
  std::string group;
  Entry entry;
  /// Why its results cannot be trusted, if they cannot.
  std::string fault;
  /// The least time of one call over the rounds.
  double seconds = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_peer() const { return group == "peer"; }
};

/// Whether this is a peer too slow for more rounds to make it the fastest.
bool is_outrun(const Contestant& contestant, const std::vector<Contestant>& field);

void race(std::vector<Contestant>& field, int rounds);

}  // namespace bench
