#pragma once

#include "conjugacy/core/one_hot.hpp"
#include "conjugacy/inference/blocks/row_weights.hpp"

namespace conjugacy::detail {

/// A weight as a part on a coarse grid, whose sums are exact, and the rest.
template <Scalar T>
struct GridParts {
  T coarse;
  T fine;

  CONJUGACY_INLINE void operator+=(const GridParts& other) {
    coarse += other.coarse;
    fine += other.fine;
  }
};

/// Calls `add(label, weight)`, with a `Tally`, for the labels of a column. False, with no call, if
/// one is not a label.
template <Number Element, Scalar T, bool Given, std::invocable<Index, Tally<T>> Add>
bool count_labels(const Element* labels, const RowWeights<T, Given>& weights, Index size,
                  const Add& add) {
  // A few labels are counted in several tables in turn, so that no count waits for the one before.
  constexpr Index tables = 4;
  constexpr Index most = 512;
  const Index rows = weights.rows;
  if (size > most || rows < 4 * size) {
    const bool valid =
        std::all_of(labels, labels + rows, [&](Element k) { return is_label(k, size); });
    for (Index i = 0; valid && i < rows; ++i) {
      add(static_cast<Index>(labels[i]), {{Given ? weights.data[i] : T{1}}});
    }
    return valid;
  }
  using Cell = std::conditional_t<Given, GridParts<T>, std::uint32_t>;
  Scratch<Cell, tables * most> memory(tables * size);
  Cell* const counts = memory.data();
  std::fill_n(counts, tables * size, Cell{});
  const T offset = 2 * weights.total.value();
  [[maybe_unused]] const T* const w = weights.data;
  const auto take = [&](Index i, Index t) CONJUGACY_INLINE_LAMBDA {
    const Element k = labels[i];
    if (!is_label(k, size)) [[unlikely]] {
      return false;
    }
    if constexpr (Given) {
      const T coarse = (w[i] + offset) - offset;
      counts[static_cast<Index>(k) * tables + t] += {coarse, w[i] - coarse};
    } else {
      ++counts[static_cast<Index>(k) * tables + t];
    }
    return true;
  };
  Index i = 0;
  for (; i + tables <= rows && take(i, 0) && take(i + 1, 1) && take(i + 2, 2) && take(i + 3, 3);) {
    i += tables;
  }
  for (; i < rows; ++i) {
    if (!take(i, 0)) {
      return false;
    }
  }
  for (Index k = 0; k < size; ++k) {
    Cell sum{};
    std::for_each_n(counts + k * tables, tables, [&](const Cell& cell) { sum += cell; });
    if constexpr (Given) {
      add(k,
          summed(Compensated<T>::sum(sum.coarse, sum.fine), offset * sqrt(static_cast<T>(rows))));
    } else {
      add(k, {{static_cast<T>(sum)}});
    }
  }
  return true;
}

}  // namespace conjugacy::detail
