#pragma once

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/scratch.hpp"

namespace conjugacy {

/// A label written as a vector with a single 1. It keeps only the position, not the vector.
class OneHot {
 public:
  /// Takes any vector. One that is not one-hot is a point outside every support.
  template <detail::VectorLike V = detail::BracedVector<>>
  explicit OneHot(const V& indicators) : size_(detail::length({"OneHot", "v"}, indicators)) {
    detail::Scratch<double, 256> entries(size_);
    detail::read_vector({"OneHot", "v"}, indicators, size_, entries.data());
    Index others = size_;
    for (Index i = 0; i < size_; ++i) {
      if (detail::is_nan(entries[i])) {
        label_ = entries[i];
        return;
      }
      others -= entries[i] == 0 ? 1 : 0;
      label_ = entries[i] == 1 ? static_cast<double>(i) : label_;
    }
    label_ = others == 1 ? label_ : -1;
  }

  /// `OneHot{0, 1, 0}`.
  OneHot(detail::BracedVector<> indicators)  // NOLINT(*-explicit-*)
      : OneHot(std::ranges::subrange(indicators.begin(), indicators.end())) {}

  /// The number of labels.
  [[nodiscard]] Index size() const { return size_; }

  /// The position of the 1; -1 if the vector is not one-hot, and NaN if it holds a NaN.
  [[nodiscard]] double label() const { return label_; }

 private:
  Index size_;
  double label_ = -1;
};

namespace detail {

/// A label in either of its forms.
struct AnyLabel {
  double value;
  Index size = -1;  // of its one-hot vector, if it came as one

  template <Number T>
  AnyLabel(T x) : value(static_cast<double>(x)) {}                 // NOLINT(*-explicit-*)
  AnyLabel(const OneHot& x) : value(x.label()), size(x.size()) {}  // NOLINT(*-explicit-*)

  [[nodiscard]] bool fits(Index labels) const { return size < 0 || size == labels; }
};

/// Whether x is one of 0, 1, ..., size - 1.
template <Number T>
CONJUGACY_INLINE bool is_label(T x, Index size) {
  if constexpr (std::integral<T>) {
    return static_cast<std::uint64_t>(x) < static_cast<std::uint64_t>(size);
  } else {
    return x >= 0 && widen(x) < static_cast<Wide<T>>(size) &&
           static_cast<T>(static_cast<Index>(x)) == x;
  }
}

}  // namespace detail
}  // namespace conjugacy
