#pragma once

#include <algorithm>
#include <utility>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/one_hot.hpp"

namespace conjugacy::detail {

/// Every position below `size`: the chosen ones in their order, and then the rest in theirs.
template <int D, VectorLike Indices>
Vector<Index, D> chosen_first(Parameter parameter, const Indices& indices, Index size) {
  const Index count = length(parameter, indices);
  Scratch<double, vector_capacity<D>> chosen(count);
  read_vector(parameter, indices, count, chosen.data());
  auto order = sized_vector<Index, D>(size);
  Vector<bool, D> taken = Vector<bool, D>::Constant(size, false);
  for (Index i = 0; i < count; ++i) {
    if (!is_label(chosen[i], size)) {
      fail(ErrorKind::invalid_argument, parameter[i], " is ", chosen[i], ", but must be from 0 to ",
           size - 1);
    }
    if (std::exchange(taken[static_cast<Index>(chosen[i])], true)) {
      fail(ErrorKind::invalid_argument, parameter[i], " is ", chosen[i],
           ", which has already been named");
    }
    order[i] = static_cast<Index>(chosen[i]);
  }
  for (Index k = 0, next = count; k < size; ++k) {
    if (!taken[k]) {
      order[next++] = k;
    }
  }
  return order;
}

/// How many variables a conditional has, of which there must be some.
inline Index require_some_left(Index given, Index size) {
  if (given >= size) {
    fail(ErrorKind::invalid_argument, "conditional: ", given, " of ", size,
         " variables are given, so none is left");
  }
  return size - given;
}

}  // namespace conjugacy::detail
