// What the two MKL modules share.
#pragma once

#include <mkl.h>

#include <concepts>

namespace bench {

/// Must come before any other call of MKL.
inline void use_one_thread() { mkl_set_threading_layer(MKL_THREADING_SEQUENTIAL); }

/// The one of MKL's two routines that takes `Real`.
template <std::floating_point Real>
constexpr auto routine(std::copyable auto for_float, std::copyable auto for_double) {
  if constexpr (std::same_as<Real, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

}  // namespace bench
