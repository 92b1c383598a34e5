// Observations that carry something known about themselves.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/tags.hpp"

namespace conjugacy {

// NOLINTBEGIN(*-explicit-*)

/// One observation of a `Binomial`: `{30, Trials{1000}}`.
template <Scalar Real = double>
struct BinomialCount {
  Wide<Real> successes;
  Wide<Real> trials;

  template <Number K, Number N>
  BinomialCount(K k, Trials<N> n)
      : successes(static_cast<Wide<Real>>(k)), trials(static_cast<Wide<Real>>(n.value)) {}
};

/// One observation of a `Poisson`: a count, or `{count, Exposure{t}}`.
template <Scalar Real = double>
struct PoissonCount {
  Wide<Real> count;
  Wide<Real> exposure;

  template <Number K, Number E = double>
  PoissonCount(K k, Exposure<E> t = {1})
      : count(static_cast<Wide<Real>>(k)), exposure(static_cast<Wide<Real>>(t.value)) {}
};

/// One observation of an `Exponential`: the time of an event, or `Censored{time}`.
template <Scalar Real = double>
struct Lifetime {
  Wide<Real> time;
  bool is_censored = false;

  template <Number X>
  Lifetime(X x) : time(static_cast<Wide<Real>>(x)) {}
  template <Number X>
  Lifetime(Censored<X> x) : time(static_cast<Wide<Real>>(x.value)), is_censored(true) {}
};

/// One observation of a `NormalKnownVariance`: `{value, Variance{v}}`.
template <Scalar Real = double>
struct NoisyValue {
  Wide<Real> value;
  Wide<Real> variance;

  template <Number X, Number V>
  NoisyValue(X x, Variance<V> v)
      : value(static_cast<Wide<Real>>(x)), variance(static_cast<Wide<Real>>(v.value)) {}
};

/// One observation of a `LinearRegression`: `{features, response}`.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct RegressionRow {
  Vector<Real, D> features;
  Real response;
};

namespace detail {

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
