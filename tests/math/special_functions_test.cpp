// The building blocks, against identities and the standard library in long double. tests/accuracy
// holds what is built from them to mpmath.
#include <cmath>
#include <conjugacy/math/compensated.hpp>
#include <conjugacy/math/gamma.hpp>
#include <numbers>

#include "support/checks.hpp"

namespace support {

namespace math = cj::detail;

TEMPLATE_TEST_CASE("log Gamma less its leading terms agrees with the standard library", "", double,
                   long double) {
  for (int step = -600; step <= 1200; ++step) {
    const auto a = static_cast<TestType>(std::pow(10, step / 100.0));
    const Wide exact = std::lgamma(Wide{a});  // NOLINT(concurrency-mt-unsafe)
    check_near("the peak", a * (std::log(Wide{a}) - 1) - math::log_gamma_peak(a), exact,
               16 * epsilon_of<TestType>);
  }
}

TEMPLATE_TEST_CASE("digamma rises by harmonic numbers from Euler's constant", "", double,
                   long double) {
  constexpr Wide tolerance = 8 * epsilon_of<TestType>;
  Wide harmonic = 0;
  for (int whole = 1; whole <= 40; ++whole) {
    const auto n = static_cast<TestType>(whole);
    check_near("digamma", std::log(n) - math::digamma_deficit(n),
               harmonic - std::numbers::egamma_v<Wide>, tolerance);
    harmonic += 1 / Wide{n};
    check_near("its rise", math::digamma_rise(TestType{1}, n), harmonic, tolerance);
  }
  const auto tiny = static_cast<TestType>(0x1p-80);
  check_relative("a tiny rise", math::digamma_rise(TestType{1}, tiny),
                 tiny * std::pow(std::numbers::pi_v<Wide>, 2) / 6, tolerance);
}

TEST_CASE("Logarithms survive what would cancel, overflow or underflow") {
  constexpr Wide log_two = std::numbers::ln2_v<Wide>;
  check_relative("log1p(u) - u", math::log1p_less_linear(0x1p-60), -0x1p-121L, 1e-15L);
  check_relative("expm1(t) - t", math::expm1_less_linear(0x1p-60), 0x1p-121L, 1e-15L);
  check_near("a quotient", math::log_quotient(0x1p-900, 0x1p900), -1800 * log_two, 1e-15L);
  check_near("a product", math::log_product(0x1p900, 0x1p900), 1800 * log_two, 1e-15L);
  check_near("a long product", math::log_of_product<double>(50, [](auto) { return 0x1p-100; }),
             -5000 * log_two, 1e-15L);
}

TEMPLATE_TEST_CASE("Compensated arithmetic keeps the digits that rounding drops", "", double,
                   long double) {
  using Pair = math::Compensated<TestType>;
  constexpr TestType epsilon = std::numeric_limits<TestType>::epsilon();
  CHECK((Pair::sum(1, epsilon / 8) - Pair{1}).value() == epsilon / 8);
  CHECK((Pair::product(1 + epsilon, 1 - epsilon) - Pair{1}).value() == -epsilon * epsilon);
  CHECK(std::abs((Pair{1} / Pair{3} * Pair{3} - Pair{1}).value()) <= epsilon * epsilon);
}

}  // namespace support
