#pragma once

#include "conjugacy/distributions/detail/vector_point.hpp"
#include "conjugacy/math/positive_definite.hpp"

// Distances shared by the densities that depend on x only through (x - location)' S^-1 (x -
// location).

namespace conjugacy::detail {

/// That squared distance for one point. It is infinite if it overflows, and NaN only if x has one.
template <int D, Scalar T>
T squared_distance(const AffineMap<T>& map, const T* x) {
  Scratch<T, 2 * vector_capacity<D>> memory(2 * map.size);
  T* const inverse = memory.data() + map.size;
  for (Index i = 0; i < map.size; ++i) {
    inverse[i] = 1 / map(i, i);
  }
  T result = 0;
  squared_distances<T, 1>(map, inverse, x, 1, memory.data(), &result);
  return is_nan(result) && std::none_of(x, x + map.size, is_nan<T>) ? infinity<T> : result;
}

/// Its logarithm, for a finite point so far out that the distance overflows.
template <Scalar T, int D>
Wide<T> log_squared_distance(const Vector<T, D>& location, const Matrix<T, D>& factor, const T* x) {
  Vector<Wide<T>, D> z =
      make_vector<Wide<T>, D>(location.size(), [&](Index i) { return x[i] / 2 - location[i] / 2; });
  return log_squared_norm(factor, z.data()) + 2 * std::numbers::ln2_v<Wide<T>>;
}

}  // namespace conjugacy::detail
