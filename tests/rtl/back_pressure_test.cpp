#include <fmt/format.h>

#include "harness/kernel_bench.h"
#include "harness/random_kernel.h"
#include "rtl_bench.h"

// Lanes with ready_o and supported_o, in the whole model.
namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// An H100 would give many to its integer lanes.
constexpr const char* kAddsOnSps = "ops.simple.unit=sp";

using RtlBackPressure = NeedsLanes<>;

TEST_F(RtlBackPressure, AQuarterRateLaneHoldsItsGroupFourTimesAsLong) {
  constexpr uint32_t kWarps = 16;
  constexpr int kMoreFmas = 100;
  for (const char* gpu : {"gtx280", "gtx480", "h100"}) {
    SCOPED_TRACE(gpu);
    KernelBench bench(gpu, {"gpu.sms=1"}, 512, rtl_with("quarter_rate"));
    const auto run = [&bench](int fmas) {
      const std::string chains = repeated(
          "fma.rn.f32 %f1, %f1, %f3, 2.0; "
          "fma.rn.f32 %f2, %f2, %f3, 1.0;",
          fmas / 2);
      bench.words()[0] = std::bit_cast<uint32_t>(1.0F);
      const LaunchResult result =
          bench.run(kernel_of("ld.global.f32 %f3, [%rd0]; cvt.rn.f32.u32 %f1, %r0; mov.f32 %f2, "
                              "%f3; bar.sync 0;" +
                              chains + "add.f32 %f1, %f1, %f2; st.global.f32 [%rd1], %f1;"),
                    1, kWarps * kWarpSize);
      EXPECT_EQ(std::bit_cast<float>(bench.words()[77]), 77 + 1 + 1.5 * fmas);
      EXPECT_EQ(result.rtl->computed, static_cast<uint32_t>(fmas) * kWarps);
      return result;
    };
    // The first run finds the TLBs cold.
    run(20);
    const LaunchResult few = run(20);
    const LaunchResult many = run(20 + kMoreFmas);
    const auto growth = [&](const char* counter) {
      return static_cast<double>(many.counters.at(counter) - few.counters.at(counter));
    };
    const SmConfig& sm = bench.device.config().sm;
    const double busy_cycles = 4.0 * kWarpSize / sm.lane_group_width * kWarps * kMoreFmas;
    const double cycles = busy_cycles / sm.lane_groups();
    EXPECT_NEAR(static_cast<double>(many.cycles - few.cycles), cycles, 0.05 * cycles);
    EXPECT_NEAR(growth("sp.busy_cycles"), busy_cycles, 0.01 * busy_cycles);
    EXPECT_GT(growth("stall.sp_busy"), 2 * growth("stall.dependency"));
  }
}

TEST_F(RtlBackPressure, RandomKernelsAreRightOnAMoodyLaneAtAnyLookahead) {
  for (const char* gpu : {"gtx280", "gtx460", "h100"}) {
    std::vector<std::string> settings{"gpu.sms=2", "launch.oversize_blocks=true", kAddsOnSps};
    KernelBench bench(gpu, settings, 8192, rtl_with("moody"));
    settings.emplace_back("sim.lookahead_cycles=1");
    KernelBench stepwise(gpu, settings, 8192, rtl_with("moody"));
    for (uint32_t seed = 0; seed < random_kernel_count(5); ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", gpu, seed));
      const RandomKernel kernel(seed);
      const std::vector<uint32_t> expected = kernel.expected();
      std::fill_n(bench.words(), expected.size(), 0xdeadbeef);
      std::fill_n(stepwise.words(), expected.size(), 0xdeadbeef);
      const Program& program = bench.lower(kernel.ptx());
      const LaunchResult result = bench.run(program, kernel.blocks, kernel.threads);
      ASSERT_FALSE(result.outcome.fault) << result.outcome.fault->detail;
      EXPECT_EQ(bench.first_words(expected.size()), expected);

      uint64_t instructions = result.rtl->computed + result.rtl->timed_only;
      for (const auto& entry : result.rtl->left_in_cpp.by_mnemonic(program))
        instructions += entry.second;
      EXPECT_EQ(instructions, result.counters.at("sp.instructions"));
      EXPECT_GT(result.rtl->computed, 0);
      EXPECT_LT(result.rtl->computed + result.rtl->timed_only, instructions);

      const LaunchResult other = stepwise.run(kernel.ptx(), kernel.blocks, kernel.threads);
      EXPECT_EQ(other.cycles, result.cycles);
      EXPECT_EQ(other.counters, result.counters);
    }
  }
}

/// Adds word 1024 of the buffer to %r1 in the threads below `threads`, amid enough other sums that
/// instructions are held.
std::string sums_around_a_word(uint32_t threads) {
  const std::string sums = repeated("add.u32 %r3, %r3, %r4; add.u32 %r4, %r4, %r3;", 10);
  return kernel_of(fmt::format(
      "ld.global.u32 %r2, [%rd0+4096]; mov.u32 %r1, %r0; mov.u32 %r3, %r0; mov.u32 %r4, %r0;"
      "setp.lt.u32 %p1, %r0, {0}; {1} @%p1 add.u32 %r1, %r1, %r2; setp.eq.u32 %p2, %r2, 1;"
      "@%p2 trap; {1} st.global.u32 [%rd1], %r1; st.global.u32 [%rd1+2048], %r4;",
      threads, sums));
}

TEST_F(RtlBackPressure, EachMisbehaviourIsNamedAndTheNextGridRuns) {
  for (const char* gpu : {"gtx280", "gtx460", "h100"}) {
    SCOPED_TRACE(gpu);
    KernelBench bench(gpu, {"gpu.sms=1", kAddsOnSps}, 1025, rtl_with("moody", true));
    const auto fault_with = [&bench](uint32_t word, uint32_t threads = 512) {
      bench.words()[1024] = word;
      const LaunchResult result = bench.run(sums_around_a_word(threads), 1, 512);
      bench.words()[1024] = 40;
      EXPECT_FALSE(bench.run(sums_around_a_word(512), 1, 512).outcome.fault);
      EXPECT_EQ(bench.words()[511], 551);
      return result.outcome.fault.value_or(Fault{});
    };
    EXPECT_EQ(fault_with(1).kind, Fault::Kind::kTrap);
    EXPECT_THAT(fault_with(0xbad00001).detail, HasSubstr("supported_o is low"));
    EXPECT_THAT(fault_with(0xbad00002).detail, HasSubstr("no ready_o within 250 cycles"));
    EXPECT_THAT(fault_with(0xbad00002, 3).detail,
                AllOf(HasSubstr("lane 3"), HasSubstr("ready_o differs")));
    EXPECT_THAT(fault_with(0xbad00003).detail, HasSubstr("gave up at"));
    EXPECT_THAT(fault_with(0xbad00004).detail, HasSubstr(": $finish"));
    EXPECT_THAT(fault_with(0xbad00006).detail, HasSubstr("sp_lane.a_is_content"));
    EXPECT_THAT(fault_with(0xbad00007).detail, HasSubstr("did not converge"));
  }
}

}  // namespace
}  // namespace warpsim::test
