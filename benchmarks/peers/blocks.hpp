// Walks a contest's data in blocks, so that a peer's temporaries stay in cache.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <concepts>
#include <string>

#include "contest/contest.hpp"
#include "contest/eigen_views.hpp"

namespace bench {

inline constexpr Index block_rows = 512;

template <Number T>
using Column = Eigen::Array<T, dynamic, 1>;

template <std::invocable<Index, Index> Body>
void for_each_block(Index count, Body body, Index step = block_rows) {
  for (Index first = 0; first < count; first += step) {
    body(first, std::min(step, count - first));
  }
}

/// Enters `densities(first, rows)`, an array expression, stored or summed as the contest asks.
template <std::floating_point Real, std::invocable<Index, Index> Densities>
void add_blocks(Contest& contest, const std::string& method, Densities densities) {
  const Index count = contest.form.count;
  if (contest.operation == "log_likelihood") {
    contest.add_sum(method, [=]() mutable {
      double sum = 0;
      for_each_block(count, [&](Index first, Index rows) { sum += densities(first, rows).sum(); });
      return sum;
    });
    return;
  }
  contest.add<Real>(method, [=, out = contest.output<Real>()]() mutable {
    for_each_block(count, [&](Index first, Index rows) {
      Column<Real>::Map(out + first, rows) = densities(first, rows);
    });
  });
}

/// Calls `body` with `block(first, rows)`, which gives those rows of the input as a matrix.
///
/// A range of fixed-size vectors is contiguous, so it is mapped. Others have to be gathered.
template <std::floating_point Real, int D = dynamic, std::copy_constructible Body>
void with_row_blocks(const Contest& contest, Body body) {
  const auto slices = [](auto table) {
    return [table](Index first, Index rows) { return table.middleRows(first, rows); };
  };
  if (contest.form.layout == Layout::columns) {
    body(slices(input_table<Real, D>(contest)));
  } else if constexpr (std::same_as<Real, double>) {
    if (contest.form.layout == Layout::rows || contest.form.fixed) {
      body(slices(input_table<Real, D, Eigen::RowMajor>(contest)));
    } else if constexpr (D == dynamic) {
      using Rows = Table<Real, dynamic, Eigen::RowMajor>;
      body([range = input_range<Real>(contest), gathered = Rows(block_rows, contest.input_width)](
               Index first, Index rows) mutable {
        for (Index row = 0; row < rows; ++row) {
          gathered.row(row) = range.begin()[first + row];
        }
        const Real* data = gathered.data();
        const auto table = Rows::Map(data, rows, gathered.cols());
        return table.middleRows(0, rows);
      });
    }
  }
}

}  // namespace bench
