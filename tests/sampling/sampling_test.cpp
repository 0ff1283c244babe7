#include <random>

#include "harness/queue_bench.h"
#include "harness/random_config.h"
#include "harness/seeds.h"
#include "sampling/regression.h"

namespace warpsim::test {
namespace {

using sampling::Regression;

constexpr size_t kSampledWords = 1 << 16;

/// Thread %r1 of the grid has its word at %rd2.
std::string grid_kernel(const std::string& body) {
  return kernel_of(
      "mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mad.lo.u32 %r1, %r1, %r2, %r0;"
      "mad.wide.u32 %rd2, %r1, 4, %rd0;" +
      body);
}

/// Each leaves another value if it runs twice, or is half undone.
const std::array<std::string, 4> kChangingBodies{
    "ld.global.u32 %r3, [%rd2]; mad.lo.u32 %r3, %r3, 3, %r1; st.global.u32 [%rd2], %r3;",
    "ld.global.u8 %r3, [%rd2+1]; add.u32 %r3, %r3, 1; st.global.u8 [%rd2+1], %r3;",
    "mul.lo.u32 %r3, %r1, 7919; and.b32 %r3, %r3, 0xfff; mad.wide.u32 %rd3, %r3, 4, %rd0;"
    "red.global.add.u32 [%rd3], %r0;",
    "mad.wide.u32 %rd3, %r1, 8, %rd0; ld.global.v2.u32 {%r3, %r4}, [%rd3+40];"
    "add.u32 %r3, %r3, %r4; st.global.v2.u32 [%rd3+40], {%r4, %r3};"};

struct SampledRun {
  std::vector<uint32_t> words;
  std::vector<Cycle> cycles{};
  uint64_t instructions = 0;
  size_t estimated = 0;
};

SampledRun run_random_launches(uint32_t seed, bool samples, uint32_t threads = 1) {
  RandomConfig chip(seed);
  chip.lift_launch_limits();
  KernelBench bench(chip.preset, chip.settings, kSampledWords, {}, {Threads{threads}});
  bench.patience_cycles = Cycle{1} << 36;
  if (samples) bench.device.sample();
  std::vector<const Program*> programs;
  programs.reserve(kChangingBodies.size());
  for (const std::string& body : kChangingBodies)
    programs.push_back(&bench.lower(grid_kernel(body)));
  std::mt19937 random(seed);
  SampledRun run;
  for (int i = 0; i < 60; ++i) {
    const Program& program = *programs[random() % programs.size()];
    const LaunchResult result = bench.run(program, random() % 2 == 0 ? 3 : 4, 50);
    EXPECT_FALSE(result.outcome.fault);
    EXPECT_EQ(result.counters.at("issue.warp_instructions"), result.outcome.warp_instructions);
    run.cycles.push_back(result.cycles);
    run.instructions += result.outcome.thread_instructions;
    run.estimated += result.estimated ? 1 : 0;
  }
  run.words = bench.first_words(kSampledWords);
  return run;
}

TEST(Sampling, EachLaunchTakesEffectOnceOnRandomChipsAndAnyThreads) {
  size_t estimated = 0;
  for (const uint32_t seed : random_config_seeds(4)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const SampledRun full = run_random_launches(seed, false);
    const SampledRun sampled = run_random_launches(seed, true);
    const SampledRun threaded = run_random_launches(seed, true, 3);
    EXPECT_EQ(sampled.words, full.words);
    EXPECT_EQ(threaded.words, full.words);
    EXPECT_EQ(sampled.instructions, full.instructions);
    EXPECT_EQ(threaded.cycles, sampled.cycles);
    estimated += sampled.estimated;
  }
  EXPECT_GT(estimated, 60);
}

class SampledBench : public KernelBench {
 public:
  explicit SampledBench(const std::string& gpu, const std::vector<std::string>& settings = {},
                        size_t words = kSampledWords)
      : KernelBench(gpu, settings, words) {
    device.sample();
  }

