// Every kind of value as a flat list of numbers, so that checks need not be templates.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

namespace support {

using Wide = long double;
using Point = std::vector<Wide>;  // Matrices by column; a mean comes before its variance.
using Points = std::vector<Point>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Real>
inline constexpr Wide epsilon_of = std::numeric_limits<Real>::epsilon();

template <class T>
concept Number = std::is_arithmetic_v<T>;
template <class T>
concept Dense = requires { T::ColsAtCompileTime; };
template <class T>
concept Column = Dense<T> && T::ColsAtCompileTime == 1;

template <class Real>
using Vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;
template <class Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

template <class Value, class Numbers>
void append_entries(const Value& value, Numbers& numbers) {
  if constexpr (Number<Value>) {
    numbers.push_back(static_cast<typename Numbers::value_type>(value));
  } else if constexpr (Dense<Value>) {
    for (Eigen::Index col = 0; col < value.cols(); ++col) {
      for (Eigen::Index row = 0; row < value.rows(); ++row) {
        append_entries(value.coeff(row, col), numbers);
      }
    }
  } else {
    const auto& [mean, spread] = value;
    append_entries(mean, numbers);
    append_entries(spread, numbers);
  }
}

template <class... Values>
Point flatten(const Values&... values) {
  Point point;
  (append_entries(values, point), ...);
  return point;
}

// One point for each row of an Eigen object, or for each element of a std::vector.
template <class Batch>
Points flatten_each(const Batch& batch) {
  Points points;
  if constexpr (Dense<Batch>) {
    for (Eigen::Index row = 0; row < batch.rows(); ++row) {
      Point& point = points.emplace_back();
      for (Eigen::Index col = 0; col < batch.cols(); ++col) {
        append_entries(batch.coeff(row, col), point);
      }
    }
  } else {
    for (const auto& value : batch) points.push_back(flatten(value));
  }
  return points;
}

// The side of the largest square that `count` numbers fill.
inline Eigen::Index side_of(std::size_t count) {
  return static_cast<Eigen::Index>(std::sqrt(static_cast<double>(count)));
}

template <class Value>
Value read_value(const Wide*& next, Eigen::Index side) {
  Value value{};
  if constexpr (Number<Value>) {
    value = static_cast<Value>(*next++);
  } else if constexpr (Dense<Value>) {
    value.resize(side, Column<Value> ? 1 : side);
    for (Eigen::Index i = 0; i < value.size(); ++i) {
      value.data()[i] = static_cast<typename Value::Scalar>(*next++);
    }
  } else {
    auto& [mean, spread] = value;
    mean = read_value<std::remove_cvref_t<decltype(mean)>>(next, side);
    spread = read_value<std::remove_cvref_t<decltype(spread)>>(next, side);
  }
  return value;
}

template <class Value>
Value unflatten(const Point& point) {
  const Wide* next = point.data();
  if constexpr (requires { &Value::weights; })
    return read_value<Value>(next, std::ssize(point) - 1);
  return read_value<Value>(next, Column<Value> ? std::ssize(point) : side_of(point.size()));
}

// One value as a user may hold it: in floating point and of any size, so it can be a bad one.
template <class Distribution>
auto as_value(const Point& point) {
  using Value = typename Distribution::value_type;
  using Real = typename Distribution::scalar_type;
  if constexpr (Number<Value>) {
    return unflatten<Real>(point);
  } else if constexpr (Column<Value>) {
    return unflatten<Vector<Real>>(point);
  } else if constexpr (Dense<Value>) {
    return unflatten<Matrix<Real>>(point);
  } else {
    return unflatten<Value>(point);
  }
}

// Many values: a matrix with one per row where a value is a vector, and otherwise a std::vector.
template <class Distribution>
auto as_batch(const Points& points) {
  using Real = typename Distribution::scalar_type;
  if constexpr (Column<typename Distribution::value_type>) {
    Matrix<Real> rows;
    rows.resize(std::ssize(points), points.empty() ? 0 : std::ssize(points.front()));
    Real* next = rows.data();
    for (std::size_t col = 0; col < static_cast<std::size_t>(rows.cols()); ++col) {
      for (const Point& point : points) *next++ = static_cast<Real>(point[col]);
    }
    return rows;
  } else {
    std::vector<decltype(as_value<Distribution>({}))> values;
    values.reserve(points.size());
    for (const Point& point : points) values.push_back(as_value<Distribution>(point));
    return values;
  }
}

// from + fraction (to - from). Every continuous support here is convex, so this stays inside.
inline Point towards(Point from, const Point& to, Wide fraction) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] += fraction * (to[i] - from[i]);
  return from;
}

inline Points slice(const Points& points, std::ptrdiff_t first, std::ptrdiff_t last) {
  return {points.begin() + first, points.begin() + last};
}

}  // namespace support
