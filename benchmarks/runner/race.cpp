#include "runner/race.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace bench {
namespace {

constexpr double round_seconds = 0.002;
constexpr double outrun_factor = 1.6;

class BestTime : public benchmark::BenchmarkReporter {
 public:
  explicit BestTime(double& seconds) : seconds_{&seconds} {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double seconds = run.real_accumulated_time / static_cast<double>(run.iterations);
      *seconds_ = std::min(*seconds_, seconds);
    }
  }

 private:
  double* seconds_;
};

void time_one_round(Contestant& contestant) {
  const auto body = [&run = contestant.entry.run](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) {
      run();
    }
  };
  auto* const timed = benchmark::RegisterBenchmark("round", body)->UseRealTime();
  if (std::isinf(contestant.seconds)) {
    timed->MinTime(round_seconds / 2);
  } else {
    timed->Iterations(std::lround(std::ceil(round_seconds / contestant.seconds)));
  }
  BestTime reporter{contestant.seconds};
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace

bool is_outrun(const Contestant& contestant, const std::vector<Contestant>& field) {
  return contestant.is_peer() && std::ranges::any_of(field, [&](const Contestant& other) {
           return other.is_peer() && other.seconds * outrun_factor < contestant.seconds;
         });
}

void race(std::vector<Contestant>& field, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (Contestant& contestant : field) {
      // Two rounds each, so that one interruption cannot put the fastest peer out.
      if (contestant.fault.empty() && (round < 2 || !is_outrun(contestant, field))) {
        time_one_round(contestant);
      }
    }
  }
}

}  // namespace bench
