#pragma once

#include <array>
#include <vector>

#include "conjugacy/core/config.hpp"
#include "conjugacy/core/scalar.hpp"

namespace conjugacy::detail {

/// D values of any type; on the heap only if D is dynamic, which Eigen writes as -1.
template <class T, int D>
class PerCoordinate {
 public:
  explicit PerCoordinate([[maybe_unused]] Index size) {
    if constexpr (D < 0) {
      items_.resize(static_cast<std::size_t>(size));
    }
  }

  template <std::invocable<Index> F>
  PerCoordinate(Index size, const F& make) : PerCoordinate(size) {
    for (Index j = 0; j < size; ++j) {
      (*this)[j] = make(j);
    }
  }

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return static_cast<Index>(items_.size()); }
  CONJUGACY_INLINE const T& operator[](Index j) const { return items_.data()[j]; }
  CONJUGACY_INLINE T& operator[](Index j) { return items_.data()[j]; }
  [[nodiscard]] auto begin() { return items_.begin(); }
  [[nodiscard]] auto end() { return items_.end(); }

 private:
  std::conditional_t<(D < 0), std::vector<T>,
                     std::array<T, static_cast<std::size_t>(D < 0 ? 0 : D)>>
      items_{};
};

}  // namespace conjugacy::detail
