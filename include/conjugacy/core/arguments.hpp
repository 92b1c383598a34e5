#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <initializer_list>
#include <ranges>
#include <vector>

#include "conjugacy/core/concepts.hpp"
#include "conjugacy/core/error.hpp"

// Reads one vector or matrix, in whatever form the user holds it.

namespace conjugacy {

/// The column vector that the library stores and returns.
template <Number T, int D = Eigen::Dynamic>
using Vector = Eigen::Matrix<T, D, 1>;

/// The square matrix that the library stores and returns.
template <Number T, int D = Eigen::Dynamic>
using Matrix = Eigen::Matrix<T, D, D>;

namespace detail {

/// One entry of a braced list. It lets `{1, 0.5, n}` mix types with no narrowing error.
template <Scalar Real>
struct Listed {
  template <Number T>
  constexpr Listed(T x) : value(static_cast<Real>(x)) {}  // NOLINT(*-explicit-*)
  Real value;
};

// A braced argument deduces no type, so functions name these as their default.
template <Scalar Real = double>
using BracedVector = std::initializer_list<Listed<Wide<Real>>>;
template <Scalar Real = double>
using BracedMatrix = std::initializer_list<BracedVector<Real>>;

/// The number in an element of a range.
template <Number T>
constexpr T plain(T x) {
  return x;
}
template <Scalar Real>
constexpr Real plain(Listed<Real> x) {
  return x.value;
}
inline bool plain(std::vector<bool>::reference x) { return x; }
template <class T>  // libc++ has a second proxy, for a const std::vector<bool>
  requires(std::is_class_v<T> && std::same_as<T, std::vector<bool>::const_reference>)
bool plain(T x) {
  return x;
}

/// A number, or a proxy for one.
template <class T>
concept NumberLike = requires(T x) { detail::plain(x); };

/// Anything that holds one vector of numbers.
template <class T>
concept VectorLike =
    EigenDense<T> || (std::ranges::forward_range<const std::remove_cvref_t<T>> &&
                      NumberLike<std::ranges::range_value_t<const std::remove_cvref_t<T>>>);

/// A diagonal, triangular or self-adjoint view of Eigen's.
template <class T>
concept EigenView = requires(const T& x) { x.toDenseMatrix(); };

/// Anything that holds one matrix of numbers: an Eigen object, or a range of rows.
template <class T>
concept MatrixLike =
    EigenDense<T> || EigenView<T> ||
    (std::ranges::forward_range<const T> && VectorLike<std::ranges::range_value_t<const T>>);

/// The numbers inside an argument: their type, and its size where the type tells.
template <class T>
struct Contents {
  using type = T;
  static constexpr int size = Eigen::Dynamic;
};
template <Scalar Real>
struct Contents<Listed<Real>> : Contents<Real> {};
template <EigenDense T>
struct Contents<T> {
  using type = typename T::Scalar;
  static constexpr int size = T::IsVectorAtCompileTime ? static_cast<int>(T::SizeAtCompileTime)
                                                       : static_cast<int>(T::RowsAtCompileTime);
};
template <EigenView T>
struct Contents<T> : Contents<decltype(std::declval<T>().toDenseMatrix())> {};
template <PlainRange T>
struct Contents<T> {
  using type = typename Contents<std::ranges::range_value_t<T>>::type;
  static constexpr int size = [] {
    if constexpr (requires { std::tuple_size<T>::value; }) {
      return static_cast<int>(std::tuple_size_v<T>);
    } else {
      return Eigen::Dynamic;
    }
  }();
};

template <class T>
using ElementOf = typename Contents<std::remove_cvref_t<T>>::type;

/// What deduction guides choose for `Real` and `D`, from the constructor's arguments.
template <class... Ts>
using RealOf = DeducedReal<ElementOf<Ts>...>;
template <class... Ts>
inline constexpr int size_of = std::max({Contents<std::remove_cvref_t<Ts>>::size...});

/// Reads an Eigen expression entry by entry. `x(i, j)` would redo a product for each entry.
template <EigenDense T>
class Entries {
 public:
  explicit Entries(const T& x) : evaluator_(x.derived()) {}
  auto operator()(Index row, Index column) const { return evaluator_.coeff(row, column); }

