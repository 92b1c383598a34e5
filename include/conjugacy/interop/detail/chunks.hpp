// Cuts data into chunks whose bounds depend on the data alone, never on the number of threads.
#pragma once

#include <algorithm>
#include <ranges>
#include <type_traits>

#include "conjugacy/batch/shape.hpp"
#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/block.hpp"

namespace conjugacy::detail {

/// Whether threads can each write their own part. Neighbours in a `std::vector<bool>` share a word.
template <class Out>
concept WritableInParts =
    EigenInMemory<Out> || (PlainRange<Out> && std::ranges::random_access_range<Out> &&
                           std::is_lvalue_reference_v<std::ranges::range_reference_t<Out>>);

template <class Data>
concept ReadableInParts =
    EigenDense<Data> || (PlainRange<Data> && std::ranges::random_access_range<Data>);

/// The bounds of the chunks of `count` values.
struct Chunks {
  Index count;
  Index rows;

  /// About 65536 numbers a chunk: enough to repay a task, and few enough to share the work evenly.
  static Chunks of(Index count, Index numbers_per_value, Index fewest_rows = 0) {
    constexpr Index numbers = 65536;
    const Index rows = std::max(numbers / std::max<Index>(numbers_per_value, 1), fewest_rows);
    return {count, round_up(std::max<Index>(rows, 1), 4 * granule)};
  }

  [[nodiscard]] Index size() const { return (count + rows - 1) / rows; }
  [[nodiscard]] Index first(Index chunk) const { return chunk * rows; }
  [[nodiscard]] Index length(Index chunk) const { return std::min(rows, count - first(chunk)); }
};

/// A function that gives a view of `rows` values from `first`. Threads may call it at once.
template <Shape S, ReadableInParts Data>
auto slicer(const Expected& expected, const char* argument, Data& data) {
  if constexpr (PlainRange<Data>) {
    return [start = std::ranges::begin(data)](Index first, Index rows) {
      using Step = std::ranges::range_difference_t<Data>;
      return std::ranges::subrange(start + static_cast<Step>(first),
                                   start + static_cast<Step>(first + rows));
    };
  } else {
    using Part = Eigen::Matrix<typename Data::Scalar, Eigen::Dynamic,
                               S == Shape::scalar ? 1 : Eigen::Dynamic>;
    if constexpr (EigenInMemory<Data>) {
      return [whole = strided<S>(expected, argument, data)](Index first, Index rows) {
        using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
        return Part::Map(&whole(first, 0), rows, whole.columns,
                         Steps(whole.column_step, whole.row_step));
      };
    } else {  // one evaluator, since a block of a product would compute all of it again
      return [table = table_of<S>(expected, argument, data),
              entries = Entries<std::remove_const_t<Data>>(data)](Index first, Index rows) {
        return Part::NullaryExpr(rows, table.columns, [&, first](Index i, Index j) {
          return table.transposed ? entries(j, first + i) : entries(first + i, j);
        });
      };
    }
  }
}

}  // namespace conjugacy::detail
