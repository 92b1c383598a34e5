#pragma once

#include <initializer_list>
#include <vector>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/simd/copy.hpp"

// The one rule that says what is one observation and what is many.

namespace conjugacy::detail {

/// What one value is.
enum class Shape : std::uint8_t { scalar, vector, other };

template <class Value>
inline constexpr Shape shape_of_value = Number<Value> ? Shape::scalar : Shape::other;
template <EigenDense Value>
inline constexpr Shape shape_of_value<Value> =
    Value::IsVectorAtCompileTime ? Shape::vector : Shape::other;

/// A value with members `mu` and `sigma2`, which blocks hold as two columns.
template <class T>
concept MeanAndVariance = requires(T x) { x.mu + x.sigma2; };

/// One vector in a braced list of them.
template <Scalar Real>
class ListedVector : public std::vector<Wide<Real>> {
 public:
  // NOLINTBEGIN(*-explicit-*)
  template <VectorLike V>
  ListedVector(const V& x)
      : std::vector<Wide<Real>>(static_cast<std::size_t>(length({"data", "an entry"}, x))) {
    read_vector({"data", "an entry"}, x, static_cast<Index>(this->size()), this->data());
  }
  ListedVector(BracedVector<Real> x) : ListedVector(std::ranges::subrange(x.begin(), x.end())) {}
  template <Number T>
  ListedVector(T x) : ListedVector(BracedVector<Real>{x}) {}
  // NOLINTEND(*-explicit-*)
};

/// What a braced list of `Value` holds, where `Owner` reads the list.
template <class Owner, class Value, Shape S>
constexpr auto listed_element() {
  if constexpr (requires { typename Owner::listed_type; }) {
    return std::type_identity<typename Owner::listed_type>{};
  } else if constexpr (S == Shape::scalar) {
    return std::type_identity<Listed<Wide<DeducedReal<Value>>>>{};
  } else if constexpr (S == Shape::vector) {
    return std::type_identity<ListedVector<RealOf<Value>>>{};
  } else {
    return std::type_identity<Value>{};
  }
}

template <class Owner, class Value, Shape S>
struct Braced {
  using type = std::initializer_list<typename decltype(listed_element<Owner, Value, S>())::type>;
};
template <class Owner, class Value, Shape S>
  requires requires { typename Owner::braced_type; }
struct Braced<Owner, Value, S> {
  using type = typename Owner::braced_type;
};

template <class Owner, class Value, Shape S = shape_of_value<Value>>
using BracedList = typename Braced<Owner, Value, S>::type;

/// What the reader of some data expects of each value. A `size` of 0 takes the data's own.
struct Expected {
  const char* owner;
  Index size;
};

/// How an Eigen object divides into observations.
struct Table {
  Index rows;
  Index columns;
  bool transposed;  // whether observations are the object's columns
};

template <Shape S, class Data>
  requires EigenDense<Data> || EigenSparse<Data>
Table table_of(const Expected& expected, const char* argument, const Data& data) {
  if constexpr (EigenDense<Data>) {
    if (S == Shape::scalar || (Data::IsVectorAtCompileTime && expected.size == 1)) {
      return {length({expected.owner, argument}, data), 1, data.cols() != 1};
    }
  }
  const Table table = Data::ColsAtCompileTime == 1 ? Table{1, data.rows(), true}
                                                   : Table{data.rows(), data.cols(), false};
  if (table.columns != expected.size && expected.size != 0 && table.rows + table.columns > 0) {
    fail(ErrorKind::invalid_argument, expected.owner, ": ", argument, " is ", data.rows(), " by ",
         data.cols(), ", but one value has size ", expected.size, ", and a matrix has one per row");
  }
  return table;
}

/// The number of observations, where that can be known without consuming them.
template <class Data>
concept Countable =
    !PlainRange<Data> || std::ranges::forward_range<Data> || std::ranges::sized_range<Data>;

template <Shape S, Countable Data>
Index count_of(const Expected& expected, const char* argument, Data& data) {
  if constexpr (PlainRange<Data>) {
    return static_cast<Index>(std::ranges::distance(data));
  } else if constexpr ((EigenDense<Data> || EigenSparse<Data>) && S != Shape::other) {
    return table_of<S>(expected, argument, data).rows;
  } else {
    return 1;
  }
}

/// An Eigen object whose numbers lie in memory at regular steps.
template <class T>
concept EigenInMemory =
    EigenDense<T> && (std::remove_cvref_t<T>::Flags & Eigen::DirectAccessBit) != 0;

/// A record that is nothing but a fixed count of numbers, such as `Vector3d` or `std::array`.
template <class T>
concept PackedRecord =
    Number<T> ||
    (Contents<T>::size > 0 && sizeof(T) == std::size_t{Contents<T>::size} * sizeof(ElementOf<T>) &&
     (PlainRange<T> || std::derived_from<T, Eigen::PlainObjectBase<T>>));

template <class T>
concept RangeInMemory =
    PlainRange<T> && std::ranges::contiguous_range<T> && std::ranges::sized_range<T> &&
    (PackedRecord<std::ranges::range_value_t<T>> || MeanAndVariance<std::ranges::range_value_t<T>>);

template <class T>
concept InMemory = EigenInMemory<T> || RangeInMemory<T>;

/// Whether one observation may be several numbers side by side.
template <Shape S, InMemory Data>
inline constexpr bool may_be_row_major = [] {
  if constexpr (EigenDense<Data>) {
    // NOLINTNEXTLINE(google-readability-casting)
    return S != Shape::scalar && Data::IsRowMajor && !Data::IsVectorAtCompileTime;
  } else {
    return !Number<std::ranges::range_value_t<Data>>;
  }
}();

/// A value whose numbers are all T, in one piece of memory of its own.
template <class Value, class T>
concept HoldsArrayOf =
    Vectorisable<T> && std::same_as<decltype(std::declval<Value&>().data()), T*> &&
    (std::ranges::contiguous_range<Value> ||
     std::derived_from<Value, Eigen::PlainObjectBase<Value>>);

/// Where the numbers of such data are.
template <Shape S, InMemory Data>
auto strided(const Expected& expected, const char* argument, Data& data) {
  if constexpr (EigenDense<Data>) {
    const Table table = table_of<S>(expected, argument, data);
    const Index down = data.rowStride();
    const Index across = data.colStride();
    return Strided<std::remove_pointer_t<decltype(data.data())>>{
        data.data(), table.rows, table.columns, table.transposed ? across : down,
        table.transposed ? down : across};
  } else {
    using Record = std::remove_reference_t<std::ranges::range_reference_t<Data>>;
    const auto numbers = [] {
      if constexpr (MeanAndVariance<Record>) {
        return decltype(Record::mu){};
      } else {
        return ElementOf<Record>{};
      }
    };
    using Element =
        std::conditional_t<std::is_const_v<Record>, const decltype(numbers()), decltype(numbers())>;
    constexpr Index columns = sizeof(Record) / sizeof(Element);  // NOLINT(bugprone-sizeof-*)
    const auto rows = static_cast<Index>(std::ranges::size(data));
    if (rows > 0) {
      require_size({expected.owner, argument, 0}, columns, expected.size);
    }
    return Strided<Element>{reinterpret_cast<Element*>(std::ranges::data(data)), rows, columns,
                            columns, 1};
  }
}

}  // namespace conjugacy::detail
