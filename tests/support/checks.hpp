// Assertions that say what went wrong, and cost little to compile and to pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <conjugacy/conjugacy.hpp>
#include <cstddef>
#include <functional>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/catch.hpp"
#include "support/points.hpp"

namespace cj = conjugacy;

namespace support {

// Relative to max(1, |expected|). An infinity matches only itself, and NaN nothing.
inline bool is_near(Wide got, Wide expected, Wide tolerance) {
  if (std::isinf(expected)) return got == expected;
  return std::abs(got - expected) <= tolerance * std::max(Wide{1}, std::abs(expected));
}

inline void check_near(std::string_view what, const Point& got, const Point& expected,
                       Wide tolerance) {
  REQUIRE(got.size() == expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (is_near(got[i], expected[i], tolerance)) continue;
    FAIL_CHECK(what << std::setprecision(21) << ", entry " << i << " of " << got.size() << ": got "
                    << got[i] << ", expected " << expected[i] << std::setprecision(3) << " within "
                    << tolerance);
    return;
  }
}

inline void check_near(std::string_view what, Wide got, Wide expected, Wide tolerance) {
  check_near(what, Point{got}, Point{expected}, tolerance);
}

// For results that are meant to be NaN in places.
inline void check_near_or_nan(std::string_view what, Point got, Point expected, Wide tolerance) {
  for (std::size_t i = 0; i < std::min(got.size(), expected.size()); ++i) {
    if (std::isnan(expected[i]) && std::isnan(got[i])) got[i] = expected[i] = 0;
  }
  check_near(what, got, expected, tolerance);
}

inline void check_relative(std::string_view what, Wide got, Wide expected, Wide tolerance) {
  check_near(what, got, expected, tolerance * std::min(Wide{1}, std::abs(expected)));
}

using Action = std::function<void()>;
using Words = std::vector<std::string>;

template <class Error>
void check_throws(const Action& action, const Words& words) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string& word : words) CHECK_THAT(message, ContainsSubstring(word));
    SUCCEED();
    return;
  } catch (const std::exception& error) {
    FAIL_CHECK("the wrong kind of error: " << error.what());
    return;
  }
  FAIL_CHECK("no error; expected one with " << Catch::Detail::stringify(words));
}

inline void check_domain_error(const Action& action, const Words& words = {}) {
  check_throws<std::domain_error>(action, words);
}

inline void check_invalid_argument(const Action& action, const Words& words = {}) {
  check_throws<std::invalid_argument>(action, words);
}

template <class Value>
std::string printed(const Value& value) {
  std::ostringstream stream;
  stream << value;
  return stream.str();
}

template <class Real>
std::string name_of() {
  if constexpr (std::is_same_v<Real, float>) return "float";
  return std::is_same_v<Real, double> ? "double" : "long double";
}

class TargetRestorer {
 public:
  TargetRestorer() = default;
  TargetRestorer(const TargetRestorer&) = delete;
  TargetRestorer& operator=(const TargetRestorer&) = delete;
  ~TargetRestorer() { cj::set_cpu_target(original_); }

 private:
  cj::CpuTarget original_ = cj::cpu_target();
};

inline void on_every_target(const Action& action) {
  const TargetRestorer restorer;
  for (const cj::CpuTarget target : cj::supported_cpu_targets()) {
    INFO("CPU target " << cj::to_string(target));
    cj::set_cpu_target(target);
    action();
  }
}

}  // namespace support
