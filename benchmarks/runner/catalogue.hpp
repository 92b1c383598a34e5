// Every row of the benchmark, with its target.
#pragma once

#include <string>
#include <vector>

#include "contest/contest.hpp"

namespace bench {

struct Target {
  std::string title;
  /// The least acceptable value of the reference's time over ours.
  double ratio = 1;
  /// Whether the reference is the time to move the bytes, and not the fastest peer.
  bool against_bytes = false;
};

struct Row {
  std::string operation;
  std::string family;
  Form form;
  Target target;

  /// Such as "log_pdf/dirichlet/D=3,fixed,n=4096,float".
  [[nodiscard]] std::string name() const;
};

std::vector<Row> catalogue();

}  // namespace bench
