// The check that two contestants did the same work.
#pragma once

#include <string>
#include <vector>

#include "contest/contest.hpp"

namespace bench {

/// What a contestant computed: one series of values, or series of statistics of its draws.
using Evidence = std::vector<Values>;

/// Runs the entry and reads its results.
Evidence gather_evidence(const Contest& contest, const Entry& entry);

/// How the two differ, or nothing if they agree.
std::string disagreement(const Contest& contest, const Evidence& found, const Evidence& reference);

}  // namespace bench
