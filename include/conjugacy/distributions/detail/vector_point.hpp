#pragma once

#include <algorithm>

#include "conjugacy/core/arguments.hpp"
#include "conjugacy/core/fields.hpp"
#include "conjugacy/core/per_coordinate.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/math/compensated.hpp"
#include "conjugacy/simd/rows.hpp"

// What the vector-valued distributions share.

namespace conjugacy::detail {

/// The point at which a density is wanted, read and checked for size.
template <Scalar T, int D>
class VectorPoint : public Scratch<T, vector_capacity<D>> {
 public:
  template <VectorLike X>
  VectorPoint(const char* owner, const X& x, Index size)
      : Scratch<T, vector_capacity<D>>(size), size_(size) {
    read_vector({owner, "x"}, x, size, this->data());
  }

  [[nodiscard]] bool has_nan() {
    return std::any_of(this->data(), this->data() + size_, is_nan<T>);
  }
  [[nodiscard]] bool is_all_finite() {
    return std::all_of(this->data(), this->data() + size_, is_finite<T>);
  }

 private:
  Index size_;
};

/// The kernel of independent coordinates, each with its own scalar kernel.
template <DensityKernel Part, int D>
struct IndependentKernel {
  using T = decltype(Part::constant);
  PerCoordinate<Part, D> parts;
  T constant =
      narrow<T>(accurate_sum<Wide<T>>(parts.size(), [&](Index j) { return parts[j].constant; }));

  template <Lanes V, int N>
  CONJUGACY_INLINE V operator()(const Rows<V, N>& rows) const {
    V sum = T{0};
    for (Index j = 0; j < parts.size(); ++j) {
      sum = sum + parts[j](rows, j);
    }
    return sum;
  }
};

}  // namespace conjugacy::detail
