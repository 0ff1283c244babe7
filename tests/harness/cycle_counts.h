#pragma once

#include <fmt/format.h>

#include "harness/kernel_bench.h"

// The cycles that a test's kernel takes.
namespace warpsim::test {

/// After the launch's overhead, on one SM unless the settings say otherwise.
inline double running_cycles(const char* gpu, const std::string& kernel, uint32_t blocks,
                             uint32_t threads, std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), "gpu.sms=1");
  const LaunchResult result = KernelBench(gpu, settings, 1U << 20).run(kernel, blocks, threads);
  EXPECT_FALSE(result.outcome.fault);
  return static_cast<double>(result.cycles - result.overhead_cycles);
}

inline constexpr int kTrips = 50;
inline constexpr int kBodiesPerTrip = 32;

/// Cycles for each `body` of each warp, in a full block that loops over many of them.
inline double cycles_per_warp(const char* gpu, const std::string& body,
                              const std::vector<std::string>& settings = {}) {
  constexpr uint32_t kWarps = 16;
  const std::string kernel = kernel_of(fmt::format(
      R"(ld.shared.v4.f32 {{%f1, %f2, %f3, %f4}}, [tile]; ld.shared.f64 %rd2, [tile];
         and.b32 %r2, %r0, 31; shl.b32 %r2, %r2, 2; mov.u32 %r1, {};
      again: {} sub.u32 %r1, %r1, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra again;
         st.shared.v4.f32 [tile], {{%f1, %f2, %f3, %f4}}; st.shared.f64 [tile], %rd2;)",
      kTrips, repeated(body, kBodiesPerTrip)));
  return running_cycles(gpu, kernel, 2, kWarps * kWarpSize, settings) /
         (2 * kWarps * kTrips * kBodiesPerTrip);
}

inline testing::Matcher<double> about(double cycles) {
  return testing::DoubleNear(cycles, cycles / 8);
}

inline constexpr const char* kMad = "fma.rn.f32 %f1, %f1, %f1, %f1;";
inline constexpr const char* kDoubleMad = "fma.rn.f64 %rd2, %rd2, %rd2, %rd2;";

}  // namespace warpsim::test
