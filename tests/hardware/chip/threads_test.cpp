#include "harness/any_host.h"
#include "harness/racy_kernel.h"
#include "harness/random_config.h"
#include "harness/seeds.h"

// Timed mode on several host threads. These tests also run under ThreadSanitizer.
namespace warpsim::test {
namespace {

TEST(Threads, RacyKernelsAreTheSameOnEveryFamily) {
  for (const char* gpu : {"8800gtx", "9800gt", "gtx280", "gtx460", "gtx480", "h100"})
    expect_same_on_any_host(gpu, {"gpu.sms=7"}, race_twice);
}

TEST(Threads, SmsThatRunOutOfCreditsTakeTheirSharedLinkInTheSameOrder) {
  // A random chip on which it once depended on how early a load/store unit heard of its answers.
  expect_same_on_any_host("9800gt",
                          {"gpu.sms=2", "constant_l1.interval_cycles=5",
                           "ops.uniform.lane_steps=32", "ops.clock.unit=int|mul"},
                          race_twice);
}

TEST(Threads, RacyKernelsAreTheSameOnRandomChips) {
  for (const uint32_t seed : random_config_seeds(4)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    expect_same_on_any_host(chip.preset, chip.settings, [](RecordingBench& bench) {
      bench.patience_cycles = Cycle{1} << 36;
      race_twice(bench);
    });
    if (HasFailure()) return;
  }
}

TEST(Threads, OverlappingGridsAndCopiesAreTheSame) {
  for (const char* gpu : {"gtx280", "gtx480", "h100"})
    expect_same_on_any_host(gpu, {"gpu.sms=5", "launch.concurrent_grids=3"}, race_side_by_side);
  for (const uint32_t seed : random_config_seeds(3)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    chip.settings.emplace_back("launch.concurrent_grids=3");
    expect_same_on_any_host(chip.preset, chip.settings, race_side_by_side);
    if (HasFailure()) return;
  }
}

TEST(Threads, TheSameOfManyFaultsComesFirstAndTheNextLaunchIsTheSame) {
  // Each thread just misses the buffer, and one in 16 then stores far from it.
  const std::string wild = racy_kernel(R"(
    ld.global.u32 %r2, [%rd0+32768]; or.b32 %r2, %r2, %r1; and.b32 %r2, %r2, 0xf00;
    setp.eq.u32 %p1, %r2, 0; @%p1 st.global.u32 [%rd1+0x40000000], %r1;)");
  for (const char* gpu : {"gtx280", "gtx480"}) {
    expect_same_on_any_host(gpu, {"gpu.sms=7"}, [&wild](RecordingBench& bench) {
      EXPECT_EQ(bench.launch(wild, 9, 40), Fault::Kind::kIllegalAddress);
      EXPECT_TRUE(bench.near_miss);
      EXPECT_EQ(bench.launch(racy_kernel(), 3, 32), std::nullopt);
    });
  }
}

TEST(Threads, ACycleLimitStopsAllAtTheSamePoint) {
  for (const char* gpu : {"gtx280", "h100"}) {
    expect_same_on_any_host(gpu, {"gpu.sms=7"}, [](RecordingBench& bench) {
      const Cycle overhead = bench.device.config().launch.overhead_cycles;
      // Before any block, while they are dealt, and with requests on their way.
      for (const Cycle limit : {Cycle{1}, overhead + 3, overhead + 1501}) {
        bench.patience_cycles = limit;
        EXPECT_EQ(bench.launch(racy_kernel(), 9, 40), Fault::Kind::kCycleLimit);
      }
    });
  }
}

TEST(Threads, ALivelockIsDeclaredInTheSameCycle) {
  const std::string spins = racy_kernel(R"(
    wait: ld.volatile.global.u32 %r2, [%rd0+16384]; setp.eq.u32 %p1, %r2, 0; @%p1 bra wait;)");
  expect_same_on_any_host("gtx480", {"gpu.sms=3"}, [&spins](RecordingBench& bench) {
    EXPECT_EQ(bench.launch(spins, 3, 32), Fault::Kind::kDeadlock);
  });
}

}  // namespace
}  // namespace warpsim::test
