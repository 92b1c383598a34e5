#pragma once

#include <functional>
#include <span>

#include "conjugacy/batch/shape.hpp"
#include "conjugacy/core/scratch.hpp"

// The one driver that turns every form of data into single values, or into blocks.

namespace conjugacy::detail {

/// Calls `visit(x, index)` for each observation: x is a number, a vector, or the element as it is.
template <Shape S, class Data, class Visit>
void for_each_value(const Expected& expected, Data& data, const Visit& visit) {
  const auto pass = [&]<class X>(const X& x, Index i) {
    if constexpr (!NumberLike<X>) {
      visit(x, i);
    } else if constexpr (S == Shape::vector) {
      visit(std::array{plain(x)}, i);
    } else {
      visit(plain(x), i);
    }
  };
  if constexpr (PlainRange<Data>) {
    Index i = 0;
    for (auto&& x : data) {
      pass(x, i++);
    }
  } else if constexpr (EigenDense<Data> && S != Shape::other) {
    using Element = typename Data::Scalar;
    const Table table = table_of<S>(expected, "data", data);
    const Entries<std::remove_const_t<Data>> entries(data);
    Scratch<Element, 64> row(table.columns);
    for (Index i = 0; i < table.rows; ++i) {
      for (Index j = 0; j < table.columns; ++j) {
        row[j] = table.transposed ? entries(j, i) : entries(i, j);
      }
      if constexpr (S == Shape::scalar) {
        visit(row[0], i);
      } else {
        visit(std::span<const Element>(row.data(), static_cast<std::size_t>(table.columns)), i);
      }
    }
  } else if constexpr (EigenSparse<Data> && S == Shape::vector) {
    const Table table = table_of<S>(expected, "data", data);
    const auto pass_each = [&](const auto& by_observation) {
      for (Index i = 0; i < table.rows; ++i) {
        visit(by_observation.innerVector(i), i);
      }
    };
    if constexpr (Data::IsVectorAtCompileTime) {
      visit(data, 0);
    } else if constexpr (Data::IsRowMajor) {
      pass_each(data.eval());
    } else {  // a row is scattered over all the columns, so they are sorted once
      pass_each(typename Data::PlainObject(data.transpose()));
    }
  } else {
    pass(data, 0);
  }
}

/// Puts one observation in a row of a block.
template <class X, Number T>
CONJUGACY_INLINE void read_row(Parameter parameter, const X& x, const Block<T>& block, Index row) {
  if constexpr (Number<X>) {
    block(row, 0) = static_cast<T>(x);
  } else if constexpr (MeanAndVariance<X>) {
    block(row, 0) = static_cast<T>(x.mu);
    block(row, 1) = static_cast<T>(x.sigma2);
  } else if constexpr (requires { typename X::writes_itself; }) {
    x.write(parameter, block.columns, &block(row, 0), block.stride);
  } else {
    read_vector(parameter, x, block.columns, &block(row, 0), block.stride);
  }
}

/// Reads observations into a block, in order. Vectors that stay where they are wait for a granule
/// of them, which is then transposed at once.
template <Number T, class Data>
struct RowReader {
  static constexpr bool waits = requires(Data& data) {
    requires PlainRange<Data> && std::ranges::forward_range<Data>;
    requires std::is_lvalue_reference_v<std::ranges::range_reference_t<Data>>;
    requires HoldsArrayOf<std::ranges::range_value_t<Data>, T>;
  };

  Block<T> block;
  std::array<T*, waits ? granule : 0> waiting{};

  template <class X>
  CONJUGACY_INLINE void read(Parameter parameter, const X& x, Index row) {
    if constexpr (waits) {
      require_size(parameter, length(parameter, x), block.columns);
      waiting.data()[row % granule] = const_cast<T*>(x.data());
      if ((row + 1) % granule == 0) {
        move(row + 1 - granule, granule);
      }
    } else {
      read_row(parameter, x, block, row);
    }
  }

  void finish([[maybe_unused]] Index rows) {
    if constexpr (waits) {
      move(rows / granule * granule, rows % granule);
    }
  }

  void move(Index first, Index rows) {
    const Block<T> part{block.data + first, block.stride, rows, block.columns};
    for (Index i = transpose_rows<Towards::block>(part, waiting.data()); i < rows; ++i) {
      for (Index j = 0; j < part.columns; ++j) {
        part(i, j) = waiting.data()[i][j];
      }
    }
  }
};

/// Repeats the last row to the end of its granule, so that kernels meet no stray values.
template <Number T>
void pad(const Block<T>& block) {
  for (Index j = 0; j < block.columns; ++j) {
    std::fill(&block(block.rows, j), block.column(j) + round_up(block.rows),
              block(block.rows - 1, j));
  }
}

/// The most rows in a block: when they must be copied, and when they are used where they lie.
struct BlockRows {
  Index copied;
  Index in_place = 4096;
};

/// Calls `visit(block, first_row)` for blocks of T that cover the data in order. `as_row` makes a
/// row of an observation that has parts.
template <Number T, Shape S, class Data, std::invocable<Block<const T>, Index> Visit,
          class AsRow = std::identity>
CONJUGACY_INLINE void for_each_block(const Expected& expected, Data& data, BlockRows most,
                                     const Visit& visit,
                                     [[maybe_unused]] const AsRow& as_row = {}) {
  if constexpr (InMemory<Data>) {
    const auto found = strided<S>(expected, "data", data);
    using Element = std::remove_cvref_t<decltype(*found.data)>;
    const Strided<const Element> source{found.data, found.rows, found.columns, found.row_step,
                                        found.column_step};
    Index first = 0;
    if constexpr (std::same_as<Element, T>) {
      const Index whole = source.row_step == 1 ? source.rows / granule * granule : 0;
      for (Index rows = 0; first < whole; first += rows) {
        rows = std::min(most.in_place, whole - first);
        visit(Block<const T>{source.data + first, source.column_step, rows, source.columns}, first);
      }
    }
    if (first < source.rows) {
      const Index stride = std::min(most.copied, round_up(source.rows - first));
      Scratch<T, block_capacity> buffer(stride * source.columns);
      for (; first < source.rows; first += stride) {
        const Block<T> block{buffer.data(), stride, std::min(stride, source.rows - first),
                             source.columns};
        // NOLINTNEXTLINE(google-readability-casting)
        gather<may_be_row_major<S, Data>>(source, first, block);
        pad(block);
        visit(block.view(), first);
      }
    }
  } else {
    Scratch<T, block_capacity> buffer(most.copied * expected.size);
    const Block<T> block{buffer.data(), most.copied, 0, S == Shape::scalar ? 1 : expected.size};
    Index first = 0;
    const auto flush = [&](Index rows) {
      const Block<T> filled{block.data, block.stride, rows, block.columns};
      pad(filled);
      visit(filled.view(), std::exchange(first, first + rows));
    };
    Index filled = 0;
    RowReader<T, Data> reader{block};
    for_each_value<S>(expected, data, [&](const auto& x, Index i) CONJUGACY_INLINE_LAMBDA {
      reader.read({expected.owner, "data", i}, as_row(x), filled);
      if (++filled == block.stride) {
        flush(std::exchange(filled, 0));
      }
    });
    reader.finish(filled);
    if (filled > 0) {
      flush(filled);
    }
  }
}

/// One row of a block, as a vector.
template <Number T>
auto row_of(const Block<const T>& block, Index i) {
  return Eigen::Map<const Vector<T>, 0, Eigen::InnerStride<>>(&block(i, 0), block.columns,
                                                              Eigen::InnerStride<>(block.stride));
}

}  // namespace conjugacy::detail
