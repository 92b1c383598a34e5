#pragma once

// Reads the tables of exact values that scripts/accuracy writes, and scores results against them.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <istream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace accuracy {

struct Row {
  std::string text;
  std::string subject;
  std::string function;
  long double exact = 0;
  long double sensitivity = 0;
  long double least_size = 0;
  long double bound = 0;
  std::vector<std::vector<double>> inputs;
};

// Streams and std::stod refuse subnormal numbers, which the tables hold.
template <class Stored>
std::vector<double> parse_numbers(const std::string& list) {
  std::istringstream stream{list};
  std::vector<double> numbers;
  for (std::string number; std::getline(stream, number, ',');) {
    numbers.push_back(std::is_same_v<Stored, float>
                          ? static_cast<double>(std::strtof(number.c_str(), nullptr))
                          : std::strtod(number.c_str(), nullptr));
  }
  return numbers;
}

// Stored is the type to which the inputs' decimals round.
template <class Stored>
Row parse_row(const std::string& line) {
  Row row;
  row.text = line;
  std::istringstream stream{line};
  std::getline(stream, row.subject, '.');
  std::string exact;
  std::string sensitivity;
  if (!(stream >> row.function >> exact >> sensitivity >> row.least_size >> row.bound)) {
    throw std::invalid_argument{"malformed row: " + line};
  }
  row.exact = std::strtold(exact.c_str(), nullptr);
  row.sensitivity = std::strtold(sensitivity.c_str(), nullptr);
  for (std::string list; stream >> list;) {
    row.inputs.push_back(parse_numbers<Stored>(list));
  }
  return row;
}

template <class Stored>
std::vector<Row> read_table(std::istream& table) {
  std::vector<Row> rows;
  for (std::string line; std::getline(table, line);) {
    if (!line.starts_with('#')) {
      rows.push_back(parse_row<Stored>(line));
    }
  }
  return rows;
}

// The error, in units of what rounding the result and each input to Real would cause.
template <class Real>
long double score(const Row& row, long double computed) {
  using Limits = std::numeric_limits<Real>;
  constexpr long double infinity = std::numeric_limits<long double>::infinity();
  if (std::abs(row.exact) > Limits::max()) {
    return (row.exact > 0 ? computed : -computed) >= Limits::max() ? 0 : infinity;
  }
  if (!std::isfinite(computed)) {
    return infinity;
  }
  // The tables' 21 digits can judge an 80-bit long double, but no wider one.
  const long double epsilon = std::max<long double>(Limits::epsilon(), 0x1p-63L);
  const auto size = std::max<long double>({std::abs(row.exact), row.least_size, Limits::min()});
  return std::abs(computed - row.exact) / (size + row.sensitivity) / epsilon;
}

}  // namespace accuracy
