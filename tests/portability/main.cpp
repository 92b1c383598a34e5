// Runs every check on every CPU target. An argument names the target that must be the default.
#include <cmath>
#include <conjugacy/simd/cpu_target.hpp>
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <string>
#include <string_view>

#include "checks.hpp"

namespace portability {
namespace {

std::string current_subject;
int check_count = 0;
int failure_count = 0;

}  // namespace

void set_subject(std::string_view subject) { current_subject = subject; }

void expect(bool holds, std::source_location where) {
  ++check_count;
  if (!holds) {
    ++failure_count;
    std::cerr << where.file_name() << ':' << where.line() << ": failed for " << current_subject
              << " on " << conjugacy::to_string(conjugacy::cpu_target()) << '\n';
  }
}

void expect_near(long double got, long double expected, long double tolerance,
                 std::source_location where) {
  const bool near = std::isfinite(expected) && std::abs(got - expected) <= tolerance;
  expect(near, where);
  if (!near) {
    std::cerr << "  " << got << " is " << got - expected << " away from " << expected << '\n';
  }
}

}  // namespace portability

int main(int argc, char** argv) {
  using portability::check_count, portability::failure_count;
  portability::set_subject("the choice of CPU target");
  ::portability::expect(argc < 2 || conjugacy::to_string(conjugacy::cpu_target()) == argv[1]);

  for (const auto target : conjugacy::supported_cpu_targets()) {
    conjugacy::set_cpu_target(target);
    std::cout << conjugacy::to_string(target) << ", " << std::flush;
    portability::check_threads();
    portability::check_scalars();
    portability::check_dynamic_size();
    portability::check_fixed_size();
    portability::check_inference();
  }
  portability::check_errors();

  std::cout << check_count << " checks, " << failure_count << " failed\n";
  return failure_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
