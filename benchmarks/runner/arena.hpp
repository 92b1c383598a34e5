// The two buffers that all contestants of a row read and write.
#pragma once

#include <cstddef>
#include <vector>

#include "contest/contest.hpp"
#include "runner/catalogue.hpp"

namespace bench {

class Arena {
 public:
  /// A contest with no entries yet, valid until the next call.
  Contest prepare(const Row& row);

  /// Makes every output NaN or -1, so that no contestant passes on another's results.
  void spoil_output();

 private:
  std::vector<std::byte> input_;
  std::vector<std::byte> output_;
  std::size_t output_bytes_ = 0;
};

}  // namespace bench
