// Reads observations: one in any form, a braced list of them, or two columns side by side.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/tags.hpp"
#include "conjugacy/inference/refusal.hpp"
#include "conjugacy/math/padded.hpp"

namespace conjugacy {

namespace detail {

// NOLINTBEGIN(*-explicit-*)

/// A braced list of observations, or the parts of just one. It does not allocate.
template <class Entry, class First = double, class Others = double>
class OneOrMany {
 public:
  OneOrMany(std::initializer_list<Entry> many) : many_(std::data(many)), size_(std::ssize(many)) {}

  template <class A = First, class B>
    requires std::constructible_from<Entry, const A&, const B&>
  OneOrMany(const A& a, const B& b) : one_(std::in_place, a, b) {}

  template <class A = First, class B = Others, class C = Others>
    requires std::constructible_from<Entry, const A&, const B&, const C&>
  OneOrMany(const A& a, const B& b, const C& c) : one_(std::in_place, a, b, c) {}

  [[nodiscard]] const Entry* begin() const { return one_ ? &*one_ : many_; }
  [[nodiscard]] const Entry* end() const { return begin() + size_; }

 private:
  std::optional<Entry> one_;
  const Entry* many_ = nullptr;
  Index size_ = 1;
};

// NOLINTEND(*-explicit-*)

/// Two things side by side, as `observations` gives them.
template <class T>
concept Paired = requires(const T& x) {
  x.first;
  x.second;
};

/// The number in an entry of a first column, which is a row of one if that column was a matrix.
template <class X>
auto only_number(const X& x) {
  if constexpr (Number<X>) {
    return x;
  } else {
    require_size({"observations", "a row of the first column"}, x.size(), 1);
    return x(0);
  }
}

/// A vector whose entries are of type T, and adjacent.
template <class X, class T>
concept Contiguous = std::same_as<decltype(std::declval<const X&>().data()), const T*> &&
                     (std::ranges::contiguous_range<X> ||
                      (X::IsVectorAtCompileTime != 0 && X::InnerStrideAtCompileTime == 1));

/// A vector observation, read into padded memory and checked.
template <Scalar T, int D>
struct PaddedRow {
  PaddedScratch<T, D> numbers;
  Index size;
  Refusal refusal;

  /// Each entry must pass `is_valid`. There is room for `more` after them.
  template <class X, std::predicate<T> Valid>
  CONJUGACY_INLINE PaddedRow(const X& x, Index count, const Valid& is_valid, const char* rule,
                             Index more = 0)
      : numbers(padded_size(count + more)), size(count), refusal(copy(x)) {
    T* const row = numbers.data();
    std::fill(row + size, row + padded_size(size + more), T{0});
    if (!refusal && !std::all_of(row, row + size, is_valid)) [[unlikely]] {
      const T* const nan = std::find_if(row, row + size, is_nan<T>);  // ahead of any other fault
      const T* const bad = nan < row + size ? nan : std::find_if_not(row, row + size, is_valid);
      refusal = Refusal::of_value(*bad, rule, bad - row);
    }
  }

  [[nodiscard]] Vector<T, D> vector() const { return Vector<T, D>::Map(numbers.data(), size); }

 private:
  template <class X>
  CONJUGACY_INLINE Refusal copy(const X& x) {
    constexpr Parameter observation{"Statistics", "the observation"};
    if constexpr (NumberLike<X>) {
      return copy(std::array{plain(x)});
    } else {
      if constexpr (EigenDense<X>) {
        if (x.rows() > 1 && x.cols() > 1) {
          return {Fault::matrix, static_cast<double>(x.rows()), "", x.cols()};
        }
      }
      if (const Index found = length(observation, x); found != size) {
        return Refusal::of_size(found, size);
      }
      if constexpr (D < 0 && Contiguous<X, T>) {
        if (size > few_coordinates) {  // in whole packs, which a load can then follow
          std::copy_n(x.data(), size, numbers.data());
          return {};
        }
      }
      read_vector(observation, x, size, numbers.data());
      return {};
    }
  }
};

/// `is_finite`, as an object that inlines.
inline constexpr auto finite = []<Scalar T>(T x) { return is_finite(x); };

/// A column that `observations` can read in any order.
template <class T>
concept Column = EigenDense<T> || std::ranges::random_access_range<T>;

/// A function from an index to an entry of a column. It refers to an lvalue, and keeps an rvalue.
template <bool ByRow, Column T>
auto column_reader(T&& column) {
  using Plain = std::remove_cvref_t<T>;
  const auto held = [&] {
    if constexpr (requires {
                    requires EigenDense<T> && (Plain::Flags & Eigen::DirectAccessBit) == 0;
                  }) {
      return std::make_shared<const typename Plain::PlainObject>(column);
    } else if constexpr (std::is_lvalue_reference_v<T>) {
      return &column;
    } else {
      return std::make_shared<const Plain>(std::forward<T>(column));
    }
  }();
  return [held](Index i) {
    if constexpr (requires { requires ByRow && !Plain::IsVectorAtCompileTime; }) {
      return held->row(i);
    } else if constexpr (EigenDense<T>) {
      return held->cols() == 1 ? held->coeff(i, 0) : held->coeff(0, i);
    } else if constexpr (NumberLike<std::ranges::range_value_t<T>>) {
      return plain(std::ranges::begin(*held)[i]);
    } else {
      const auto& entry = std::ranges::begin(*held)[i];
      return std::ranges::subrange(std::ranges::begin(entry), std::ranges::end(entry));
    }
  };
}

}  // namespace detail

/// Pairs two columns into a batch: features (one row each) and responses, successes and trials,
/// counts and exposures, or values and variances. Named arguments must outlive the result.
template <detail::Column A, detail::Column B>
[[nodiscard]] auto observations(A&& first, B&& second) {
  const Index count = detail::length({"observations", "the second column"}, second);
  Index rows = 0;
  if constexpr (detail::EigenDense<A>) {
    rows = std::remove_cvref_t<A>::IsVectorAtCompileTime ? first.size() : first.rows();
  } else {
    rows = std::ranges::distance(first);
  }
  detail::require_size({"observations", "the second column"}, count, rows);
  return std::views::iota(Index{0}, count) |
         std::views::transform([a = detail::column_reader<true>(std::forward<A>(first)),
                                b = detail::column_reader<false>(std::forward<B>(second))](
                                   Index i) { return std::pair(a(i), b(i)); });
}

}  // namespace conjugacy
