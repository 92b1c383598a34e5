#pragma once

#include <ostream>
#include <string_view>
#include <tuple>
#include <utility>

#include "conjugacy/core/concepts.hpp"

// Each type lists its fields once, in `fields()`. Printing and comparison follow from that list.

namespace conjugacy {
namespace detail {

/// One named part of a value.
template <class T>
struct Field {
  std::string_view name;
  const T& value;
};
template <class T>
Field(std::string_view, const T&) -> Field<T>;

template <class T>
inline constexpr bool is_field_list = false;
template <class... Ts>
inline constexpr bool is_field_list<std::tuple<Field<Ts>...>> = true;

/// A type that has a name and lists its fields.
template <class T>
concept Described = requires(const T& x) {
  T::name;
  requires is_field_list<decltype(x.fields())>;
};

/// Writes a number, a vector or a matrix on one line.
template <class T>
void print(std::ostream& out, const T& x) {
  const auto list = [&](Index size, const auto& print_entry) {
    out << '[';
    for (Index i = 0; i < size; ++i) {
      out << (i == 0 ? "" : ", ");
      print_entry(i);
    }
    out << ']';
  };
  if constexpr (!EigenDense<T>) {
    out << x;
  } else if constexpr (T::ColsAtCompileTime == 1) {
    list(x.size(), [&](Index i) { out << x(i); });
  } else {
    list(x.rows(), [&](Index i) { list(x.cols(), [&](Index j) { out << x(i, j); }); });
  }
}

template <class T>
bool same_value(const T& a, const T& b) {
  if constexpr (EigenDense<T>) {
    return a.rows() == b.rows() && a.cols() == b.cols() && a == b;
  } else {
    return a == b;
  }
}

}  // namespace detail

/// Prints `Name(field=value, ...)`, with the stream's precision.
template <detail::Described T>
std::ostream& operator<<(std::ostream& out, const T& x) {
  out << T::name << '(';
  const char* separator = "";
  const auto print_field = [&](const auto& field) {
    out << std::exchange(separator, ", ") << field.name << '=';
    detail::print(out, field.value);
  };
  std::apply([&](const auto&... field) { (print_field(field), ...); }, x.fields());
  return out << ')';
}

/// Whether every field is equal. Values of different sizes are unequal.
template <detail::Described T>
bool operator==(const T& a, const T& b) {
  const auto left = a.fields();
  const auto right = b.fields();
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (detail::same_value(std::get<I>(left).value, std::get<I>(right).value) && ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(left)>>{});
}

/// What `moments()` returns.
template <class T>
struct Moments {
  T mean;
  T variance;
};

}  // namespace conjugacy
