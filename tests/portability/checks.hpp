// A test framework small enough for any compiler flags, standard library and CPU.
#pragma once

#include <cmath>
#include <limits>
#include <source_location>
#include <string_view>

namespace portability {

// Names what the checks that follow are about.
void set_subject(std::string_view subject);

void expect(bool holds, std::source_location where = std::source_location::current());

void expect_near(long double got, long double expected, long double tolerance,
                 std::source_location where = std::source_location::current());

// Equal but for the rounding of a few dozen operations in Real.
template <class Real>
void expect_close(long double got, long double expected,
                  std::source_location where = std::source_location::current()) {
  constexpr long double tolerance = 500.0L * std::numeric_limits<Real>::epsilon();
  expect_near(got, expected, tolerance * (1 + std::abs(expected)), where);
}

void check_scalars();
void check_dynamic_size();
void check_fixed_size();
void check_inference();
void check_threads();
void check_errors();

}  // namespace portability
