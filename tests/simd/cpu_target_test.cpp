#include <algorithm>

#include "support/checks.hpp"

namespace support {

TEST_CASE("Batches run on the widest target until another is set") {
  const auto targets = cj::supported_cpu_targets();
  REQUIRE(!targets.empty());
  CHECK(cj::cpu_target() == targets.back());
  const TargetRestorer restorer;
  for (const cj::CpuTarget target : targets) {
    cj::set_cpu_target(target);
    CHECK(cj::cpu_target() == target);
  }
}

TEST_CASE("A target that is not supported is refused by name") {
  using enum cj::CpuTarget;
  const auto targets = cj::supported_cpu_targets();
  for (const auto& [target, name] : {std::pair{scalar, "scalar"}, std::pair{baseline, "baseline"},
                                     std::pair{avx2, "avx2"}, std::pair{avx512, "avx512"}}) {
    CHECK(cj::to_string(target) == name);
    if (std::ranges::count(targets, target) > 0) continue;
    check_invalid_argument([unsupported = target] { cj::set_cpu_target(unsupported); }, {name});
    CHECK(cj::cpu_target() == targets.back());
  }
}

}  // namespace support
