#pragma once

#include "conjugacy/simd/pack.hpp"

#ifdef CONJUGACY_X86_LANES

#include <immintrin.h>

#define CONJUGACY_AVX2 __attribute__((target("avx2,fma,bmi,bmi2")))
#define CONJUGACY_AVX512 \
  __attribute__((target("avx2,fma,bmi,bmi2,avx512f,avx512dq,avx512bw,avx512vl")))

namespace conjugacy::detail {

/// 256-bit vectors. A mask is a pack whose lanes are all ones or all zeros.
struct Avx2 {
  static constexpr int bytes = 32;
  static constexpr int registers = 16;
  using D = Pack<double, Avx2>;
  using F = Pack<float, Avx2>;

  template <Number T>
  CONJUGACY_AVX2 static Pack<T, Avx2> broadcast(T x) {
    return Pack<T, Avx2>(x - typename Pack<T, Avx2>::Native{});
  }

  // clang-format off
  CONJUGACY_AVX2 static D less(const D& a, const D& b) { return D(_mm256_cmp_pd(a.native, b.native, _CMP_LT_OQ)); }
  CONJUGACY_AVX2 static F less(const F& a, const F& b) { return F(_mm256_cmp_ps(a.native, b.native, _CMP_LT_OQ)); }
  CONJUGACY_AVX2 static D equal(const D& a, const D& b) { return D(_mm256_cmp_pd(a.native, b.native, _CMP_EQ_OQ)); }
  CONJUGACY_AVX2 static F equal(const F& a, const F& b) { return F(_mm256_cmp_ps(a.native, b.native, _CMP_EQ_OQ)); }
  CONJUGACY_AVX2 static D select(const D& mask, const D& yes, const D& no) { return D(_mm256_blendv_pd(no.native, yes.native, mask.native)); }
  CONJUGACY_AVX2 static F select(const F& mask, const F& yes, const F& no) { return F(_mm256_blendv_ps(no.native, yes.native, mask.native)); }
  CONJUGACY_AVX2 static unsigned lane_bits(const D& mask) { return static_cast<unsigned>(_mm256_movemask_pd(mask.native)); }
  CONJUGACY_AVX2 static unsigned lane_bits(const F& mask) { return static_cast<unsigned>(_mm256_movemask_ps(mask.native)); }
  CONJUGACY_AVX2 static D min(const D& a, const D& b) { return D(_mm256_min_pd(a.native, b.native)); }
  CONJUGACY_AVX2 static F min(const F& a, const F& b) { return F(_mm256_min_ps(a.native, b.native)); }
  CONJUGACY_AVX2 static D max(const D& a, const D& b) { return D(_mm256_max_pd(a.native, b.native)); }
  CONJUGACY_AVX2 static F max(const F& a, const F& b) { return F(_mm256_max_ps(a.native, b.native)); }
  CONJUGACY_AVX2 static D fused(const D& a, const D& b, const D& c) { return D(_mm256_fmadd_pd(a.native, b.native, c.native)); }
  CONJUGACY_AVX2 static D load_widened(const float* x) { return D(_mm256_cvtps_pd(_mm_loadu_ps(x))); }
  CONJUGACY_AVX2 static D sqrt(const D& x) { return D(_mm256_sqrt_pd(x.native)); }
  CONJUGACY_AVX2 static F sqrt(const F& x) { return F(_mm256_sqrt_ps(x.native)); }
  // clang-format on
};

/// 512-bit vectors. A mask has one bit for each lane.
struct Avx512 {
  static constexpr int bytes = 64;
  static constexpr int registers = 32;
  using D = Pack<double, Avx512>;
  using F = Pack<float, Avx512>;

  template <Number T>
  CONJUGACY_AVX512 static Pack<T, Avx512> broadcast(T x) {
    return Pack<T, Avx512>(x - typename Pack<T, Avx512>::Native{});
  }

  // The masked forms with every lane on: g++ 12 warns of an uninitialised value in the plain ones.
  // clang-format off
  CONJUGACY_AVX512 static __mmask8 less(const D& a, const D& b) { return _mm512_cmp_pd_mask(a.native, b.native, _CMP_LT_OQ); }
  CONJUGACY_AVX512 static __mmask16 less(const F& a, const F& b) { return _mm512_cmp_ps_mask(a.native, b.native, _CMP_LT_OQ); }
  CONJUGACY_AVX512 static __mmask8 equal(const D& a, const D& b) { return _mm512_cmp_pd_mask(a.native, b.native, _CMP_EQ_OQ); }
  CONJUGACY_AVX512 static __mmask16 equal(const F& a, const F& b) { return _mm512_cmp_ps_mask(a.native, b.native, _CMP_EQ_OQ); }
  CONJUGACY_AVX512 static D select(__mmask8 mask, const D& yes, const D& no) { return D(_mm512_mask_blend_pd(mask, no.native, yes.native)); }
  CONJUGACY_AVX512 static F select(__mmask16 mask, const F& yes, const F& no) { return F(_mm512_mask_blend_ps(mask, no.native, yes.native)); }
  static unsigned lane_bits(unsigned mask) { return mask; }
  CONJUGACY_AVX512 static D min(const D& a, const D& b) { return D(_mm512_maskz_min_pd(0xFF, a.native, b.native)); }
  CONJUGACY_AVX512 static F min(const F& a, const F& b) { return F(_mm512_maskz_min_ps(0xFFFF, a.native, b.native)); }
  CONJUGACY_AVX512 static D max(const D& a, const D& b) { return D(_mm512_maskz_max_pd(0xFF, a.native, b.native)); }
  CONJUGACY_AVX512 static F max(const F& a, const F& b) { return F(_mm512_maskz_max_ps(0xFFFF, a.native, b.native)); }
  CONJUGACY_AVX512 static D fused(const D& a, const D& b, const D& c) { return D(_mm512_fmadd_pd(a.native, b.native, c.native)); }
  CONJUGACY_AVX512 static D load_widened(const float* x) { return D(_mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(x))); }
  CONJUGACY_AVX512 static D sqrt(const D& x) { return D(_mm512_maskz_sqrt_pd(0xFF, x.native)); }
  CONJUGACY_AVX512 static F sqrt(const F& x) { return F(_mm512_maskz_sqrt_ps(0xFFFF, x.native)); }
  // clang-format on
};

}  // namespace conjugacy::detail

#endif
