#pragma once

#include "conjugacy/simd/pack.hpp"

#ifdef CONJUGACY_VECTOR_LANES

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace conjugacy::detail {

/// The 128-bit vectors that need no run-time check: SSE2 on x86-64, NEON on Arm.
struct Baseline {
  static constexpr int bytes = 16;
  static constexpr int registers = 16;

  template <Number T>
  CONJUGACY_INLINE static Pack<T, Baseline> broadcast(T x) {
    return Pack<T, Baseline>(x - typename Pack<T, Baseline>::Native{});
  }

  template <Packed V>
  CONJUGACY_INLINE static Bits<V> less(const V& a, const V& b) {
    return Bits<V>(reinterpret_cast<typename Bits<V>::Native>(a.native < b.native));
  }
  template <Packed V>
  CONJUGACY_INLINE static Bits<V> equal(const V& a, const V& b) {
    return Bits<V>(reinterpret_cast<typename Bits<V>::Native>(a.native == b.native));
  }
  template <Packed V>
  CONJUGACY_INLINE static V select(const Bits<V>& mask, const V& yes, const V& no) {
    const auto otherwise = reinterpret<Bits<V>>(no);
    return reinterpret<V>(otherwise ^ (mask & (otherwise ^ reinterpret<Bits<V>>(yes))));
  }
  template <Packed Mask>
  CONJUGACY_INLINE static unsigned lane_bits(const Mask& mask) {
    unsigned bits = 0;
    CONJUGACY_UNROLL
    for (int i = 0; i < width<Mask>; ++i) {
      bits |= static_cast<unsigned>(mask.native[i]) & (1U << i);
    }
    return bits;
  }
  template <Packed V>
  CONJUGACY_INLINE static V min(const V& a, const V& b) {
    return V(a.native < b.native ? a.native : b.native);
  }
  template <Packed V>
  CONJUGACY_INLINE static V max(const V& a, const V& b) {
    return V(b.native < a.native ? a.native : b.native);
  }
  template <Packed V>
  CONJUGACY_INLINE static V fused(const V& a, const V& b, V c) {
    for (int i = 0; i < width<V>; ++i) {
      c.native[i] = std::fma(a.native[i], b.native[i], c.native[i]);
    }
    return c;
  }

#if defined(__x86_64__)
  using Doubles = Pack<double, Baseline>;
  using Floats = Pack<float, Baseline>;
  static Doubles sqrt(const Doubles& x) { return Doubles(_mm_sqrt_pd(x.native)); }
  static Floats sqrt(const Floats& x) { return Floats(_mm_sqrt_ps(x.native)); }
#elif defined(__aarch64__)
  using Doubles = Pack<double, Baseline>;
  using Floats = Pack<float, Baseline>;
  static Doubles sqrt(const Doubles& x) { return Doubles(vsqrtq_f64(x.native)); }
  static Floats sqrt(const Floats& x) { return Floats(vsqrtq_f32(x.native)); }
#else
  template <Packed V>
  CONJUGACY_INLINE static V sqrt(V x) {
    for (int i = 0; i < width<V>; ++i) {
      x.native[i] = std::sqrt(x.native[i]);
    }
    return x;
  }
#endif
};

}  // namespace conjugacy::detail

#endif
