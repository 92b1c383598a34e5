#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "conjugacy/core/error.hpp"

namespace conjugacy {

/// An instruction set that batches can run on. `baseline` is SSE2 on x86-64 and NEON on Arm;
/// `scalar` is one lane, for compilers without vector extensions.
enum class CpuTarget : std::uint8_t { scalar, baseline, avx2, avx512 };

/// The target's name, as it is spelled in `CpuTarget`.
constexpr std::string_view to_string(CpuTarget target) {
  switch (target) {
    case CpuTarget::avx512:
      return "avx512";
    case CpuTarget::avx2:
      return "avx2";
    case CpuTarget::baseline:
      return "baseline";
    default:
      return "scalar";
  }
}

namespace detail {

#ifdef CONJUGACY_VECTOR_LANES
inline constexpr CpuTarget narrowest_target = CpuTarget::baseline;
#else
inline constexpr CpuTarget narrowest_target = CpuTarget::scalar;
#endif

CONJUGACY_COLD inline CpuTarget widest_target() {
#ifdef CONJUGACY_X86_LANES
  __builtin_cpu_init();  // we may be running in a static initialiser
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
    const bool wider = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return wider ? CpuTarget::avx512 : CpuTarget::avx2;
  }
#endif
  return narrowest_target;
}

inline std::atomic<CpuTarget>& chosen_target() {
  static std::atomic<CpuTarget> target{widest_target()};
  return target;
}

}  // namespace detail

/// The target that batches run on: by default, the widest that this CPU has.
inline CpuTarget cpu_target() { return detail::chosen_target().load(std::memory_order_relaxed); }

/// The targets that this build can run on this CPU, narrowest first.
inline std::vector<CpuTarget> supported_cpu_targets() {
  std::vector<CpuTarget> targets;
  for (const auto target :
       {CpuTarget::scalar, CpuTarget::baseline, CpuTarget::avx2, CpuTarget::avx512}) {
    if (target >= detail::narrowest_target && target <= detail::widest_target()) {
      targets.push_back(target);
    }
  }
  return targets;
}

/// Makes every thread use a supported target, for testing or comparison.
inline void set_cpu_target(CpuTarget target) {
  if (target < detail::narrowest_target || target > detail::widest_target()) {
    detail::fail(ErrorKind::invalid_argument, "set_cpu_target: ", to_string(target),
                 " is not supported here, where the widest target is ",
                 to_string(detail::widest_target()));
  }
  detail::chosen_target().store(target, std::memory_order_relaxed);
}

}  // namespace conjugacy
