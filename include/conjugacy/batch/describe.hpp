#pragma once

#include "conjugacy/batch/shape.hpp"

// What the batch calls can tell about any distribution, a user's included.

namespace conjugacy::detail {

template <Distribution D>
inline constexpr Shape shape_of = requires { D::is_matrix_valued; } || requires {
  D::component_type::is_matrix_valued;
} ? Shape::other : shape_of_value<typename D::value_type>;

/// A braced list of the distribution's values.
template <Distribution D>
using BracedValues = BracedList<D, typename D::value_type, shape_of<D>>;

template <Distribution D>
Expected expected_by(const D& d) {
  using Value = typename D::value_type;
  const char* owner = "the distribution";
  if constexpr (requires { owner = D::name; }) {
    owner = D::name;
  }
  if constexpr (shape_of<D> == Shape::scalar) {
    return {owner, 1};
  } else if constexpr (MeanAndVariance<Value>) {
    return {owner, 2};
  } else if constexpr (requires { d.dimension(); }) {
    return {owner, static_cast<Index>(d.dimension())};
  } else {
    return {owner, std::max(Contents<Value>::size, 0)};
  }
}

/// One observation as a `Value`, for code that takes nothing else.
template <class Value, class X>
decltype(auto) as_value(Parameter parameter, Index size, const X& x) {
  if constexpr (std::same_as<X, Value>) {
    return (x);
  } else if constexpr (shape_of_value<Value> == Shape::vector) {
    Value value;
    value.resize(size > 0 ? size : length(parameter, x));
    read_vector(parameter, x, value.size(), value.data());
    return value;
  } else {
    return static_cast<Value>(x);
  }
}

}  // namespace conjugacy::detail
