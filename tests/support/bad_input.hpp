// Ways to put one bad element among good ones.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/points.hpp"

#ifndef NDEBUG
#error "Bad input is tested in a release build: name the file *_opt_test.cpp"
#endif

namespace support {

// A copy of the point for each of its entries, with that entry replaced.
inline Points with_each_entry(const Point& point, Wide replacement) {
  Points points(point.size(), point);
  for (std::size_t i = 0; i < point.size(); ++i) points[i][i] = replacement;
  return points;
}

inline Points operator+(Points left, const Points& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline Points with_infinities(const Point& point) {
  return with_each_entry(point, infinity) + with_each_entry(point, -infinity);
}

using BatchCheck = std::function<void(const Points& batch, std::size_t position)>;

// Puts each bad value in turn at every position of two of the widest packs and a remainder, and one
// of them on both sides of the edge of a block. All on every CPU target.
inline void at_each_position(const Point& good, const Points& bad, const BatchCheck& check) {
  const auto place = [&](Points& batch, const Point& value, std::size_t position) {
    INFO(Catch::Detail::stringify(value) << " at " << position << " of " << batch.size());
    batch[position] = value;
    check(batch, position);
    batch[position] = good;
  };
  Points few(35, good);
  Points many(2051, good);
  on_every_target([&] {
    for (const Point& value : bad) {
      for (std::size_t position = 0; position < few.size(); ++position) place(few, value, position);
    }
    for (const std::size_t position : {1023U, 2047U, 2048U, 2050U}) {
      place(many, bad.front(), position);
    }
  });
}

}  // namespace support