  size_t count_estimated(const Program& program, const LaunchShape& shape, int launches) {
    size_t estimated = 0;
    for (int i = 0; i < launches; ++i) estimated += run(program, shape, {}).estimated ? 1U : 0U;
    return estimated;
  }
};

TEST(Sampling, LaunchesThatWereNotTimedLeaveL2AsTimedOnesWould) {
  // Each launch reads the first word of each line in a stretch, which the counter in the last word
  // chooses.
  const std::string reader = grid_kernel(
      "ld.global.u32 %r3, [%rd0+262140]; mad.wide.u32 %rd3, %r3, 4096, %rd2;"
      "and.b64 %rd3, %rd3, -128; ld.global.u32 %r4, [%rd3]; st.global.u32 [%rd2+200704], %r4;");
  const std::string all = grid_kernel("ld.global.u32 %r4, [%rd2]; st.shared.u32 [tile], %r4;");
  for (const char* gpu : {"gtx480", "h100"}) {
    std::array<uint64_t, 2> dram_bytes{};
    for (const bool samples : {false, true}) {
      KernelBench bench(gpu, {}, kSampledWords);
      if (samples) bench.device.sample();
      const Program& program = bench.lower(reader);
      size_t estimated = 0;
      for (uint32_t stretch = 0; stretch < 48; ++stretch) {
        bench.words()[kSampledWords - 1] = stretch;
        estimated += bench.run(program, 4, 256).estimated ? 1U : 0U;
      }
      EXPECT_EQ(estimated > 12, samples) << gpu;
      dram_bytes[samples ? 1 : 0] = bench.run(all, 224, 256).counters.at("dram.read_bytes");
    }
    EXPECT_EQ(dram_bytes[1], dram_bytes[0]) << gpu;
    EXPECT_LT(dram_bytes[1], 224 * 1024 * 2 / 3) << gpu;
  }
}

TEST(Sampling, ALaunchIsTimedIfItsDataMakesItUnlikeTheOthers) {
  const std::string loop = grid_kernel(
      "ld.global.u32 %r3, [%rd0]; again: mad.lo.u32 %r1, %r1, %r1, 1; sub.s32 %r3, %r3, 1;"
      "setp.gt.s32 %p1, %r3, 0; @%p1 bra again; st.global.u32 [%rd2+4], %r1;");
  SampledBench bench("gtx480");
  const Program& program = bench.lower(loop);
  bench.words()[0] = 20;
  EXPECT_GT(bench.count_estimated(program, {{4}, {64}}, 8), 3);
  bench.words()[0] = 2000;
  EXPECT_EQ(bench.count_estimated(program, {{4}, {64}}, 1), 0);
}

TEST(Sampling, WhatFunctionalModeCannotTellIsAlwaysTimed) {
  SampledBench bench("h100");
  const Program& plain = bench.lower(grid_kernel(kChangingBodies[0]));
  EXPECT_EQ(bench.count_estimated(plain, {{2}, {32}, 0, true}, 8), 0) << "cooperative";
  EXPECT_GT(bench.count_estimated(plain, {{2}, {32}}, 8), 3);
  for (const char* body : {"mov.u32 %r3, %clock; st.global.u32 [%rd2], %r3;", "nanosleep.u32 100;"})
    EXPECT_EQ(bench.count_estimated(bench.lower(grid_kernel(body)), {{2}, {32}}, 8), 0) << body;
}

TEST(Sampling, AFaultInALateLaunchIsThatOfTheTimedChip) {
  const std::string wild = grid_kernel(
      "ld.global.u64 %rd3, [%rd0+8192]; add.u64 %rd3, %rd3, %rd2; red.global.add.u32 [%rd3], 1;");
  SampledBench bench("gtx480");
  const Program& program = bench.lower(wild);
  EXPECT_GT(bench.count_estimated(program, {{2}, {32}}, 8), 3);
  bench.words()[2048] = 1U << 30;
  const LaunchResult result = bench.run(program, 2, 32);
  EXPECT_FALSE(result.estimated);
  EXPECT_THAT(result.outcome.fault,
              testing::Optional(testing::Field(&Fault::kind, Fault::Kind::kIllegalAddress)));
  EXPECT_EQ(bench.words()[0], 8);
}

TEST(Sampling, KernelsThatOverlapAreTimed) {
  SampledBench bench("h100");
  QueueBench queue(bench);
  for (int round = 0; round < 6; ++round) {
    for (int side = 0; side < 2; ++side)
      queue.launch({grid_kernel("red.global.add.u32 [%rd2], 1;")});
    queue.finish();
  }
  for (const std::optional<LaunchResult>& result : queue.results)
    EXPECT_TRUE(result && result->overlapped && !result->estimated);
  EXPECT_EQ(bench.words()[0], 12);
}

TEST(Sampling, AKernelThatWaitsForACopyGetsItAndRunsOnce) {
  SampledBench bench("h100");
  QueueBench queue(bench);
  const Region flag = queue.allocate(4);
  queue.launch({grid_kernel(fmt::format(
      "red.global.add.u32 [%rd2], 1; mov.u64 %rd3, {}; wait: ld.volatile.global.u32 %r3, [%rd3];"
      "setp.eq.u32 %p1, %r3, 0; @%p1 bra wait;",
      flag.address))});
  queue.write(flag, 1, 20000);
  queue.finish();
  EXPECT_TRUE(queue.results[0] && !queue.results[0]->outcome.fault);
  EXPECT_EQ(bench.words()[0], 1);
}

TEST(Sampling, WhatAKernelTellsTheHostIsNeverTakenBack) {
  SampledBench bench("h100");
  const Region pinned = bench.device.memory().allocate(4096, MemoryKind::kPinned)->region;
  const Program& program = bench.lower(grid_kernel(
      fmt::format("mov.u64 %rd3, {}; st.volatile.global.u32 [%rd3], 7;", pinned.address)));
  EXPECT_EQ(bench.count_estimated(program, {{1}, {1}}, 8), 0);
  EXPECT_EQ(pinned.data[0], 7);
}

TEST(SamplingAVeryLargeGrid, TimesOnlySomeOfItsBlocks) {
  constexpr uint32_t kBlocks = 16001;
  constexpr uint32_t kThreads = 256;
  const std::string ptx =
      grid_kernel("ld.global.u32 %r3, [%rd2];" + repeated("mad.lo.u32 %r3, %r3, %r3, %r1;", 64) +
                  "or.b32 %r3, %r3, 1; st.global.u32 [%rd2], %r3;");
  constexpr size_t kWords = size_t{kBlocks} * kThreads;
  KernelBench full("gtx480", {}, kWords);
  SampledBench sampled("gtx480", {}, kWords);
  const LaunchResult truth = full.run(ptx, kBlocks, kThreads);
  const LaunchResult estimate = sampled.run(ptx, kBlocks, kThreads);
  EXPECT_TRUE(estimate.estimated);
  EXPECT_TRUE(sampled.first_words(kWords) == full.first_words(kWords));
  EXPECT_EQ(estimate.outcome.thread_instructions, truth.outcome.thread_instructions);
  EXPECT_EQ(estimate.counters.at("sm.blocks"), kBlocks);
  const auto cycles = static_cast<double>(truth.cycles);
  EXPECT_NEAR(static_cast<double>(estimate.cycles), cycles,
              std::min(0.03 * cycles, static_cast<double>(estimate.margin_cycles)));
}

TEST(SamplingAVeryLargeGrid, WaitsForOneBlockThatOutlastsAllLaterOnes) {
  const std::string ptx = grid_kernel(
      "mov.u32 %r3, %ctaid.x; setp.eq.u32 %p1, %r3, 3000; setp.eq.and.u32 %p1, %r0, 0, %p1;"
      "selp.u32 %r3, 3000, 1, %p1; again:" +
      repeated("mad.lo.u32 %r1, %r1, %r1, %r3;", 64) +
      "sub.s32 %r3, %r3, 1; setp.gt.s32 %p1, %r3, 0; @%p1 bra again; st.shared.u32 [tile], %r1;");
  const auto truth = static_cast<double>(KernelBench("gtx480").run(ptx, 16000, 256).cycles);
  const LaunchResult estimate = SampledBench("gtx480").run(ptx, 16000, 256);
  EXPECT_TRUE(estimate.estimated);
  EXPECT_NEAR(static_cast<double>(estimate.cycles), truth,
              std::min(truth / 5, static_cast<double>(estimate.margin_cycles)));
}

TEST(Sampling, AnInterruptedRehearsalSaysWhereItsWarpsWere) {
  SampledBench bench("gtx480");
  const Program& program = bench.lower(
      grid_kernel("again: mad.lo.u32 %r1, %r1, 3, 2; or.b32 %r2, %r1, 1; setp.ne.u32 %p1, %r2, %r0;"
                  "@%p1 bra again; st.global.u32 [%rd2], %r1;"));
  const LaunchResult result = bench.run(program, {{1}, {1}}, {.stop = [] { return true; }});
  EXPECT_THAT(result.outcome.fault,
              testing::Optional(testing::Field(&Fault::kind, Fault::Kind::kInterrupted)));
  ASSERT_EQ(result.outcome.stuck.size(), 1);
  EXPECT_GE(result.outcome.stuck[0].pc + 6, program.length);
}

TEST(SamplingRegression, ItsDoubtCoversItsErrorOnRandomSurfaces) {
  int covered = 0;
  double error_sum = 0;
  constexpr int kTrials = 200;
  for (int seed = 0; seed < kTrials; ++seed) {
    std::mt19937 random(static_cast<uint32_t>(seed));
    const auto between = [&random](double low, double high) {
      return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
    };
    const double slope = between(0, 1);
    const double bend = between(-0.1, 0.1);
    const double noise = between(0, 0.05);
    const auto surface = [&](const Regression::Place& at) {
      return 7 + slope * at[0] + bend * at[1] * at[1];
    };
    constexpr size_t kValues = 16;
    Regression regression;
    for (size_t i = 0; i < kValues; ++i) {
      const Regression::Place place{between(0, 2), between(0, 2)};
      regression.add(place, surface(place) + between(-noise, noise), kValues);
    }
    const Regression::Place place{between(0, 2), between(0, 2)};
    const Regression::Prediction prediction = regression.predict(place);
    const double error = std::abs(prediction.mean - surface(place));
    covered += error <= 2 * std::sqrt(prediction.variance) ? 1 : 0;
    error_sum += error;
  }
  EXPECT_GE(covered, kTrials * 9 / 10);
  EXPECT_LT(error_sum / kTrials, 0.02);
}

}  // namespace
}  // namespace warpsim::test
