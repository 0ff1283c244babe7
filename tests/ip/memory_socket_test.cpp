#include <fmt/format.h>

#include <numeric>

#include "harness/kernel_bench.h"
#include "harness/random_kernel.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

using MemoryStyle = VariedMemory::Style;
constexpr auto kFullDmi = tlm::tlm_dmi::DMI_ACCESS_READ_WRITE;

/// Each of up to 1024 threads stores to one word three times, reads it back, changes one byte of
/// another, and takes a ticket. None waits for its stores.
constexpr const char* kOrderedTraffic = R"(
  mad.lo.u32 %r1, %ctaid.x, %ntid.x, %r0;
  mad.wide.u32 %rd2, %r1, 4, %rd0;
  st.volatile.global.u32 [%rd2], 1;
  st.volatile.global.u32 [%rd2], 2;
  st.volatile.global.u32 [%rd2], %r1;
  ld.volatile.global.u32 %r2, [%rd2];
  st.global.u32 [%rd2+4096], %r2;
  st.global.u8 [%rd2+8193], 7;
  atom.global.add.u32 %r3, [%rd0+16384], 1;
  mad.wide.u32 %rd3, %r3, 4, %rd0;
  red.global.add.u32 [%rd3+12288], 1;)";

void start_ordered_traffic(GpuBench& bench) {
  std::fill_n(&bench.words()[2048], 1024, 0x11223344);
  bench.start(bench.describe(kernel_of(kOrderedTraffic), 8, 128));
}

void expect_ordered_traffic(GpuBench& bench) {
  ASSERT_EQ(bench.finish(), reg::kNoFault) << bench.message();
  std::vector<uint32_t> expected(4097, 1);
  std::iota(expected.data(), &expected[1024], 0);
  std::iota(&expected[1024], &expected[2048], 0);
  std::fill_n(&expected[2048], 1024, 0x11220744);
  expected[4096] = 1024;
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), bench.words().begin()));
}

uint64_t cycles_of_load_chain(const VariedMemory::Options& options, int loads) {
  GpuBench bench("gtx280", options, {"gpu.clock_mhz=1000", "dram.t_refi=0"});
  const std::string load = "ld.volatile.global.u32 %r1, [%rd0]; mad.wide.u32 %rd0, %r1, 4, %rd0;";
  EXPECT_EQ(bench.run(bench.describe(kernel_of(repeated(load, loads)), 1, 1)), reg::kNoFault);
  return bench.read64(reg::kCycles);
}

TEST(MemorySocket, EveryStyleOfTargetKeepsOrderAndAtomicity) {
  for (const char* chip : {"8800gtx", "gtx280", "gtx480"}) {
    for (const MemoryStyle style :
         {MemoryStyle::kBlocking, MemoryStyle::kCompleted, MemoryStyle::kReturnedResponse,
          MemoryStyle::kReturnedEnd, MemoryStyle::kOutOfOrder}) {
      for (const uint32_t latency : {0U, 900U}) {
        SCOPED_TRACE(fmt::format("{} style {} {} ns", chip, static_cast<int>(style), latency));
        GpuBench bench(chip, {.style = style, .latency_ns = latency, .interval_ns = latency / 300});
        start_ordered_traffic(bench);
        expect_ordered_traffic(bench);
      }
    }
  }
}

TEST(MemorySocket, GeneratedKernelsAreRightOnAMemoryThatReorders) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const RandomKernel kernel(seed);
    GpuBench bench(seed % 2 == 0 ? "gtx280" : "gtx480",
                   {.style = MemoryStyle::kOutOfOrder, .latency_ns = 2000});
    ASSERT_EQ(bench.run(bench.describe(kernel.ptx(), kernel.blocks, kernel.threads)), reg::kNoFault)
        << seed << ": " << bench.message();
    const std::vector<uint32_t> expected = kernel.expected();
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), bench.words().begin())) << seed;
  }
}

TEST(MemorySocket, AMemoryThatTakesNoTimeGivesTheCommandsCyclesAndCounters) {
  // Refresh would fall at other moments, since the launch starts later in a platform.
  const std::vector<std::string> settings{"dram.t_refi=0", "gpu.clock_mhz=1000",
                                          "dram.data_rate_mts=4000"};
  for (const char* chip : {"gtx280", "gtx480"}) {
    KernelBench alone(chip, settings, GpuBench::kBufferWords);
    const LaunchResult expected = alone.run(kernel_of(kOrderedTraffic), 8, 128);
    for (const auto dmi : {kFullDmi, tlm::tlm_dmi::DMI_ACCESS_NONE}) {
      GpuBench bench(chip, {.base = uint64_t{1} << 45, .dmi = dmi}, settings);
      start_ordered_traffic(bench);
      expect_ordered_traffic(bench);
      EXPECT_EQ(bench.read64(reg::kCycles), expected.cycles) << chip;
      for (const auto& [name, value] : expected.counters)
        EXPECT_EQ(bench.counter(name), value) << chip << " " << name;
    }
  }
}

