#pragma once

#include <array>
#include <functional>
#include <iterator>

#include "conjugacy/batch/shape.hpp"
#include "conjugacy/core/scratch.hpp"

// Writes values, singly or from blocks, to wherever the user wants them.

namespace conjugacy::detail {

/// Somewhere with room for results: a writable Eigen object, or a range.
template <class T>
concept Destination = EigenDense<T> || std::ranges::forward_range<T>;

/// Sizes a vector, or a matrix that is symmetric, so that its storage order does not matter.
template <EigenDense Value>
CONJUGACY_INLINE void make_room(Value& value, Index size) {
  if constexpr (Value::IsVectorAtCompileTime) {
    value.resize(size);
  } else {
    value.resize(size, size);
  }
}

/// Sets one value from its numbers, `step` apart. A value whose size can change is resized.
template <class Value, Number T>
CONJUGACY_INLINE void write_value(Value&& value, Index size, const T* numbers, Index step) {
  using Plain = std::remove_cvref_t<Value>;
  if constexpr (NumberLike<Plain>) {
    value = static_cast<decltype(plain(value))>(*numbers);
  } else if constexpr (MeanAndVariance<Plain>) {
    write_value(value.mu, 1, numbers, step);
    write_value(value.sigma2, 1, numbers + step, step);

  } else if constexpr (EigenDense<Plain>) {
    make_room(value, size);
    for (Index k = 0; k < value.size(); ++k) {
      value(k) = static_cast<typename Plain::Scalar>(numbers[k * step]);
    }
  } else {
    if constexpr (requires { value.resize(1); }) {
      value.resize(static_cast<std::size_t>(size));
    }
    for (Index k = 0; auto&& entry : value) {
      write_value(entry, 1, numbers + k++ * step, step);
    }
  }
}

/// Sets `part` of each of a granule of values or fewer, a square of numbers at a time if it can.
template <std::forward_iterator Next, Number T, class Part = std::identity>
void write_values(Next first, Index size, const Block<const T>& block, Part part = {}) {
  using Reference = decltype(part(*first));
  using Value = std::remove_cvref_t<Reference>;
  Index done = 0;
  if constexpr (requires(Value value) { value.sigma; }) {
    write_values(first, size, Block<const T>{block.data, block.stride, block.rows, size},
                 [](auto& x) -> auto& { return x.mu; });
    write_values(first, size,
                 Block<const T>{block.column(size), block.stride, block.rows, size * size},
                 [](auto& x) -> auto& { return x.sigma; });
  } else if constexpr (EigenDense<Value> && HoldsArrayOf<Value, T> &&
                       std::is_lvalue_reference_v<Reference>) {
    std::array<T*, granule> rows;
    Next next = first;
    for (Index i = 0; i < block.rows; ++i, ++next) {
      make_room(part(*next), size);
      rows.data()[i] = part(*next).data();
    }
    done = transpose_rows<Towards::rows>(writable(block), rows.data());
    std::ranges::advance(first, static_cast<std::iter_difference_t<Next>>(done));
  }
  if constexpr (!requires(Value value) { value.sigma; }) {
    for (Index i = done; i < block.rows; ++i, ++first) {
      write_value(part(*first), size, &block(i, 0), block.stride);
    }
  }
}

/// Fills a destination in order.
template <Shape S, Destination Out>
class Output {
 public:
  Output(const Expected& expected, Out& out)
      : expected_(expected), out_(out), count_(count_of<S>(expected, "out", out)) {
    if constexpr (PlainRange<Out> && S != Shape::scalar) {
      require_room<std::ranges::range_value_t<Out>>();
    }
  }

  static constexpr bool is_pairs =
      requires { requires MeanAndVariance<std::ranges::range_value_t<Out>>; };

  [[nodiscard]] Index count() const { return count_; }

  /// Writes the next value.
  template <class Value>
  void put(const Value& value) {
    if constexpr (S == Shape::scalar) {
      put_block(Block<const Value>{&value, 1, 1, 1});
    } else if constexpr (S == Shape::vector) {
      expected_.size = expected_.size == 0 ? fit(value.size()) : expected_.size;
      put_block(Block<const typename Value::Scalar>{value.data(), 1, 1, value.size()});
    } else {
      *next_++ = value;
    }
  }

  /// Writes the next values.
  template <Number T>
  void put(const Block<const T>& block) {
    expected_.size = expected_.size == 0 ? fit(block.columns) : expected_.size;
    put_block(block);
  }

  /// Writes the next `rows` values, which `fill(block)` makes: in place if the layout allows.
  template <Number T, std::invocable<Block<T>> Fill>
  CONJUGACY_INLINE void put_filled(Index rows, Index columns, const Fill& fill) {
    if constexpr (InMemory<Out> && S != Shape::other) {
      const auto memory = strided<S>(expected_, "out", out_);
      if constexpr (std::same_as<decltype(memory.data), T*>) {
        if (memory.row_step == 1 && rows % granule == 0) {
          fill(Block<T>{memory.data + written_, memory.column_step, rows, columns});
          written_ += rows;
          return;
        }
      }
    }
    put_buffered<T>(rows, columns, fill);
  }

 private:
  template <Number T, std::invocable<Block<T>> Fill>
  void put_buffered(Index rows, Index columns, const Fill& fill) {
    Scratch<T, 2 * block_capacity> buffer(round_up(rows) * columns);
    const Block<T> block{buffer.data(), round_up(rows), rows, columns};
    fill(block);
    put_block(block.view());
  }

  template <Number T>
  void put_block(const Block<const T>& block) {
    if constexpr (InMemory<Out> && (S != Shape::other || is_pairs)) {
      // NOLINTNEXTLINE(google-readability-casting)
      scatter<may_be_row_major<S, Out>>(block, strided<S>(expected_, "out", out_), written_);
    } else if constexpr (EigenDense<Out>) {
      const bool transposed = table_of<S>(expected_, "out", out_).transposed;
      for (Index k = 0; k < block.rows * block.columns; ++k) {
        const Index i = written_ + k % block.rows;
        const Index j = k / block.rows;
        write_value(transposed ? out_(j, i) : out_(i, j), 1, &block(i - written_, j), 1);
      }
    } else {
      for (Index i = 0; i < block.rows; i += granule) {
        const Index rows = std::min(granule, block.rows - i);
        write_values(next_, expected_.size,
                     Block<const T>{block.data + i, block.stride, rows, block.columns});
        std::ranges::advance(next_, static_cast<std::iter_difference_t<decltype(next_)>>(rows));
      }
    }
    written_ += block.rows;
  }

  /// Checks the destination against a size that only the first value has shown.
  Index fit(Index size) { return Output({expected_.owner, size}, out_).expected_.size; }

  /// Elements of a fixed size must be of the right one.
  template <class Element>
  void require_room() const {
    if constexpr (requires { requires EigenDense<decltype(Element::mu)>; }) {
      require_room<decltype(Element::mu)>();
    } else if (const int size = Number<Element> ? 1 : Contents<Element>::size;
               size > 0 && expected_.size > 0) {
      require_size({expected_.owner, "each value of out"}, size, expected_.size);
    }
  }

  static auto start(Out& out) {
    if constexpr (PlainRange<Out>) {
      return std::ranges::begin(out);
    } else {
      return nullptr;
    }
  }

  Expected expected_;
  Out& out_;
  Index count_;
  Index written_ = 0;
  decltype(start(std::declval<Out&>())) next_ = start(out_);
};

}  // namespace conjugacy::detail
