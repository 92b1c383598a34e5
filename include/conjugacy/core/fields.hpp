#pragma once

#include <algorithm>
#include <array>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "conjugacy/core/concepts.hpp"

// Each type lists its fields once, in `fields()`. Printing, comparison, JSON and MPI all follow
// from that list.

namespace conjugacy {
namespace detail {

/// A string literal as a template argument, so that a type alone tells the names of its fields.
template <std::size_t N>
struct FieldName {
  // NOLINTNEXTLINE(*-explicit-*, *-avoid-c-arrays)
  constexpr FieldName(const char (&literal)[N]) { std::copy_n(literal, N, text.begin()); }
  /// Some pieces joined.
  constexpr explicit FieldName(std::initializer_list<std::string_view> pieces) {
    for (char* next = text.data(); const std::string_view piece : pieces) {
      next = std::copy(piece.begin(), piece.end(), next);
    }
  }
  std::array<char, N> text{};
};

/// One named part of a value. It refers to a member, or holds a computed value.
template <FieldName Name, class T, bool Shown>
struct Field {
  using type = std::remove_cvref_t<T>;
  static constexpr const char* name = Name.text.data();
  static constexpr bool shown = Shown;
  std::conditional_t<std::is_lvalue_reference_v<T>, const type&, type> value;
};

/// A field that is saved, so that nothing is lost, but neither printed nor compared.
template <FieldName Name, class T>
Field<Name, T, false> hidden_field(T&& value) {
  return {std::forward<T>(value)};
}

template <class T>
using FieldsOf = decltype(std::declval<const T&>().fields());

template <class T>
concept HasFields = requires { std::tuple_element_t<0, FieldsOf<T>>::shown; };

/// A type that has a name and lists its fields. One with no name is a part of another, and prints
/// as its field if it shows only one.
template <class T>
concept Described = HasFields<T> && requires { T::name; };

/// Calls `visit(field)` on each field of x.
template <HasFields T, class Visit>
void for_each_field(const T& x, const Visit& visit) {
  std::apply([&](const auto&... each) { (visit(each), ...); }, x.fields());
}

/// The inverse of `fields()`. It checks the values, as a constructor does.
template <HasFields T, class... Values>
T from_fields(Values&&... values) {
  if constexpr (requires { T::from_fields(std::forward<Values>(values)...); }) {
    return T::from_fields(std::forward<Values>(values)...);
  } else {
    return T{std::forward<Values>(values)...};
  }
}

/// Makes a T whose field of type F has the value `read.operator()<F>()`, reading them in order.
template <HasFields T, class Read>
T read_fields(const Read& read) {
  return [&]<class... Fs>(std::type_identity<std::tuple<Fs...>>) {
    std::tuple<typename Fs::type...> values { read.template operator()<Fs>()... };
    return std::apply([](auto&... value) { return from_fields<T>(std::move(value)...); }, values);
  }(std::type_identity<FieldsOf<T>>{});
}

/// "Beta", or "Belief<Bernoulli>".
template <Described T>
std::string type_name() {
  std::string name = T::name;
  if constexpr (requires { T::likelihood_type::name; }) {
    name.append("<").append(T::likelihood_type::name).append(">");
  } else if constexpr (requires { T::component_type::name; }) {
    name.append("<").append(T::component_type::name).append(">");
  }
  return name;
}

template <class Fields>
inline constexpr int shown_fields = 0;
template <class... Fs>
inline constexpr int shown_fields<std::tuple<Fs...>> = (int{Fs::shown} + ...);

template <class T>
void print(std::ostream& out, const T& x);

/// Writes `(field=value, ...)`.
template <HasFields T>
void print_fields(std::ostream& out, const T& x) {
  const char* separator = "(";
  for_each_field(x, [&]<class F>(const F& each) {
    if constexpr (F::shown) {
      out << std::exchange(separator, ", ") << F::name << '=';
      print(out, each.value);
    }
  });
  out << ')';
}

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
  if constexpr (HasFields<T> && !Described<T>) {
    if constexpr (shown_fields<FieldsOf<T>> > 1) {
      print_fields(out, x);
    } else {
      print(out, std::get<0>(x.fields()).value);
    }
  } else if constexpr (PlainRange<T> && !std::same_as<T, std::string>) {
    list(std::ssize(x), [&](Index i) { print(out, x.begin()[i]); });
  } else if constexpr (!EigenDense<T>) {
    out << x;
  } else if constexpr (T::ColsAtCompileTime == 1) {
    list(x.size(), [&](Index i) { out << x(i); });
  } else {
    list(x.rows(), [&](Index i) { list(x.cols(), [&](Index j) { out << x(i, j); }); });
  }
}

template <class T>
bool same_value(const T& a, const T& b) {
  if constexpr (HasFields<T>) {
    const auto left = a.fields();
    const auto right = b.fields();
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return ((!std::tuple_element_t<I, FieldsOf<T>>::shown ||
               same_value(std::get<I>(left).value, std::get<I>(right).value)) &&
              ...);
    }(std::make_index_sequence<std::tuple_size_v<FieldsOf<T>>>{});
  } else if constexpr (EigenDense<T>) {
    return a.rows() == b.rows() && a.cols() == b.cols() && a == b;
  } else if constexpr (PlainRange<T>) {
    return std::ranges::equal(a, b, [](const auto& x, const auto& y) { return same_value(x, y); });
  } else {
    return a == b;
  }
}

}  // namespace detail

/// One entry of the `std::tuple` that a type's `fields()` returns: `field<"alpha">(alpha_)`.
template <detail::FieldName Name, class T>
detail::Field<Name, T, true> field(T&& value) {
  return {std::forward<T>(value)};
}

/// Prints `Name(field=value, ...)`, with the stream's precision.
template <detail::Described T>
std::ostream& operator<<(std::ostream& out, const T& x) {
  detail::print_fields(out << detail::type_name<T>(), x);
  return out;
}

/// Whether every printed field is equal. Values of different sizes are unequal.
template <detail::Described T>
bool operator==(const T& a, const T& b) {
  return detail::same_value(a, b);
}

/// What `moments()` returns.
template <class T>
struct Moments {
  T mean;
  T variance;
};

}  // namespace conjugacy
