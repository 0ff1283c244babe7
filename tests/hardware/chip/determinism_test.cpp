#include "harness/kernel_bench.h"
#include "probe/stall.h"

namespace warpsim::test {
namespace {

/// Scattered loads, stores and atomics whose addresses depend on the races between them.
constexpr const char* kRacyTraffic = R"(
  mad.lo.u32 %r1, %ctaid.x, 977, %r0;
again: mad.lo.u32 %r1, %r1, 1664525, 1013904223;
  shr.u32 %r2, %r1, 16;
  mad.wide.u32 %rd2, %r2, 4, %rd0;
  ld.global.u32 %r3, [%rd2];
  atom.global.add.u32 %r4, [%rd1], %r3;
  add.u32 %r1, %r1, %r4;
  st.global.u32 [%rd2], %r1;
  bar.sync 0;
  add.u32 %r5, %r5, 1;
  setp.lt.u32 %p1, %r5, 3;
  @%p1 bra again;)";

constexpr size_t kTrafficWords = 65536;

/// Two launches, so that what the first leaves in the memory system matters too.
auto racy_results(const char* gpu, const std::vector<std::string>& settings) {
  KernelBench bench(gpu, settings, kTrafficWords);
  const LaunchResult first = bench.run(kernel_of(kRacyTraffic), 40, 72);
  const LaunchResult second = bench.run(kernel_of(kRacyTraffic), 17, 128);
  EXPECT_FALSE(first.outcome.fault || second.outcome.fault);
  return std::tuple(first.cycles, first.counters, second.cycles, second.counters,
                    bench.first_words(kTrafficWords));
}

TEST(Determinism, EvenARacyKernelIsTheSameForEveryLookahead) {
  for (const char* gpu : {"8800gtx", "gtx280", "gtx460", "gtx480"}) {
    for (const char* variation :
         {"sm.scheduler=lrr", "sm.scheduler=gto", "sm.scheduler=two_level",
          "interconnect.queue_entries=2", "l2.bytes=24576", "launch.overhead_cycles=0"}) {
      const auto by_default = racy_results(gpu, {variation});
      for (const char* lookahead : {"sim.lookahead_cycles=1", "sim.lookahead_cycles=7"}) {
        EXPECT_TRUE(racy_results(gpu, {variation, lookahead}) == by_default)
            << gpu << " " << variation << " " << lookahead;
      }
    }
  }
}

TEST(Determinism, SoIsItWithSectorsAndTwoPartsOfL2) {
  for (const char* variation : {"gpu.sms=132", "interconnect.queue_entries=2", "l2.bytes=163840"}) {
    EXPECT_TRUE(racy_results("h100", {"gpu.sms=6", variation, "sim.lookahead_cycles=7"}) ==
                racy_results("h100", {"gpu.sms=6", variation}))
        << variation;
  }
}

TEST(Determinism, TwoGpusInOneProcessDoNotDisturbEachOther) {
  KernelBench first("gtx480", {}, kTrafficWords);
  KernelBench second("gtx480", {}, kTrafficWords);
  for (int launch = 0; launch < 2; ++launch) {
    EXPECT_EQ(first.run(kernel_of(kRacyTraffic), 9, 64).cycles,
              second.run(kernel_of(kRacyTraffic), 9, 64).cycles);
  }
}

TEST(Stalls, EveryIssueSlotIsUsedOrChargedToOneCause) {
  for (const char* gpu : {"gtx280", "gtx460", "h100"}) {
    for (const char* policy : {"sm.scheduler=lrr", "sm.scheduler=gto", "sm.scheduler=two_level"}) {
      KernelBench bench(gpu, {policy, "sm.two_level_active_warps=2", "gpu.sms=7"}, kTrafficWords);
      const LaunchResult result = bench.run(kernel_of(kRacyTraffic), 40, 256);
      uint64_t slots = result.outcome.warp_instructions - result.counters.at("issue.dual_issues");
      for (const auto& [name, value] : result.counters)
        slots += name.starts_with(kStallPrefix) ? value : 0;
      const GpuConfig& config = bench.device.config();
      EXPECT_EQ(slots, divide_up<Cycle>(result.cycles - result.overhead_cycles,
                                        config.sm.issue_interval_cycles) *
                           config.sm.schedulers * config.gpu.sms);
      EXPECT_EQ(result.counters.at("stall.policy") != 0, std::string(policy).ends_with("two_level"))
          << gpu << " " << policy;
    }
  }
}

TEST(Caches, ColdCachesMakeASecondLaunchMissAgain) {
  const auto second_launch_misses = [](const char* setting) {
    KernelBench bench("gtx480", {setting});
    const Program& program =
        bench.lower(kernel_of("ld.global.u32 %r1, [%rd1]; st.shared.u32 [tile], %r1;"));
    bench.run(program, 1, 256);
    return bench.run(program, 1, 256).counters.at("l2.misses");
  };
  EXPECT_EQ(second_launch_misses("launch.cold_caches=false"), 0);
  // Eight lines of data, and the two halves of a line of code.
  EXPECT_EQ(second_launch_misses("launch.cold_caches=true"), 8 + 2);
}

}  // namespace
}  // namespace warpsim::test