 private:
  using Derived = std::remove_cvref_t<decltype(std::declval<const T&>().derived())>;
  Eigen::internal::evaluator<Derived> evaluator_;
};

/// The number of entries of a vector. A matrix with several rows and columns is refused.
template <VectorLike T>
Index length(Parameter parameter, const T& x) {
  if constexpr (EigenDense<T>) {
    if (x.rows() > 1 && x.cols() > 1) [[unlikely]] {
      fail(ErrorKind::invalid_argument, parameter, " is a ", x.rows(), " by ", x.cols(),
           " matrix, but must be a vector");
    }
    return x.size();
  } else {
    return static_cast<Index>(std::ranges::distance(x));
  }
}

/// Copies a vector that must have `size` entries to every `step`-th place of `out`.
template <VectorLike T, Number To>
void read_vector(Parameter parameter, const T& x, Index size, To* out, Index step = 1) {
  require_size(parameter, length(parameter, x), size);
  if constexpr (EigenDense<T>) {
    const Entries<T> entries(x);
    for (Index i = 0; i < size; ++i) {
      out[i * step] = static_cast<To>(x.cols() == 1 ? entries(i, 0) : entries(0, i));
    }
  } else {
    Index i = 0;
    for (const auto& entry : x) {
      out[i++ * step] = static_cast<To>(plain(entry));
    }
  }
}

/// The size that a new object takes: D if that is fixed, and never 0.
template <int D>
Index checked_size(Parameter parameter, Index size) {
  if (D != Eigen::Dynamic) {
    require_size(parameter, size, D);
  } else if (size < 1) {
    fail(ErrorKind::invalid_argument, parameter, " has size ", size,
         ", but must have size 1 or more");
  }
  return size;
}

/// A vector whose entries are still to be set.
template <Number T, int D>
Vector<T, D> sized_vector(Index size) {
  if constexpr (D == 1) {  // `Vector(size)` would take the size for the value
    return Vector<T, D>::Zero();
  } else {
    return Vector<T, D>(size);
  }
}

template <Number T, int D, VectorLike From>
Vector<T, D> to_vector(Parameter parameter, const From& x, Index size) {
  auto result = sized_vector<T, D>(size);
  read_vector(parameter, x, size, result.data());
  return result;
}

/// Reads a vector parameter, and checks each entry with `Rule(parameter, entry)`.
template <Scalar Real, int D, Real (*Rule)(Parameter, Real), VectorLike From>
Vector<Real, D> vector_parameter(Parameter parameter, const From& x) {
  auto result = to_vector<Real, D>(parameter, x, checked_size<D>(parameter, length(parameter, x)));
  for (Index i = 0; i < result.size(); ++i) {
    Rule(parameter[i], result[i]);
  }
  return result;
}

template <MatrixLike T>
Index row_count(const T& x) {
  if constexpr (EigenDense<T> || EigenView<T>) {
    return x.rows();
  } else {
    return static_cast<Index>(std::ranges::distance(x));
  }
}

template <MatrixLike T>
Index column_count(Parameter parameter, const T& x) {
  if constexpr (EigenDense<T> || EigenView<T>) {
    return x.cols();
  } else {
    return row_count(x) == 0 ? 0 : length(parameter, *std::ranges::begin(x));
  }
}

/// Reads a matrix that must be `rows` by `size`.
template <Scalar Real, int Rows, int D, MatrixLike From>
Eigen::Matrix<Real, Rows, D> to_rectangle(Parameter parameter, const From& x, Index rows,
                                          Index size) {
  const auto require_columns = [&](Index columns) {
    if (row_count(x) != rows || columns != size) {
      fail(ErrorKind::invalid_argument, parameter, " is ", row_count(x), " by ", columns,
           ", but must be ", rows, " by ", size);
    }
  };
  // Sizes are checked before anything is allocated, since they may come from a file.
  require_columns(column_count(parameter, x));
  if constexpr (!EigenDense<From> && !EigenView<From>) {
    for (const auto& row : x) {
      require_columns(length(parameter, row));
    }
  }
  Eigen::Matrix<Real, Rows, D> result;
  result.resize(rows, size);
  if constexpr (EigenView<From>) {
    result = to_rectangle<Real, Rows, D>(parameter, x.toDenseMatrix(), rows, size);
  } else if constexpr (EigenDense<From>) {
    const Entries<From> entries(x);
    for (Index j = 0; j < size; ++j) {
      for (Index i = 0; i < rows; ++i) {
        result(i, j) = static_cast<Real>(entries(i, j));
      }
    }
  } else {
    for (Index i = 0; const auto& row : x) {
      read_vector(parameter, row, size, &result(i++, 0), result.colStride());
    }
  }
  return result;
}

/// The same for a square one.
template <Scalar Real, int D, MatrixLike From>
Matrix<Real, D> to_matrix(Parameter parameter, const From& x, Index size) {
  return to_rectangle<Real, D, D>(parameter, x, size, size);
}

/// The number of rows of a matrix, where its type tells.
template <MatrixLike T>
inline constexpr int rows_of = [] {
  if constexpr (EigenDense<T> || EigenView<T>) {
    return static_cast<int>(T::RowsAtCompileTime);
  } else {
    return Contents<T>::size;
  }
}();

/// The vector whose i-th entry is `entry(i)`, rounded to T.
template <Number T, int D, std::invocable<Index> F>
Vector<T, D> make_vector(Index size, const F& entry) {
  auto result = sized_vector<T, D>(size);
  for (Index i = 0; i < size; ++i) {
    result[i] = static_cast<T>(entry(i));
  }
  return result;
}

/// The symmetric matrix whose lower triangle is `entry(i, j)`, rounded to T.
template <Scalar T, int D, std::invocable<Index, Index> F>
Matrix<T, D> make_symmetric(Index size, const F& entry) {
  Matrix<T, D> result;
  result.resize(size, size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i < size; ++i) {
      result(j, i) = result(i, j) = static_cast<T>(entry(i, j));
    }
  }
  return result;
}

}  // namespace detail
}  // namespace conjugacy
