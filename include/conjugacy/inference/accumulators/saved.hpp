#pragma once

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/math/compensated_arrays.hpp"

namespace conjugacy::detail {

/// Compensated numbers as a field: a number, a vector or a matrix, and what rounding left of it.
template <class Value>
struct TwoParts {
  Value high;
  Value low;

  [[nodiscard]] auto fields() const {
    return std::tuple{field<"high">(high), hidden_field<"low">(low)};
  }

  /// One entry of saved parts, checked.
  template <std::same_as<Index>... Place>
  [[nodiscard]] auto at(Parameter parameter, Place... place) const {
    if constexpr (EigenDense<Value>) {
      require_size(parameter, low.rows(), high.rows());
      require_size(parameter, low.cols(), high.cols());
      return TwoParts<typename Value::Scalar>{high(place...), low(place...)}.at(parameter);
    } else {
      require_finite(parameter, high);
      require(abs(low) <= 2 * epsilon<Value> * abs(high) + smallest_normal<Value>, parameter, low,
              "no more than a rounding error, in its low part");
      return Compensated<Value>{high, low};
    }
  }

  /// The same, for a total weight.
  template <std::same_as<Index>... Place>
  [[nodiscard]] auto weight_at(Parameter parameter, Place... place) const {
    const auto weight = at(parameter, place...);
    require_non_negative(parameter, weight.value());
    return weight;
  }
};

template <Scalar T>
TwoParts<T> two_parts(const Compensated<T>& x) {
  return {x.high, x.low};
}

template <Scalar T, int D>
TwoParts<Matrix<T, D>> two_parts(const CompensatedTriangle<T, D>& x) {
  return {make_symmetric<T, D>(x.size(), [&](Index i, Index j) { return x(i, j).high; }),
          make_symmetric<T, D>(x.size(), [&](Index i, Index j) { return x(i, j).low; })};
}

/// The vector whose i-th entry is `entry(i)`.
template <Scalar T, int D, std::invocable<Index> F>
TwoParts<Vector<T, D>> two_part_vector(Index size, const F& entry) {
  return {make_vector<T, D>(size, [&](Index i) { return entry(i).high; }),
          make_vector<T, D>(size, [&](Index i) { return entry(i).low; })};
}

}  // namespace conjugacy::detail
