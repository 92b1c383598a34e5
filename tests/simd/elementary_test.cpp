// The lane layer's own log, exp, sine and cosine, against the standard library in long double.
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "support/checks.hpp"

namespace support {
namespace {

namespace lanes = cj::detail;

constexpr int point_count = 4096;  // A whole number of packs on every target.

template <class Real, class Function>
void check_ulps(const char* name, Function function, Wide (*exact)(Wide), Wide (*input)(Wide)) {
  std::vector<Real> xs;
  for (int i = 0; i < point_count; ++i) {
    xs.push_back(static_cast<Real>(input((2 * i + 1.0L) / point_count - 1)));
  }
  on_every_target([&] {
    std::vector<Real> ys(xs.size());
    lanes::dispatch<Real>([&]<class V>() {
      for (std::size_t i = 0; i < xs.size(); i += lanes::width<V>) {
        lanes::store(&ys[i], function(lanes::load<V>(&xs[i])));
      }
    });
    Point ratios;
    for (std::size_t i = 0; i < xs.size(); ++i) ratios.push_back(ys[i] / exact(xs[i]));
    check_near(name, ratios, Point(xs.size(), 1), 3 * epsilon_of<Real>);
  });
}

template <class Real>
constexpr Wide log_range =
    (std::numeric_limits<Real>::max_exponent - 4) * std::numbers::ln2_v<Wide>;

constexpr Wide quarter_turn = std::numbers::pi_v<Wide> / 2;

}  // namespace

TEMPLATE_TEST_CASE("log is right over the whole range, and close to 1", "", float, double) {
  const auto log = [](const auto& x) { return lanes::log(x); };
  const auto exact = [](Wide x) { return std::log(x); };
  check_ulps<TestType>("far", log, exact, [](Wide t) { return std::exp(t * log_range<TestType>); });
  check_ulps<TestType>("middle", log, exact, [](Wide t) { return std::exp(t); });
  check_ulps<TestType>("close", log, exact, [](Wide t) { return 1 + t / 1000; });
}

TEMPLATE_TEST_CASE("exp is right over the whole range", "", float, double) {
  check_ulps<TestType>(
      "exp", [](const auto& x) { return lanes::exp(x); }, [](Wide x) { return std::exp(x); },
      [](Wide t) { return t * log_range<TestType>; });
}

TEMPLATE_TEST_CASE("sine and cosine are right over an eighth of a turn", "", float, double) {
  const auto half = [](Wide t) { return t / 2; };
  check_ulps<TestType>(
      "sin", [](const auto& t) { return lanes::sin_cos_quarter_turns(t).first; },
      [](Wide t) { return std::sin(t * quarter_turn); }, half);
  check_ulps<TestType>(
      "cos", [](const auto& t) { return lanes::sin_cos_quarter_turns(t).second; },
      [](Wide t) { return std::cos(t * quarter_turn); }, half);
}

}  // namespace support