TEST(MemorySocket, ThePlatformsLatencyAddsToEachLoad) {
  constexpr int kLoads = 10;
  const uint64_t base = cycles_of_load_chain({}, kLoads);
  for (const VariedMemory::Options& options :
       {VariedMemory::Options{.latency_ns = 200},
        {.latency_ns = 200, .dmi = kFullDmi},
        {.style = MemoryStyle::kBlocking, .latency_ns = 200},
        {.style = MemoryStyle::kCompleted, .latency_ns = 200}}) {
    // DRAM commands and issue slots fall on coarser clocks.
    EXPECT_NEAR(static_cast<double>(cycles_of_load_chain(options, kLoads) - base), kLoads * 200,
                kLoads * 2);
  }
}

TEST(MemorySocket, RequestsOverlapButWaitForEndRequest) {
  GpuBench bench("gtx480", {.latency_ns = 1000, .interval_ns = 100}, {"gpu.clock_mhz=1000"});
  start_ordered_traffic(bench);
  expect_ordered_traffic(bench);
  EXPECT_GE(bench.memory_checker.most_outstanding, 10);
  EXPECT_GT(bench.read64(reg::kCycles),
            100 * (bench.counter("bus.reads") + bench.counter("bus.writes")));
}

TEST(MemorySocket, DmiIsDroppedAtOnceInMidKernel) {
  for (const char* chip : {"gtx280", "gtx480"}) {
    GpuBench bench(chip, {.latency_ns = 50, .dmi = kFullDmi});
    start_ordered_traffic(bench);
    while (bench.words()[4096] == 0) sc_core::sc_start(10, sc_core::SC_NS);
    bench.memory.move_away();
    expect_ordered_traffic(bench);
    EXPECT_GT(bench.counter("bus.direct_accesses"), 0);
    EXPECT_GT(bench.counter("bus.writes"), 0);
  }
}

TEST(MemorySocket, ARefusalOfDmiIsRememberedUntilTheTargetHints) {
  GpuBench bench("gtx280", {.latency_ns = 50});
  start_ordered_traffic(bench);
  while (bench.words()[4096] == 0) sc_core::sc_start(10, sc_core::SC_NS);
  // Once for reading and once for writing.
  EXPECT_EQ(bench.memory.dmi_requests, 2);
  bench.memory.options.dmi = kFullDmi;
  expect_ordered_traffic(bench);
  EXPECT_GT(bench.counter("bus.direct_accesses"), 0);
}

TEST(MemorySocket, AGrantIsUsedOnlyForWhatItAllows) {
  {
    GpuBench bench("gtx280", {.latency_ns = 50, .dmi = tlm::tlm_dmi::DMI_ACCESS_READ});
    start_ordered_traffic(bench);
    expect_ordered_traffic(bench);
    EXPECT_EQ(bench.counter("bus.reads"), 0);
    EXPECT_GT(bench.counter("bus.writes"), 0);
  }
  // These grants end inside lines, so some accesses lie in two.
  GpuBench bench("gtx280", {.latency_ns = 50, .dmi = kFullDmi, .dmi_bytes = 200});
  start_ordered_traffic(bench);
  expect_ordered_traffic(bench);
  EXPECT_GT(bench.counter("bus.reads"), 0);
  EXPECT_GT(bench.counter("bus.direct_accesses"), 0);
}

