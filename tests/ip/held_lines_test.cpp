#include <fmt/format.h>

#include <random>

#include "harness/kernel_bench.h"
#include "harness/random_config.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"
#include "ip/gpu_bench.h"

// L2 between kernels and a platform's memory.
namespace warpsim::test {
namespace {

constexpr VariedMemory::Options kReordering{
    .style = VariedMemory::Style::kOutOfOrder, .latency_ns = 300, .interval_ns = 2};

/// Adds 1 to its own word, 50 times over, past L1.
const std::string kRewriting = kernel_of(
    "mad.lo.u32 %r1, %ctaid.x, %ntid.x, %r0; mad.wide.u32 %rd2, %r1, 4, %rd0;" +
    repeated("ld.global.cg.u32 %r2, [%rd2]; add.u32 %r2, %r2, 1; st.global.u32 [%rd2], %r2;", 50));

TEST(HeldInL2, AnArrayCrossesTheBusOnceEachWayAndTheHostMayChangeItBetweenKernels) {
  for (const char* chip : {"gtx480", "h100"}) {
    GpuBench bench(chip, kReordering, {"gpu.sms=4"});
    for (const uint32_t start : {0U, 1000U}) {
      std::ranges::fill(bench.words(), start);
      ASSERT_EQ(bench.run(bench.describe(kRewriting, 16, 256)), reg::kNoFault);
      EXPECT_THAT(bench.words().first(4096), testing::Each(start + 50));
      EXPECT_EQ(bench.counter("bus.reads"), 128) << chip;
      EXPECT_EQ(bench.counter("bus.writes"), 128) << chip;
    }
  }
}

TEST(HeldInL2, WhatDoesNotFitCrossesAgain) {
  GpuBench bench("gtx480", kReordering, {"gpu.sms=8", "l2.bytes=12288", "l2.ways=4"});
  const std::string sweeping = kernel_of(R"(mov.u32 %r1, 0;
    next: and.b32 %r2, %r1, 511; mad.wide.u32 %rd2, %r2, 128, %rd1; red.global.add.u32 [%rd2], 1;
    add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 1536; @%p1 bra next;)");
  ASSERT_EQ(bench.run(bench.describe(sweeping, 1, 32)), reg::kNoFault);
  EXPECT_THAT(bench.words(), testing::Each(3));
  EXPECT_EQ(bench.counter("bus.reads"), 3 * 512);
  EXPECT_EQ(bench.counter("bus.writes"), 3 * 512);
}

TEST(HeldInL2, RandomKernelsAreRightOnRandomChips) {
  for (const uint32_t seed : random_config_seeds(12)) {
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    chip.settings.push_back(fmt::format("dram.timed={}", seed % 3 != 0));
    GpuBench bench(chip.preset, kReordering, chip.settings);
    const RandomKernel kernel(seed);
    const std::vector<uint32_t> expected = kernel.expected();
    ASSERT_EQ(bench.run(bench.describe(kernel.ptx(), kernel.blocks, kernel.threads)), reg::kNoFault)
        << seed;
    EXPECT_THAT(bench.words().first(expected.size()), testing::ElementsAreArray(expected)) << seed;
  }
}

TEST(HeldInL2, DataThatAFlagGuardsPassesBothWays) {
  for (const char* poll :
       {"ld.volatile.global.u32 %r1, [%rd0+512];", "ld.acquire.sys.global.u32 %r1, [%rd0+512];",
        "atom.global.add.u32 %r1, [%rd0+512], 0;"}) {
    GpuBench bench("h100", kReordering, {"gpu.sms=2"});
    bench.start(bench.describe(kernel_of(fmt::format(R"(
      ld.global.cg.u32 %r2, [%rd0+1024]; add.u32 %r2, %r2, 7; st.global.u32 [%rd0], %r2;
      membar.sys; st.global.u32 [%rd0+256], 1;
      again: {} setp.eq.u32 %p1, %r1, 0; @%p1 bra again;
      membar.sys; ld.global.u32 %r2, [%rd0+1024]; st.global.u32 [%rd0+4], %r2;)",
                                                     poll)),
                               1, 1));
    for (int i = 0; i < 10000 && bench.words()[64] == 0; ++i) sc_core::sc_start(20, sc_core::SC_NS);
    EXPECT_EQ(bench.words()[0], 7) << poll;
    bench.words()[256] = 42;
    bench.words()[128] = 1;
    EXPECT_EQ(bench.finish(), reg::kNoFault);
    EXPECT_EQ(bench.words()[1], 42) << poll;
  }
}

TEST(HeldInL2, AKernelThatSpinsInL2MeetsTheHostInTheEnd) {
  GpuBench bench("gtx480", kReordering, {"gpu.sms=2"});
  bench.start(bench.describe(kernel_of(R"(st.global.u32 [%rd0+512], 9;
    again: ld.global.cg.u32 %r1, [%rd0]; setp.eq.u32 %p1, %r1, 0; @%p1 bra again;)"),
                             1, 1));
  sc_core::sc_start(1, sc_core::SC_MS);
  EXPECT_EQ(bench.words()[128], 9);
  bench.words()[0] = 1;
  sc_core::sc_start(1, sc_core::SC_MS);
  EXPECT_EQ(bench.read32(reg::kStatus), reg::kDone);
}

TEST(HeldInL2, ALoopThatCountsItsPollsSeesTheHostAndKeepsWhatItWroteBesideIt) {
  for (const char* poll :
       {"ld.acquire.gpu.global.u32 %r1, [%rd1];", "atom.global.add.u32 %r1, [%rd1], %r0;",
        "membar.sys; atom.global.add.u32 %r1, [%rd1], %r0;"}) {
    GpuBench bench("gtx480", kReordering, {"gpu.sms=2"});
    // Lane 0 polls word 0. Lane 1 uses word 1, in the same instruction.
    bench.start(bench.describe(kernel_of(fmt::format(R"(mov.u32 %r2, 0;
      again: {} add.u32 %r2, %r2, 1; shfl.sync.idx.b32 %r1, %r1, 0, 31, 3;
      setp.eq.u32 %p1, %r1, 0; @%p1 bra again; st.global.u32 [%rd1+512], %r2;)",
                                                     poll)),
                               1, 2));
    sc_core::sc_start(30, sc_core::SC_US);
    bench.words()[0] = 1;
    sc_core::sc_start(1, sc_core::SC_MS);
    EXPECT_EQ(bench.read32(reg::kStatus), reg::kDone) << poll;
    EXPECT_EQ(bench.words()[0], 1) << poll;
  }
}

TEST(HeldInL2, WithoutDramTimingAMissTakesOnlyThePlatformsTime) {
  const auto cycles_of = [](const char* timed) {
    GpuBench bench("gtx480", {}, {"gpu.sms=1", timed});
    EXPECT_EQ(bench.run(bench.describe(kRewriting, 1, 1)), reg::kNoFault);
    return bench.read64(reg::kCycles);
  };
  EXPECT_GT(cycles_of("dram.timed=true"),
            cycles_of("dram.timed=false") + load_config("gtx480").dram.latency_cycles);
}

}  // namespace
}  // namespace warpsim::test
