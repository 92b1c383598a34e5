#pragma once

#include <span>

#include "conjugacy/inference/stores/products.hpp"
#include "conjugacy/inference/summary.hpp"
#include "conjugacy/inference/traits.hpp"

namespace conjugacy {

/// One observation of a `LinearRegression`: `{features, response}`.
template <Scalar Real = double, int D = Eigen::Dynamic>
struct RegressionRow {
  Vector<Real, D> features;
  Real response;

  /// The members, by name.
  [[nodiscard]] auto fields() const {
    return std::tuple{field<"features">(features), field<"response">(response)};
  }
};

namespace detail {

/// `{features, response}` in braces, held on the stack.
template <Scalar T, int D>
class ListedRow {
  Index size_;
  Scratch<T, vector_capacity<D>> numbers_;

 public:
  std::span<const T> features{numbers_.data(), static_cast<std::size_t>(size_)};
  T response;

  template <VectorLike X = BracedVector<T>, Number Y>
  ListedRow(const X& x, Y y)
      : size_(length({"LinearRegression", "the features"}, x)),
        numbers_(size_),
        response(static_cast<T>(y)) {
    read_vector({"LinearRegression", "the features"}, x, size_, numbers_.data());
  }
};

/// The features and the response of a row in either form, where they lie.
template <Scalar T, class X>
struct RowView {
  using writes_itself = void;
  const X& x;

  [[nodiscard]] const auto& features() const {
    if constexpr (Paired<X>) {
      return x.first;
    } else {
      static_assert(requires { x.features; }, "write {features, response}, or observations(X, y)");
      return x.features;
    }
  }
  [[nodiscard]] T response() const {
    if constexpr (Paired<X>) {
      return static_cast<T>(x.second);
    } else {
      return static_cast<T>(x.response);
    }
  }

  /// Writes the row to every `step`-th place of `out`.
  CONJUGACY_INLINE void write(Parameter parameter, Index size, T* out, Index step) const {
    if constexpr (NumberLike<decltype(features())>) {
      read_vector(parameter, std::array{plain(features())}, size - 1, out, step);
    } else {
      read_vector(parameter, features(), size - 1, out, step);
    }
    out[(size - 1) * step] = response();
  }
};

/// The weighted sum of z z', over rows z = (features, response).
template <Scalar T, int D>
struct RegressionRows
    : Summary<RegressionRows<T, D>, ListedRow<T, D>, Sums<T>, protocol::Products<T, D>> {
  using RegressionRows::Summary::Summary;
  using braced_type = OneOrMany<ListedRow<T, D>, BracedVector<T>>;
  static constexpr const char* owner = "LinearRegression";

  struct Point : PaddedRow<T, one_more<D>> {
    template <class X>
    CONJUGACY_INLINE Point(const RowView<T, X>& row, Index features)
        : PaddedRow<T, one_more<D>>(row.features(), features, finite, "finite", 1) {
      const T y = this->numbers[features] = row.response();
      if (!is_finite(y) && (!this->refusal || (is_nan(y) && this->refusal.kind == Fault::value))) {
        this->refusal = Refusal::of_part(y, "its response, but that must be finite");
      }
    }
  };

  template <class X>
  static RowView<T, X> as_row(const X& x) {
    return {x};
  }
  CONJUGACY_INLINE static Point read(const auto& x, Index size) { return {as_row(x), size}; }
  static protocol::Rows<T> entry(const Point& x) { return {x.numbers.data(), 1}; }
  static RegressionRow<T, D> keep(const auto& x, Index size) {
    const Point point = read(x, size);
    return {Vector<T, D>::Map(point.numbers.data(), size), point.numbers.data()[size]};
  }
  template <class X>
  static Index size_of(const X& x) {
    if constexpr (NumberLike<decltype(as_row(x).features())>) {
      return 1;
    } else {
      return length({"fit_mle", "the first observation"}, as_row(x).features());
    }
  }

  template <class Element>
  using block_type = T;
  /// No power of two, whose columns would crowd the cache.
  static BlockRows block_rows(Index /*size*/, bool /*removable*/) { return {17 * granule}; }
  static bool add_block(auto& store, Tally<T>* /*sums*/, const auto& block, const auto& weights,
                        bool /*removable*/) {
    return block.rows > granule / 2 && store.add_block(block, weights);
  }
};

}  // namespace detail
}  // namespace conjugacy
