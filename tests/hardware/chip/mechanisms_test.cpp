#include <fmt/format.h>

#include "harness/cycle_counts.h"

// Each mechanism of the timing, shown by the cycles with it against those without.
namespace warpsim::test {
namespace {

TEST(TeslaUnits, TheSfusTakeMultipliesButNotMultiplyAdds) {
  const std::string mix = std::string(kMad) + kMad + kMad + "mul.f32 %f2, %f2, %f2;";
  EXPECT_LT(cycles_per_warp("gtx280", mix), 14);
  EXPECT_THAT(cycles_per_warp("gtx280", mix, {"sm.sfu_multiply_cycles=0"}), about(16));
}

TEST(TeslaUnits, TheFp64UnitWorksBesideTheLanes) {
  EXPECT_THAT(cycles_per_warp("gtx280", kDoubleMad + repeated(kMad, 6)), about(32));
}

TEST(TeslaUnits, SharedMemoryIsReachedThroughTheLanes) {
  const std::string pair = std::string(kMad) + "st.volatile.shared.f32 [%r2], %f2;";
  EXPECT_THAT(cycles_per_warp("gtx280", pair), about(8));
  EXPECT_THAT(cycles_per_warp("gtx280", pair, {"sm.memory_holds_lanes=false"}), testing::Lt(5));
}

TEST(TeslaUnits, AConflictInASharedOperandHoldsTheLanes) {
  const auto with_stride = [](int words) {
    return cycles_per_warp("gtx280",
                           fmt::format("mul.lo.u32 %r3, %r2, {}; ", words) +
                               "ld.volatile.shared.f32 %f5, [%r3]; add.f32 %f1, %f1, %f5;");
  };
  EXPECT_THAT(with_stride(8) - with_stride(2), about((8 - 2) * 4));
}

TEST(FermiUnits, Fp64TakesTheOtherSchedulersSlot) {
  // One slot of both schedulers for the FP64, and one of either for each of the others.
  const std::string mix = kDoubleMad + repeated(kMad, 2);
  EXPECT_THAT(cycles_per_warp("gtx480", mix, {"sm.fp64_lanes=16"}), about(2 + 2));
  EXPECT_THAT(cycles_per_warp("gtx480", mix, {"sm.fp64_lanes=16", "sm.fp64_stops_issue=false"}),
              about(3.1));
}

TEST(FermiUnits, OnlyIndependentNeighboursReachTheThirdLaneGroup) {
  const std::string pair = std::string(kMad) + "fma.rn.f32 %f2, %f2, %f2, %f2;";
  EXPECT_THAT(cycles_per_warp("gtx460", pair), about(2 * 32.0 / 46));
  EXPECT_THAT(cycles_per_warp("gtx460", repeated(kMad, 2)), about(2));
  EXPECT_THAT(cycles_per_warp("gtx460", pair, {"sm.issue_width=1"}), about(2));
}

TEST(InstructionCaches, PrefetchingHidesTheSecondLevelButNotTheThird) {
  const auto cycles_each = [](int kib, const std::vector<std::string>& settings = {}) {
    const int length = kib * 1024 / 8;
    const std::string kernel = kernel_of(
        fmt::format("again: {} add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 20; @%p1 bra again;",
                    repeated("st.shared.u32 [tile], 0;", length)));
    return running_cycles("gtx280", kernel, 1, 32, settings) / 20 / length;
  };
  EXPECT_THAT(cycles_each(3), about(4.2));
  EXPECT_THAT(cycles_each(7), about(4.2));
  EXPECT_GT(cycles_each(7, {"sm.prefetch_lines=0"}), 6);
  EXPECT_GT(cycles_each(16), 5);
  EXPECT_GT(cycles_each(64), cycles_each(16) * 1.5);
}

TEST(InstructionCaches, OnlyAColdLaunchFetchesItsFirstLine) {
  const std::string empty = kernel_of("");
  EXPECT_THAT(running_cycles("gtx280", empty, 1, 1,
                             {"launch.cold_caches=true", "tlb_l1.entries=0", "tlb_l2.entries=0"}) -
                  running_cycles("gtx280", empty, 1, 1),
              about(476));
}

TEST(ConstantCache, ServesOneAddressAPass) {
  const auto passes = [](const char* gpu, uint32_t address_mask) {
    const std::string kernel =
        kernel_of(fmt::format("shl.b32 %r1, %r0, 2; and.b32 %r1, %r1, {}; ld.const.u32 %r1, [%r1]; "
                              "st.shared.u32 [tile], %r1;",
                              address_mask),
                  ".const .b32 table[32];");
    const CounterValues counters = KernelBench(gpu).run(kernel, 1, 32).counters;
    return counters.at("constant_l1.hits") + counters.at("constant_l1.misses");
  };
  EXPECT_EQ(passes("gtx280", 128), 2);
  EXPECT_EQ(passes("gtx280", 12), 2 * 4);
  EXPECT_EQ(passes("gtx480", 128), 1);
  EXPECT_EQ(passes("gtx480", 124), 32);
}

TEST(Tpcs, FirstBlocksGoAcrossThemAndThenWithin) {
  KernelBench bench("gtx280", {"gpu.sms=8"});
  bench.run(kernel_of(R"(mov.u32 %r1, %smid; mov.u32 %r2, %ctaid.x; mad.wide.u32 %rd2, %r2, 4, %rd0;
                         st.global.u32 [%rd2], %r1;)"),
            9, 1);
  EXPECT_THAT(bench.first_words(9), testing::ElementsAre(0, 3, 6, 1, 4, 7, 2, 5, 0));
}

TEST(Tpcs, TheirSmsShareOneLink) {
  const std::string fill = kernel_of(R"(
    mov.u32 %r1, %ctaid.x; mad.lo.u32 %r1, %r1, 256, %r0; mad.wide.u32 %rd2, %r1, 16, %rd0;
    st.global.v4.u32 [%rd2], {%r0, %r0, %r0, %r0};)");
  constexpr double kBytes = 600 * 256 * 16;
  EXPECT_THAT(kBytes / running_cycles("gtx280", fill, 600, 256, {"gpu.sms=3"}), about(16));
  EXPECT_THAT(kBytes / running_cycles("gtx280", fill, 600, 256, {"gpu.sms=3", "cluster.sms=1"}),
              about(3 * 16));
}

TEST(FermiCaches, HashedSetsKeepAStrideFromThrashing) {
  const std::string column =
      kernel_of("mad.wide.u32 %rd2, %r0, 4096, %rd0;" +
                repeated("ld.global.u32 %r1, [%rd2]; st.shared.u32 [tile], %r1; bar.sync 0;", 2));
  const auto hits = [&](const char* setting) {
    return KernelBench("gtx480", {setting}, 1U << 16).run(column, 1, 32).counters.at("l1.hits");
  };
  EXPECT_EQ(hits("l1.hashed=true"), 32);
  EXPECT_EQ(hits("l1.hashed=false"), 0);
}

TEST(FermiCaches, ASectorWrittenWordByWordIsNeverFetched) {
  const LaunchResult result = KernelBench("gtx480").run(kernel_of(R"(
    mad.wide.u32 %rd2, %r0, 8, %rd0; st.global.u32 [%rd2], %r0; st.global.u32 [%rd2+4], %r0;
    ld.global.cg.u32 %r1, [%rd2]; st.shared.u32 [tile], %r1;)"),
                                                        1, 32);
  EXPECT_EQ(result.counters.at("dram.read_bytes"), 0);
}

}  // namespace
}  // namespace warpsim::test
