#pragma once

#include "conjugacy/simd/baseline.hpp"
#include "conjugacy/simd/cpu_target.hpp"
#include "conjugacy/simd/x86.hpp"

namespace conjugacy::detail {

/// A lambda of the form `[&]<Lanes V>() { ... }`.
template <class K>
concept Kernel = std::is_class_v<K>;

// The entry points. Each pulls the whole kernel inside, which compiles it for that target.
#ifdef CONJUGACY_X86_LANES
template <Number T, Kernel K>
CONJUGACY_AVX512 __attribute__((flatten, noinline)) auto run_avx512(const K& kernel) {
  return kernel.template operator()<Pack<T, Avx512>>();
}
template <Number T, Kernel K>
CONJUGACY_AVX2 __attribute__((flatten, noinline)) auto run_avx2(const K& kernel) {
  return kernel.template operator()<Pack<T, Avx2>>();
}
#endif
#ifdef CONJUGACY_VECTOR_LANES
template <Number T, Kernel K>
__attribute__((flatten, noinline)) auto run_baseline(const K& kernel) {
  return kernel.template operator()<Pack<T, Baseline>>();
}
#endif

/// Runs a kernel on lanes of T, with the current CPU target.
template <Number T, Kernel K>
CONJUGACY_INLINE auto dispatch(const K& kernel) {
#ifdef CONJUGACY_VECTOR_LANES
  if constexpr (Vectorisable<T> || std::integral<T>) {
#ifdef CONJUGACY_X86_LANES
    const CpuTarget target = cpu_target();
    if (target == CpuTarget::avx512) {
      return run_avx512<T>(kernel);
    }
    if (target == CpuTarget::avx2) {
      return run_avx2<T>(kernel);
    }
#endif
    return run_baseline<T>(kernel);
  } else
#endif
  {
    return kernel.template operator()<T>();
  }
}

/// How many packs a kernel should work on side by side, given four accumulators for each.
template <Lanes V>
inline constexpr int tile_packs = [] {
  if constexpr (Packed<V>) {
    return V::Instructions::registers / 8;
  } else {
    return 2;
  }
}();

}  // namespace conjugacy::detail
