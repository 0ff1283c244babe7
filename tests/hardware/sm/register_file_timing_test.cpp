#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

/// 16 warps of a GTX 480's SM each run 64 multiply-adds of three registers, which its two
/// schedulers could issue in 1024 cycles.
LaunchResult run_multiply_adds(std::vector<std::string> settings) {
  settings.insert(settings.end(), {"gpu.sms=1", "registers.read_window_cycles=1"});
  const std::string four_chains = R"(
    fma.rn.f32 %f1, %f1, %f0, %f5; fma.rn.f32 %f2, %f2, %f0, %f5;
    fma.rn.f32 %f3, %f3, %f0, %f5; fma.rn.f32 %f4, %f4, %f0, %f5;)";
  return KernelBench("gtx480", settings)
      .run(kernel_of("ld.shared.v4.f32 {%f1, %f2, %f3, %f4}, [tile]; cvt.rn.f32.u32 %f0, %r0;"
                     "add.f32 %f5, %f0, 1.0;" +
                     repeated(four_chains, 16) + "st.shared.v4.f32 [tile], {%f1, %f2, %f3, %f4};"),
           1, 512);
}

Cycle working_cycles(const LaunchResult& result) { return result.cycles - result.overhead_cycles; }

TEST(RegisterFileTiming, ABankReadsAnOperandACycleThroughEachPort) {
  const LaunchResult one = run_multiply_adds({"registers.banks=1"});
  const LaunchResult two = run_multiply_adds({"registers.banks=1", "registers.read_ports=2"});
  const uint64_t reads = one.counters.at("registers.reads");
  EXPECT_GE(working_cycles(one), reads);
  EXPECT_LT(working_cycles(one), reads + 500);
  EXPECT_GE(working_cycles(two), reads / 2);
  EXPECT_LT(working_cycles(two), reads);
}

TEST(RegisterFileTiming, SlotsThatConflictsLeaveIdleAreChargedToThem) {
  const LaunchResult roomy = run_multiply_adds({"registers.banks=256", "registers.read_ports=8"});
  const LaunchResult cramped = run_multiply_adds({"registers.banks=1"});
  EXPECT_EQ(roomy.counters.at("stall.register_conflict"), 0);
  // Two schedulers with a slot in every second cycle lose a slot for each cycle.
  const auto lost_slots = static_cast<double>(cramped.cycles - roomy.cycles);
  EXPECT_NEAR(static_cast<double>(cramped.counters.at("stall.register_conflict")), lost_slots,
              0.15 * lost_slots);
}

TEST(RegisterFileTiming, ASchedulerWithNoFreeCollectorCannotIssue) {
  const auto with_collectors = [](uint32_t count) {
    return run_multiply_adds({"registers.banks=1", "sm.schedulers=1", "sm.issue_interval_cycles=1",
                              fmt::format("registers.operand_collectors={}", count)});
  };
  const LaunchResult one = with_collectors(1);
  const LaunchResult unlimited = with_collectors(0);
  // Each multiply-add holds the collector for the three cycles of its reads.
  EXPECT_GE(one.counters.at("stall.register_conflict"), 2 * 16 * 64);
  EXPECT_LT(one.counters.at("registers.conflict_cycles"),
            unlimited.counters.at("registers.conflict_cycles"));
  EXPECT_EQ(with_collectors(64).counters, unlimited.counters);
}

}  // namespace
}  // namespace warpsim::test
