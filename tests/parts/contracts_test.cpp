#include "harness/any_host.h"
#include "harness/random_config.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"
#include "ip/gpu_bench.h"
#include "parts/part_bench.h"

// What holds for a user's part in any slot.
namespace warpsim::test {
namespace {

const std::vector<std::string> kPolicySlots{"launch.placement", "dram.scheduler", "sim.observer",
                                            "l1.policy",        "l2.policy",      "l1.prefetcher",
                                            "l2.prefetcher"};
/// Small enough for the racy kernel to evict lines and queue for SMs.
const std::vector<std::string> kCrampedChip{"gpu.sms=3", "sm.max_blocks=2", "l1.bytes=2048",
                                            "l2.bytes=6144"};

class PartInSlot : public testing::TestWithParam<std::string> {
 protected:
  static std::vector<std::string> behaving(Scripted::Conduct conduct) {
    return with_part(kCrampedChip, GetParam(), conduct);
  }
};

TEST_P(PartInSlot, ACopyOfTheDefaultGivesItsCyclesAndCounters) {
  for (const char* gpu : {"gtx480", "h100"}) {
    const auto record = [gpu](std::vector<std::string> settings) {
      settings.insert(settings.end(),
                      {"dram.channels=2", "dram.group_channels=0", "l2.ways=4", "l2.partial_ways=0",
                       "l2.bytes=4096", "shared.in_l1=false", "l1.protected_ways=0"});
      RecordingBench bench(gpu, settings, {});
      race_twice(bench);
      return bench.record;
    };
    std::vector<std::string> copied = record(behaving(Scripted::kStock));
    const auto is_own = [](const std::string& line) {
      return line.starts_with("parts.") && !line.ends_with(" 0");
    };
    EXPECT_GE(std::ranges::count_if(copied, is_own), 2);
    std::erase_if(copied, [](const std::string& line) {
      return line.starts_with("parts.") || line.ends_with("bypasses 0") ||
             line.ends_with("prefetches 0");
    });
    EXPECT_TRUE(same_records(copied, record(kCrampedChip))) << gpu;
  }
}

TEST_P(PartInSlot, AnExceptionEndsTheLaunchInTheSameWayOnAnyHost) {
  expect_same_on_any_host("gtx480", behaving(Scripted::kThrows), [](RecordingBench& bench) {
    // The part is not asked again, so the second launch fails too.
    for (int launch = 0; launch < 2; ++launch) {
      EXPECT_EQ(bench.launch(racy_kernel(), 9, 40), Fault::Kind::kPolicy);
      EXPECT_THAT(bench.record.back(),
                  testing::ContainsRegex(GetParam() + " \\(.*so\\) threw in .*: out of ideas"));
    }
  });
}

TEST_P(PartInSlot, AConstructorThatThrowsIsRefused) {
  const auto launch = [](Scripted::Conduct conduct) {
    return [conduct] { KernelBench("gtx480", behaving(conduct)).run(kernel_of(""), 1, 1); };
  };
  EXPECT_THAT(launch(Scripted::kRefusesToBeMade),
              throws_with<InputError>("threw in its constructor: not on this chip"));
  EXPECT_THAT(launch(Scripted::kAsksForUndeclared),
              throws_with<InputError>("it has no \"cals\" in a public kCounters"));
}

INSTANTIATE_TEST_SUITE_P(Each, PartInSlot, testing::ValuesIn(kPolicySlots), [](const auto& slot) {
  return std::string(slot.param).replace(slot.param.find('.'), 1, "_");
});

TEST(WarpPolicyPart, ACopyOfGtoGivesItsCyclesAndCounters) {
  for (const char* gpu : {"gtx280", "gtx460", "h100"}) {
    const auto record = [gpu](const std::vector<std::string>& settings) {
      RecordingBench bench(gpu, settings, {});
      race_twice(bench);
      std::erase_if(bench.record,
                    [](const std::string& line) { return line.starts_with("parts."); });
      return bench.record;
    };
    EXPECT_TRUE(same_records(record(with_part({"gpu.sms=2"}, "sm.scheduler", Scripted::kStock)),
                             record({"gpu.sms=2", "sm.scheduler=gto"})))
        << gpu;
  }
  const auto refusing = with_part({}, "sm.scheduler", Scripted::kRefusesToBeMade);
  EXPECT_THAT([&] { KernelBench("gtx480", refusing).run(kernel_of(""), 1, 1); },
              throws_with<InputError>("threw in its constructor: not on this chip"));
}

TEST(WarpPolicyPart, HearsOfEachLookupOfItsOwnLoadsAfterTheLoadWasAnnounced) {
  KernelBench bench("gtx480", with_part({"gpu.sms=2"}, "sm.scheduler", Scripted::kRandom));
  const CounterValues counters = bench
                                     .run(kernel_of(R"(
    ld.global.u32 %r1, [%rd1]; mad.wide.u32 %rd2, %r0, 64, %rd0; ld.global.u32 %r2, [%rd2];
    add.u32 %r1, %r1, %r2; st.shared.u32 [tile], %r1;)"),
                                          5, 160)
                                     .counters;
  EXPECT_EQ(counters.at("parts.sm.scheduler.foreseen"), 5 * 5 * (1 + 16));
  EXPECT_EQ(counters.at("parts.sm.scheduler.unforeseen"), 0);
}

TEST(PartContracts, EachBreachIsNamedAndEndsEvenAnEndlessKernel) {
  struct Case {
    const char* slot;
    Scripted::Conduct conduct;
    const char* message;
  };
  const std::string endless = kernel_of(R"(
    setp.lt.u32 %p1, %ctaid.x, 3; @%p1 exit;
    again: add.u32 %r1, %r1, 37; and.b32 %r2, %r1, 63; mad.wide.u32 %rd2, %r2, 128, %rd1;
    ld.global.u32 %r3, [%rd2]; red.global.add.u32 [%rd0+12288], %r3; bra again;)");
  for (const auto& [slot, conduct, message] : std::vector<Case>{
           {"launch.placement", Scripted::kAnswersOutOfRange, "put block 3 on SM 3, which has no"},
           {"launch.placement", Scripted::kBreaksOtherRule, "held back block 3, which must start"},
           {"dram.scheduler", Scripted::kAnswersOutOfRange, "picked request"},
           {"l1.policy", Scripted::kAnswersOutOfRange, "chose way 4 of set"},
           {"l2.policy", Scripted::kAnswersOutOfRange, "chose way 8 of set"},
           {"l1.prefetcher", Scripted::kAnswersOutOfRange, "asked for 65 lines at once"},
           {"sm.scheduler", Scripted::kAnswersOutOfRange, "picked warp 64"},
           {"sm.scheduler", Scripted::kBreaksOtherRule, "eligible after on_cache_access"},
       }) {
    KernelBench bench("gtx480", with_part(kCrampedChip, slot, conduct));
    const LaunchResult result = bench.run(endless, 6, 32);
    ASSERT_TRUE(result.outcome.fault) << message;
    EXPECT_EQ(result.outcome.fault->kind, Fault::Kind::kPolicy);
    EXPECT_THAT(result.outcome.fault->detail, testing::HasSubstr(message));
    EXPECT_LT(result.cycles - result.overhead_cycles, 40000) << message;
  }
}

std::vector<std::string> with_random_parts(std::vector<std::string> settings, uint32_t seed) {
  for (const std::string& slot : kPolicySlots)
    settings = with_part(settings, slot, Scripted::kRandom, seed);
  return with_part(settings, "sm.scheduler", Scripted::kRandom, seed);
}

TEST(PartContracts, PartsThatChooseAtRandomGiveTheSameOnAnyHost) {
  expect_same_on_any_host("gtx480", with_random_parts(kCrampedChip, 1), race_twice);
  expect_same_on_any_host("gtx280", with_random_parts({"gpu.sms=4"}, 4), race_twice);
  expect_same_on_any_host("h100", with_random_parts({"gpu.sms=5"}, 2), race_twice);
  expect_same_on_any_host("gtx480", with_random_parts(kCrampedChip, 3), race_side_by_side);
}

TEST(PartContracts, WorkInAPlatformWhoseBusRefusesOtherAddresses) {
  GpuBench bench("gtx480", {}, with_random_parts(kCrampedChip, 5));
  for (uint32_t seed = 0; seed < random_kernel_count(3); ++seed) {
    const RandomKernel kernel(seed);
    ASSERT_EQ(bench.run(bench.describe(kernel.ptx(), kernel.blocks, kernel.threads)), reg::kNoFault)
        << bench.message();
    EXPECT_THAT(kernel.expected(),
                testing::ElementsAreArray(bench.words().first(kernel.expected().size())));
  }
  // Each thread adds up a column that the host has just written.
  std::iota(bench.words().begin(), bench.words().end(), 0);
  const std::string sum = kernel_of(R"(
    mov.u32 %r1, 0; mov.u32 %r2, 1;
    again: mad.wide.u32 %rd2, %r2, 256, %rd1; ld.global.u32 %r3, [%rd2]; add.u32 %r1, %r1, %r3;
    add.u32 %r2, %r2, 1; setp.le.u32 %p1, %r2, 100; @%p1 bra again; st.global.u32 [%rd1], %r1;)");
  ASSERT_EQ(bench.run(bench.describe(sum, 1, 64)), reg::kNoFault) << bench.message();
  for (uint32_t thread = 0; thread < 64; ++thread)
    EXPECT_EQ(bench.words()[thread], 64 * 5050 + 100 * thread);
  EXPECT_EQ(bench.counter("parts.l1.prefetcher.calls"), 200);
  EXPECT_GT(bench.counter("l1.prefetches"), 0);
  EXPECT_GT(bench.counter("l2.bypasses"), 0);
}

TEST(PartContracts, ABreachInAPlatformIsAFault) {
  GpuBench bench("gtx480", {}, with_part({}, "launch.placement", Scripted::kThrows));
  EXPECT_EQ(bench.run(bench.describe(kernel_of(""), 9, 1)), reg::kBadPolicy);
  EXPECT_THAT(bench.message(), testing::HasSubstr("threw in place: out of ideas"));
}

TEST(PartContracts, RandomChoicesOnRandomChipsLeaveTheAnswersRight) {
  for (const uint32_t seed : random_config_seeds(16)) {
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    const RandomKernel kernel(seed);
    KernelBench bench(chip.preset, with_random_parts(chip.settings, seed), 16384);
    bench.patience_cycles = Cycle{1} << 36;
    const LaunchResult result = bench.run(kernel.ptx(), kernel.blocks, kernel.threads);
    ASSERT_FALSE(result.outcome.fault) << seed << ": " << result.outcome.fault->detail;
    ASSERT_EQ(bench.first_words(kernel.expected().size()), kernel.expected()) << seed;
  }
}

}  // namespace
}  // namespace warpsim::test
