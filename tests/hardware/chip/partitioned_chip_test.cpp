#include <fmt/format.h>

#include "harness/cycle_counts.h"

// The mechanisms that h100 uses, each against the chip without it.
namespace warpsim::test {
namespace {

TEST(Partitions, EachSchedulerHasUnitsOfItsOwn) {
  EXPECT_THAT(cycles_per_warp("h100", kDoubleMad), about(2.0 / 4));
  EXPECT_THAT(cycles_per_warp("h100", kDoubleMad, {"sm.partitioned=false"}), about(2));
}

TEST(Partitions, IntegerLanesWorkBesideTheSps) {
  const std::string mix = std::string(kMad) + "shf.l.wrap.b32 %f2, %f2, %f2, 5;";
  const char* one_group_each = "sm.lanes=64";
  EXPECT_LT(cycles_per_warp("h100", mix, {one_group_each}), 2.4 / 4);
  EXPECT_THAT(cycles_per_warp("h100", mix, {one_group_each, "sm.integer_lanes=0"}), about(4.0 / 4));
}

TEST(IssueQueues, LetAWarpComputeWhileItsStoresWaitForTheUnit) {
  const std::string kernel = kernel_of("mad.lo.u32 %r1, %r0, 128, tile;" +
                                       repeated("st.volatile.shared.u32 [%r1], %r0;", 12) +
                                       "mov.u32 %r2, %clock; st.global.u32 [%rd0], %r2;");
  const auto clock_after_the_stores = [&](const char* setting) {
    KernelBench bench("h100", {"gpu.sms=1", setting});
    EXPECT_FALSE(bench.run(kernel, 1, 32).outcome.fault);
    return static_cast<double>(bench.words()[0]);
  };
  // Each store has a 32-way conflict, and only the last need not be waited for.
  EXPECT_THAT(clock_after_the_stores("lsu.issue_queue_entries=0") -
                  clock_after_the_stores("lsu.issue_queue_entries=16"),
              about(11 * 31));
}

TEST(IssueQueues, AConstantThatAllLanesShareDoesNotWaitBehindThem) {
  KernelBench bench("h100", {"gpu.sms=1"});
  const LaunchResult result = bench.run(
      kernel_of(
          "mad.lo.u32 %r1, %r0, 128, tile;" + repeated("st.volatile.shared.u32 [%r1], %r0;", 8) +
              "ld.const.u32 %r2, [table+4]; add.u32 %r2, %r2, %r0; st.global.u32 [%rd1], %r2;",
          ".const .b32 table[2] = {1, 40};"),
      1, 32);
  ASSERT_FALSE(result.outcome.fault);
  EXPECT_THAT(bench.first_words(2), testing::ElementsAre(40, 41));
}

TEST(OldestBlockPolicy, LetsOneBlockEndLongBeforeTheNext) {
  const auto ratio_of_ends = [](const char* policy) {
    KernelBench bench("h100", {"gpu.sms=1", policy});
    const LaunchResult result =
        bench.run(kernel_of("mov.b32 %f1, %r0;" + repeated(kMad, 400) +
                            "mov.u32 %r2, %clock; mad.wide.u32 %rd2, %ctaid.x, 4, %rd0; "
                            "st.global.u32 [%rd2], %r2; st.shared.f32 [tile], %f1;"),
                  2, 1024);
    const auto start = static_cast<double>(result.overhead_cycles);
    return (bench.words()[0] - start) / (bench.words()[1] - start);
  };
  EXPECT_THAT(ratio_of_ends("sm.scheduler=oldest_block"), about(0.5));
  EXPECT_THAT(ratio_of_ends("sm.scheduler=lrr"), about(1));
}

CounterValues counters_of(const std::string& body, uint32_t threads,
                          std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), "gpu.sms=2");
  const LaunchResult result =
      KernelBench("h100", settings, 1U << 20).run(kernel_of(body), 1, threads);
  EXPECT_FALSE(result.outcome.fault);
  return result.counters;
}

TEST(SectoredCaches, L1FetchesSectorsAndL2PairsOfThem) {
  const CounterValues counters = counters_of(
      "mad.wide.u32 %rd2, %r0, 128, %rd0; ld.global.u32 %r1, [%rd2]; st.shared.u32 [tile], %r1;",
      32);
  EXPECT_EQ(counters.at("interconnect.bytes"), 32 * 32);
  EXPECT_EQ(counters.at("dram.read_bytes"), 32 * 64);
}

/// One warp reads so many KiB, twice over.
std::string two_passes(uint32_t kib, const char* load) {
  return fmt::format(R"(
    mov.u32 %r1, 0; mov.u32 %r3, 0;
    again: .pragma "nounroll"; rem.u32 %r4, %r1, {0}; mad.wide.u32 %rd2, %r4, 128, %rd1; {1} %r2, [%rd2];
    add.u32 %r3, %r3, %r2; add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, {2}; @%p1 bra again;
    st.shared.u32 [tile], %r3;)",
                     kib * 8, load, 2 * kib * 8);
}

TEST(SectoredCaches, ResidentBlocksTakeTheirSharedMemoryOutOfL1) {
  // 32 blocks of 5 KiB would fit, which leaves L1 96 KiB of its 256.
  const std::string passes = two_passes(192, "ld.global.u32");
  EXPECT_EQ(counters_of(passes, 32, {"sm.max_blocks=1"}).at("l1.hits"), 192 * 8);
  EXPECT_EQ(counters_of(passes, 32).at("l1.hits"), 0);
}

TEST(TwoPartL2, ALineOfTheOtherPartCrossesOnceAndIsThenCopied) {
  const std::string passes = two_passes(640, "ld.global.cg.u32");
  EXPECT_THAT(static_cast<double>(counters_of(passes, 32, {"gpu.sms=4"}).at("l2.far_requests")),
              about(640 * 8 / 2.0));
  EXPECT_EQ(counters_of(passes, 32, {"l2.far_cycles=0"}).at("l2.far_requests"), 0);
}

TEST(SharedAtomics, FloatsLoopOnceForEachLaneOnAWord) {
  const auto cycles = [](const char* type, const char* one) {
    return running_cycles(
        "h100", kernel_of(fmt::format("red.shared.add.{} [tile], {};", type, one)), 1, 32);
  };
  EXPECT_THAT(cycles("f32", "1.0") - cycles("u32", "1"), about(32 * 91));
}

TEST(Dispatch, StartsSeveralBlocksInAnInterval) {
  const auto cycles = [](const char* setting) {
    return running_cycles("h100", kernel_of(""), 6000, 32, {"gpu.sms=132", setting});
  };
  EXPECT_THAT(cycles("launch.blocks_per_interval=5"), about(6000 * 6 / 5.0));
  EXPECT_THAT(cycles("launch.blocks_per_interval=1"), about(6000 * 6));
}

}  // namespace
}  // namespace warpsim::test
