#include "runner/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <sstream>
#include <string>

#include "contest/contest.hpp"

namespace bench {
namespace {

constexpr Index most_rows_read = 8192;

bool is_random(const Contest& contest) { return contest.operation.ends_with("sample"); }

/// Visits evenly spaced rows of the result, the first and last among them.
template <std::invocable<const Values&> Visit>
void visit_rows(const Entry& entry, Index count, Index wanted, Visit visit) {
  const Index rows = std::min(count, wanted);
  for (Index i = 0; i < rows; ++i) {
    visit(entry.result(i * (count - 1) / std::max<Index>(rows - 1, 1)));
  }
}

/// The first entry, the last and the sum, which also depends on the correlations.
Evidence gather_draws(const Contest& contest, const Entry& entry) {
  constexpr Index most_numbers = Index{1} << 20;
  const Index wanted = std::min(most_rows_read, most_numbers / contest.output_width);
  Evidence series(3);
  while (std::ssize(series[0]) < wanted) {
    entry.run();
    visit_rows(entry, contest.form.count, wanted, [&](const Values& draw) {
      series[0].push_back(draw.front());
      series[1].push_back(draw.back());
      series[2].push_back(std::reduce(draw.begin(), draw.end()));
    });
  }
  const bool sum_is_constant = contest.family == "dirichlet";
  series.resize(contest.output_width == 1 ? 1 : 3 - static_cast<std::size_t>(sum_is_constant));
  return series;
}

/// The two-sample Kolmogorov-Smirnov test, with one false alarm in 1e9.
std::string compare_draws(Values a, Values b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  const auto size = static_cast<double>(a.size());
  double distance = 0;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
    const auto is_above = [x = std::min(*i, *j)](double value) { return value > x; };
    i = std::find_if(i, a.end(), is_above);
    j = std::find_if(j, b.end(), is_above);
    const auto lead = static_cast<double>((i - a.begin()) - (j - b.begin()));
    distance = std::max(distance, std::abs(lead) / size);
  }
  const double limit = std::sqrt(std::log(2e9) / size);
  return distance <= limit ? "" : "draws at Kolmogorov distance " + std::to_string(distance);
}

/// The tolerance leaves room for the digits that the peers' textbook formulas and draws lose.
std::string compare_values(const Contest& contest, const Values& a, const Values& b) {
  const double tolerance = contest.operation == "probability_greater" ? 1e-2
                           : contest.form.element == Element::float32
                               ? 2e-4
                               : 1e-9 + (1e-12 * contest.form.shape);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::abs(a[i] - b[i]) > tolerance * std::max(1.0, std::abs(b[i]))) {
      std::ostringstream text;
      text.precision(12);
      text << "value " << i << " is " << a[i] << ", not " << b[i];
      return text.str();
    }
  }
  return "";
}

}  // namespace

Evidence gather_evidence(const Contest& contest, const Entry& entry) {
  if (is_random(contest)) {
    return gather_draws(contest, entry);
  }
  entry.run();
  Values values;
  const Index rows =
      contest.operation.ends_with("log_pdf") || contest.is_online() ? contest.form.count : 1;
  visit_rows(entry, rows, most_rows_read,
             [&](const Values& row) { std::ranges::copy(row, std::back_inserter(values)); });
  return {values};
}

std::string disagreement(const Contest& contest, const Evidence& found, const Evidence& reference) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  for (std::size_t k = 0; k < found.size(); ++k) {
    const Values& a = found[k];
    const Values& b = reference[k];
    if (a.size() != b.size()) {
      return "another number of results";
    }
    if (!std::ranges::all_of(a, is_finite) || !std::ranges::all_of(b, is_finite)) {
      return "a result that is not finite";
    }
    std::string fault = is_random(contest) ? compare_draws(a, b) : compare_values(contest, a, b);
    if (!fault.empty()) {
      return fault;
    }
  }
  return "";
}

}  // namespace bench
