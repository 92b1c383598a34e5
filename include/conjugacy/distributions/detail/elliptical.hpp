#pragma once

#include <algorithm>
#include <array>

#include "conjugacy/distributions/detail/vector_point.hpp"
#include "conjugacy/math/positive_definite.hpp"
#include "conjugacy/simd/rows.hpp"

// Distances shared by the densities that depend on x only through (x - location)' S^-1 (x -
// location).

namespace conjugacy::detail {

/// A kernel of the squared distance, with a map so small that it stays in registers.
template <DensityKernel K, std::size_t Size>
class NarrowKernel {
  using T = decltype(K::constant);

 public:
  T constant;

  explicit NarrowKernel(const K& radial) : constant(radial.constant), radial_(radial) {
    std::copy_n(radial.map.location, Size, location_.begin());
    std::copy_n(radial.map.factor, Size * Size, factor_.begin());
    for (std::size_t i = 0; i < Size; ++i) {
      inverse_[i] = 1 / factor_[i * (Size + 1)];
    }
  }

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    const AffineMap<T> map{location_.data(), factor_.data(), Size};
    std::array<T, std::size_t{N} * width<V>> distances;
    for (std::size_t i = 0; i < N; ++i) {
      const Row<V> x = rows.row(i);
      squared_distances<V, 1, Size>(map, inverse_.data(), x.data, x.stride, nullptr,
                                    &distances[i * width<V>]);
    }
    return radial_(Rows<V, N>(distances.data(), 0));
  }

 private:
  K radial_;
  std::array<T, Size> location_;
  std::array<T, Size> inverse_;
  std::array<T, Size * Size> factor_;
};

template <int D, DensityKernel K>
auto sized_kernel(const K& radial) {
  if constexpr (D > 0 && D <= 4) {
    return NarrowKernel<K, D>(radial);
  } else {
    return radial;
  }
}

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
  return log_squared_norm(factor, z.data()) + 2 * log_two<Wide<T>>;
}

}  // namespace conjugacy::detail