TEST(MemorySocket, AnErrorResponseIsAFaultThatNamesTheAddress) {
  for (const char* chip : {"gtx280", "gtx480"}) {
    GpuBench bench(chip, {.latency_ns = 30});
    for (const auto& [access, verb] : {std::pair{"ld.global.u32 %r1, [%rd2];", "read"},
                                       {"st.global.u32 [%rd2], 1; ret;", "write"},
                                       {"atom.global.add.u32 %r1, [%rd2], 1;", "read"}}) {
      bench.words()[0] = 55;
      const std::string body =
          fmt::format("mov.u64 %rd2, 0x90000080; {} st.global.u32 [%rd0], %r1;", access);
      EXPECT_EQ(bench.run(bench.describe(kernel_of(body), 40, 64)), reg::kBusError);
      EXPECT_EQ(bench.read64(reg::kFaultAddress), 0x90000080);
      EXPECT_THAT(bench.message(),
                  testing::MatchesRegex(fmt::format(
                      "kernel test: memory answered TLM_ADDRESS_ERROR_RESPONSE to a {} of [0-9]+ "
                      "bytes at address 0x90000080",
                      verb)));
      EXPECT_EQ(bench.words()[0], 55) << "stored what a failed read gave";
    }
    start_ordered_traffic(bench);
    expect_ordered_traffic(bench);
  }
}

TEST(MemorySocket, AKernelMayWaitForTheHostAsLongAsItLikes) {
  GpuBench bench("gtx480", {.latency_ns = 20});
  bench.start(bench.describe(kernel_of(R"(
    again: atom.global.cas.b32 %r1, [%rd0], 5, 6;
    setp.ne.u32 %p1, %r1, 5;
    @%p1 bra again;)"),
                             1, 1));
  sc_core::sc_start(2, sc_core::SC_MS);
  EXPECT_EQ(bench.read32(reg::kStatus), reg::kBusy);
  bench.words()[0] = 5;
  EXPECT_EQ(bench.finish(), reg::kNoFault);
  EXPECT_EQ(bench.words()[0], 6);
}

TEST(MemorySocket, ItWorksFromAnyTimeAndAtAddressZero) {
  GpuBench bench("gtx480", {.base = 0, .latency_ns = 7});
  sc_core::sc_start(sc_core::sc_time(24 * 3600, sc_core::SC_SEC) +
                    sc_core::sc_time(123, sc_core::SC_PS));
  start_ordered_traffic(bench);
  expect_ordered_traffic(bench);
  EXPECT_LT(bench.read64(reg::kCycles), 100000);
}

TEST(Reset, AtAnyMomentLeavesAGpuThatWorks) {
  for (const char* chip : {"gtx280", "gtx480"}) {
    GpuBench bench(chip, {.style = MemoryStyle::kOutOfOrder, .latency_ns = 400, .interval_ns = 5});
    const reg::Descriptor endless = bench.describe(kernel_of(R"(
      again: atom.global.add.u32 %r1, [%rd1+32768], 1;
      st.global.u32 [%rd1+40960], %r1;
      bra again;)"),
                                                   100, 128);
    size_t caught_outstanding = 0;
    // Through the fetches, the launch's overhead and the kernel.
    for (double nanoseconds = 1; nanoseconds < 30000; nanoseconds *= 1.7) {
      bench.start(endless);
      sc_core::sc_start(nanoseconds, sc_core::SC_NS);
      bench.pulse_reset();
      caught_outstanding += bench.memory_checker.outstanding();
      EXPECT_EQ(bench.read32(reg::kStatus) & ~uint32_t{reg::kDraining}, 0);
      std::fill_n(bench.words().begin(), 4097, 0);
      start_ordered_traffic(bench);
      expect_ordered_traffic(bench);
    }
    EXPECT_GT(caught_outstanding, 0);
  }
}

TEST(Reset, StartsNoMoreTransactionsAndSaysWhenTheLastHasEnded) {
  GpuBench bench("gtx280", {.latency_ns = 1000, .interval_ns = 10});
  bench.write32(reg::kInterruptEnable, reg::kDone | reg::kFault);
  start_ordered_traffic(bench);
  while (bench.words()[4096] == 0) sc_core::sc_start(10, sc_core::SC_NS);
  bench.pulse_reset();
  const size_t requests = bench.memory_checker.requests;
  ASSERT_GT(bench.memory_checker.outstanding(), 0);
  while (bench.memory_checker.outstanding() != 0) {
    ASSERT_EQ(bench.read32(reg::kStatus), reg::kDraining);
    sc_core::sc_start(10, sc_core::SC_NS);
  }
  sc_core::sc_start();
  EXPECT_EQ(bench.memory_checker.requests, requests);
  for (const uint64_t cleared : {reg::kStatus, reg::kInterruptEnable, reg::kInterruptPending,
                                 reg::kDescriptor, reg::kFaultKind})
    EXPECT_EQ(bench.read32(cleared), 0) << cleared;
}

}  // namespace
}  // namespace warpsim::test
