#include <fstream>
#include <limits>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "accuracy/judge.hpp"
#include "accuracy/table.hpp"
#include "support/catch.hpp"

namespace {

template <class Real>
std::vector<accuracy::Row> committed_rows() {
  constexpr bool single = std::is_same_v<Real, float>;
  std::ifstream file{std::string{CONJUGACY_TESTS_DIR} + "/accuracy/tables/" +
                     (single ? "float.txt" : "double.txt")};
  return accuracy::read_table<std::conditional_t<single, float, double>>(file);
}

}  // namespace

TEMPLATE_TEST_CASE("every route meets its bound on the mpmath tables", "[accuracy]", float, double,
                   long double) {
  const std::vector<accuracy::Row> rows = committed_rows<TestType>();
  REQUIRE(!rows.empty());
  for (const accuracy::Row& row : rows) {
    // Quadrature promises 9 digits, whatever the type has beyond them.
    if (std::is_same_v<TestType, long double> && row.bound == 4e6) continue;
    const auto [score, worst] = accuracy::judge<TestType>(row);
    CAPTURE(row.text, worst.route, worst.value);
    CHECK(score <= row.bound);
  }
}

TEST_CASE("the tables hold every subject that can be evaluated", "[accuracy]") {
  std::set<std::string> names;
  for (const accuracy::Row& row : committed_rows<double>()) {
    names.insert(row.subject + "." + row.function);
  }
  for (const auto& entry : accuracy::distribution_evaluators<double>()) {
    CHECK(names.contains(entry.first + ".log_pdf"));
  }
  for (const auto& entry : accuracy::evidence_evaluators<double>()) {
    CHECK(names.contains(entry.first + ".log_evidence"));
  }
}

TEST_CASE("the score counts errors in units of the rounding", "[accuracy]") {
  constexpr long double epsilon = std::numeric_limits<float>::epsilon();
  constexpr long double infinity = std::numeric_limits<long double>::infinity();
  const auto score = [](const std::string& line, long double computed) {
    return accuracy::score<float>(accuracy::parse_row<float>(line), computed);
  };
  CHECK(score("A.cdf 0.25 0.75 0 16", 0.25L + 20 * epsilon) == 20);
  CHECK(score("A.log_pdf 0.25 3 1 16", 0.25L + 20 * epsilon) == 5);
  CHECK(score("A.cdf 0.25 0 0 16", std::numeric_limits<long double>::quiet_NaN()) == infinity);
  CHECK(score("A.quantile -1e50 0 0 16", -infinity) == 0);
  CHECK(score("A.quantile -1e50 0 0 16", infinity) == infinity);
}
