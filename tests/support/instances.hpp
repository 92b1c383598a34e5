// Builds every instantiation of a family from one list of parameters in double.
#pragma once

#include <Eigen/Core>
#include <string>
#include <utility>

#include "support/checks.hpp"
#include "support/points.hpp"

namespace support {

template <class... Types>
struct TypeList {};

template <template <class> class Family>
using EveryPrecision = TypeList<Family<long double>, Family<double>, Family<float>>;

template <template <class, int> class Family, int Size>
using EveryPrecisionAndSize =
    TypeList<Family<long double, Eigen::Dynamic>, Family<double, Eigen::Dynamic>,
             Family<float, Eigen::Dynamic>, Family<long double, Size>, Family<double, Size>,
             Family<float, Size>>;

// Each precision and each kind of size once, for what is slow to compile.
template <template <class, int> class Family, int Size>
using EachPrecisionOrSize = TypeList<Family<long double, Eigen::Dynamic>,
                                     Family<double, Eigen::Dynamic>, Family<float, Size>>;

template <class Type>
inline constexpr int size_of = Eigen::Dynamic;
template <template <class, int> class Family, class Real, int Size>
inline constexpr int size_of<Family<Real, Size>> = Size;

template <class Distribution>
std::string describe() {
  return name_of<typename Distribution::scalar_type>() +
         (size_of<Distribution> == Eigen::Dynamic ? "" : ", fixed size");
}

inline Eigen::VectorXd vector_of(const Point& entries) {
  return unflatten<Eigen::VectorXd>(entries);
}

inline Eigen::MatrixXd matrix_of(const Point& entries) {
  return unflatten<Eigen::MatrixXd>(entries);
}

// The parameter in Real, or else another valid one.
template <class Real, class Parameter>
auto converted(const Parameter& parameter, bool change) {
  Point entries;
  if constexpr (Number<Parameter> || Dense<Parameter>) {
    entries = flatten(parameter);
  } else {
    entries = flatten(parameter.value);
  }
  if (change && Column<Parameter>) {
    std::swap(entries.front(), entries.back());
  } else if (change) {
    entries.front() *= 1.25L;
  }
  if constexpr (Number<Parameter>) {
    return unflatten<Real>(entries);
  } else if constexpr (Column<Parameter>) {
    return unflatten<Vector<Real>>(entries);
  } else if constexpr (Dense<Parameter>) {
    return unflatten<Matrix<Real>>(entries);
  } else {
    return Parameter{unflatten<double>(entries)};
  }
}

inline constexpr int unchanged = -1;

template <class Distribution, class... Parameters>
Distribution make(int changed, const Parameters&... parameters) {
  return [&]<int... Index>(std::integer_sequence<int, Index...> /*indices*/) {
    return Distribution{
        converted<typename Distribution::scalar_type>(parameters, Index == changed)...};
  }(std::make_integer_sequence<int, sizeof...(Parameters)>{});
}

}  // namespace support
