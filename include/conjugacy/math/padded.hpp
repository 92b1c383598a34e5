// Vectors with one coordinate in each lane, for updates by a single observation.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

#include "conjugacy/core/block.hpp"
#include "conjugacy/core/scratch.hpp"
#include "conjugacy/simd/dispatch.hpp"

namespace conjugacy::detail {

/// Up to this size a vector takes single lanes: filling a pack would cost what the pack saves.
inline constexpr Index few_coordinates = 4;

/// A larger size is rounded up to whole packs of `double`. The padding holds zeros.
constexpr Index padded_size(Index size) {
  return size <= few_coordinates ? size : round_up(size, granule / 2);
}

/// Working memory for one such vector.
template <Scalar T, int D, Index Count = 1>
using PaddedScratch = Scratch<T, Count * padded_size(vector_capacity<D>)>;

/// The same for `Count` square matrices.
template <Scalar T, int D, Index Count = 1>
using PaddedSquares = PaddedScratch<T, D, Count * vector_capacity<D>>;

/// Runs a kernel on vectors of that padded size. Single lanes still get the target's fused
/// multiply.
template <Scalar T, int D, Kernel K>
CONJUGACY_INLINE auto across_coordinates(Index size, const K& kernel) {
  return dispatch<T>([&]<Lanes V>() CONJUGACY_INLINE_LAMBDA {
    if constexpr (D > 0 || std::same_as<T, V>) {
      return kernel.template operator()<std::conditional_t<D <= few_coordinates, T, V>>();
    } else {
      return size <= few_coordinates ? kernel.template operator()<T>()
                                     : kernel.template operator()<V>();
    }
  });
}

/// Entries from `at` on, of the sum of coefficients[k] times vector k, for k from `first` to before
/// `end`. The vectors are `stride` apart.
template <Lanes V>
CONJUGACY_INLINE V combine(const Lane<V>* at, Index stride, const Lane<V>* coefficients,
                           Index first, Index end) {
  V even = Lane<V>{0};
  V odd = Lane<V>{0};
  Index k = first;
  for (; k + 1 < end; k += 2) {
    even = mul_add(load<V>(at + k * stride), coefficients[k], even);
    odd = mul_add(load<V>(at + (k + 1) * stride), coefficients[k + 1], odd);
  }
  return (k < end ? mul_add(load<V>(at + k * stride), coefficients[k], even) : even) + odd;
}

/// A pack that straddles two cache lines takes twice as long to load and store.
template <class T>
struct LineAllocator {
  using value_type = T;
  LineAllocator() = default;
  template <class U>
  explicit LineAllocator(const LineAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{cache_line}));
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    ::operator delete(memory, std::align_val_t{cache_line});
  }
  bool operator==(const LineAllocator&) const = default;
};

/// Some padded vectors, all 0 at first. `Count` is their number where D is fixed.
template <Scalar T, int D, int Count>
class PaddedVectors {
 public:
  explicit PaddedVectors(Index size, [[maybe_unused]] Index count = Count) : size_(size) {
    if constexpr (D < 0) {
      numbers_.resize(static_cast<std::size_t>(count * stride()));
    }
  }

  [[nodiscard]] CONJUGACY_INLINE Index size() const { return D > 0 ? D : size_; }
  [[nodiscard]] CONJUGACY_INLINE Index stride() const { return padded_size(size()); }
  CONJUGACY_INLINE const T* operator[](Index k) const { return numbers_.data() + k * stride(); }
  CONJUGACY_INLINE T* operator[](Index k) { return numbers_.data() + k * stride(); }
  [[nodiscard]] auto begin() { return numbers_.begin(); }
  [[nodiscard]] auto end() { return numbers_.end(); }
  void clear() { std::fill(numbers_.begin(), numbers_.end(), T{0}); }

 private:
  using Fixed = std::array<T, static_cast<std::size_t>(D > 0 ? Count * padded_size(D) : 0)>;
  using Numbers = std::conditional_t<(D > 0), Fixed, std::vector<T, LineAllocator<T>>>;

  alignas(D > few_coordinates ? cache_line : alignof(Numbers)) Numbers numbers_{};
  Index size_;
};

}  // namespace conjugacy::detail
