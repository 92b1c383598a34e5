#pragma once

// What the compiler offers, and the inlining attributes that the lane layer relies on.

#if !defined(CONJUGACY_ONE_LANE) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12))
#define CONJUGACY_VECTOR_LANES
#if defined(__x86_64__)
#define CONJUGACY_X86_LANES
#endif
#endif

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "conjugacy needs exact sums, NaN and infinity: compile without -ffast-math or -Ofast"
#endif

// A kernel takes on a CPU target's instructions by being inlined into that target's entry point.
// Left out of line it is still correct, so debug builds skip the cost of forcing it.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define CONJUGACY_INLINE_LAMBDA __attribute__((always_inline))
#define CONJUGACY_UNROLL _Pragma("GCC unroll 16")
#else
#define CONJUGACY_INLINE_LAMBDA
#define CONJUGACY_UNROLL
#endif
#define CONJUGACY_INLINE CONJUGACY_INLINE_LAMBDA inline

#if defined(__GNUC__)
#define CONJUGACY_NOINLINE __attribute__((noinline))
#define CONJUGACY_COLD __attribute__((noinline, cold))
#else
#define CONJUGACY_NOINLINE
#define CONJUGACY_COLD
#endif
