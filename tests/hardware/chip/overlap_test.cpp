#include <fmt/format.h>

#include <random>

#include "harness/queue_bench.h"
#include "harness/random_config.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"

// Several grids and copies on the chip at once.
namespace warpsim::test {
namespace {

std::string spinning_for(Cycle cycles) {
  return kernel_of(fmt::format(R"(
    mov.u32 %r1, %clock;
    again: mov.u32 %r2, %clock; sub.u32 %r2, %r2, %r1; setp.lt.u32 %p1, %r2, {}; @%p1 bra again;)",
                               cycles));
}

/// Waits until word `awaited` is not 0, and then sets word `raised`.
std::string passing_on(uint32_t awaited, uint32_t raised) {
  return kernel_of(fmt::format(R"(
    wait: ld.volatile.global.u32 %r1, [%rd0+{}]; setp.eq.u32 %p1, %r1, 0; @%p1 bra wait;
    st.volatile.global.u32 [%rd0+{}], 1;)",
                               4 * awaited, 4 * raised));
}

const std::string kStreaming = kernel_of(R"(
  mad.lo.u32 %r1, %ctaid.x, %ntid.x, %r0; mad.wide.u32 %rd2, %r1, 4, %rd0;
  ld.global.u32 %r2, [%rd2]; add.u32 %r2, %r2, 1; st.global.u32 [%rd2], %r2;)");

uint64_t issue_slots_of(const LaunchResult& result) {
  uint64_t slots =
      result.counters.at("issue.warp_instructions") - result.counters.at("issue.dual_issues");
  for (const auto& [name, value] : result.counters)
    slots += name.starts_with(kStallPrefix) ? value : 0;
  return slots;
}

TEST(Overlap, AsManyGridsRunAtOnceAsTheChipAllows) {
  constexpr Cycle kLength = 100000;
  for (const auto& [gpu, at_once] : {std::pair{"gtx280", 1U}, {"gtx480", 16U}, {"h100", 20U}}) {
    KernelBench bench(gpu);
    QueueBench queue(bench);
    for (int i = 0; i < 20; ++i) queue.launch({spinning_for(kLength)});
    queue.finish();
    EXPECT_EQ(std::ranges::count_if(
                  queue.results, [](const auto& result) { return result->start_cycle < kLength; }),
              at_once)
        << gpu;
    Cycle charged = 0;
    for (const auto& result : queue.results) charged += result.value().charged_cycles;
    EXPECT_EQ(charged, bench.device.now()) << gpu;
  }
}

TEST(Overlap, RandomKernelsOnRandomChipsComputeAndCountAsTheyDoAlone) {
  constexpr size_t kWords = 8192;
  for (const uint32_t seed : random_config_seeds(12)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    chip.settings.emplace_back("launch.concurrent_grids=4");
    KernelBench bench(chip.preset, chip.settings, kWords);
    bench.patience_cycles = Cycle{1} << 36;
    QueueBench queue(bench);
    std::mt19937 random(seed);
    std::vector<std::pair<RandomKernel, Region>> kernels;
    for (uint32_t i = 0; i < 5; ++i) {
      const RandomKernel kernel(5 * seed + i);
      const Region buffer = queue.allocate(kWordBytes * kWords);
      queue.launch({kernel.ptx(), kernel.blocks, kernel.threads, buffer.address, random() % 3000,
                    -static_cast<int>(random() % 2)});
      kernels.emplace_back(kernel, buffer);
    }
    queue.write(queue.allocate(1 << 16), 1, random() % 9000, seed % 2 == 0);
    queue.finish();
    for (size_t i = 0; i < kernels.size(); ++i) {
      const auto& [kernel, buffer] = kernels[i];
      const LaunchResult together = queue.results[i].value();
      ASSERT_FALSE(together.outcome.fault);
      const auto* words = reinterpret_cast<const uint32_t*>(buffer.data);
      EXPECT_EQ(std::vector(words, words + kernel.expected().size()), kernel.expected());
      const LaunchResult alone = bench.run(kernel.ptx(), kernel.blocks, kernel.threads);
      EXPECT_EQ(together.outcome.warp_instructions, alone.outcome.warp_instructions);
      for (const char* name : {"issue.warp_instructions", "issue.thread_instructions", "sm.blocks"})
        EXPECT_EQ(together.counters.at(name), alone.counters.at(name)) << name;
    }
    if (HasFailure()) return;
  }
}

TEST(Overlap, WhatACopyWroteCrossesBetweenThePartsOfL2Again) {
  KernelBench bench("h100", {"gpu.sms=8"});
  QueueBench queue(bench);
  const Region buffer = queue.allocate(1 << 14);
  const auto crossings = [&] {
    queue.launch({kStreaming, 16, 256, buffer.address});
    queue.finish();
    return queue.results.back().value().counters.at("l2.far_requests");
  };
  const uint64_t cold = crossings();
  EXPECT_LT(crossings(), cold);
  queue.write(buffer, 0);
  queue.finish();
  EXPECT_EQ(crossings(), cold);
}

TEST(Overlap, TheGridsSharesOfTheIssueSlotsAddUpToTheChips) {
  KernelBench bench("h100", {"gpu.sms=8"});
  QueueBench queue(bench);
  for (const Cycle delay : {0U, 3000U, 9000U}) queue.launch({spinning_for(20000), 3, 64, 0, delay});
  queue.finish();
  uint64_t slots = 0;
  for (const auto& result : queue.results) slots += issue_slots_of(result.value());
  const GpuConfig& config = bench.device.config();
  EXPECT_EQ(slots, (bench.device.now() - config.launch.overhead_cycles) * config.gpu.sms *
                       config.sm.schedulers);
}

TEST(Overlap, AKernelMayWaitForALaterOneAndForACopy) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    KernelBench bench("gtx480", {"gpu.sms=1"});
    QueueBench queue(bench);
    queue.launch({.ptx = passing_on(1, 2), .mode = mode});
    queue.launch({.ptx = passing_on(0, 1), .delay = 300000, .mode = mode});
    Region flag = *bench.device.memory().map().find(bench.address());
    flag.bytes = 1;
    queue.write(flag, 1, 600000);
    queue.finish();
    EXPECT_THAT(bench.first_words(3), testing::Each(1));
    for (const auto& result : queue.results) EXPECT_FALSE(result.value().outcome.fault);
  }
}

TEST(Overlap, KernelsThatWaitForEachOtherAreEachNamedInTheDeadlock) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    KernelBench bench("gtx480");
    QueueBench queue(bench);
    queue.launch({.ptx = passing_on(0, 1), .mode = mode});
    queue.launch({.ptx = passing_on(1, 0), .blocks = 2, .mode = mode});
    queue.finish();
    for (size_t i = 0; i < 2; ++i) {
      const Outcome outcome = queue.results[i].value().outcome;
      EXPECT_EQ(outcome.fault.value().kind, Fault::Kind::kDeadlock);
      EXPECT_EQ(outcome.stuck.size(), i + 1);
    }
  }
}

TEST(Overlap, AFaultStopsTheOtherGridsAndDropsWhatFollows) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    KernelBench bench("gtx480");
    QueueBench queue(bench);
    queue.launch({.ptx = passing_on(0, 1), .mode = mode});
    const CommandPtr trap = queue.launch({.ptx = kernel_of("trap;"), .mode = mode});
    queue.launch({.ptx = kStreaming, .mode = mode}, {trap});
    queue.finish();
    EXPECT_EQ(queue.results[0].value().outcome.fault.value().kind, Fault::Kind::kCancelled);
    EXPECT_EQ(queue.results[1].value().outcome.fault.value().kind, Fault::Kind::kTrap);
    EXPECT_FALSE(queue.results[2]);
    EXPECT_FALSE(bench.run(kStreaming, 1, 32, mode).outcome.fault);
    EXPECT_EQ(bench.words()[0], 1);
  }
}

TEST(Overlap, AGridThatJoinsABusySmSeesWhatWasWrittenBeforeIt) {
  KernelBench bench("gtx480", {"gpu.sms=1"});
  bench.device.services().textures[1] = {.address = bench.address(),
                                         .size = {64, 1},
                                         .channels = 1,
                                         .channel_bytes = kWordBytes,
                                         .channel = Texture::Channel::kUnsigned};
  const std::string reader = kernel_of(R"(
    mov.u64 %rd3, 1; mov.u32 %r2, 0; tex.1d.v4.u32.s32 {%r6, %r7, %r8, %r9}, [%rd3, {%r2}];
    ld.global.u32 %r1, [%rd0]; st.global.v2.u32 [%rd0+1024], {%r1, %r6};)");
  QueueBench queue(bench);
  queue.launch({spinning_for(200000)});
  queue.launch({reader});
  Region first_word = *bench.device.memory().map().find(bench.address());
  first_word.bytes = kWordBytes;
  queue.launch({reader}, {queue.write(first_word, 7, 50000)});
  queue.finish();
  EXPECT_TRUE(queue.results[2].value().overlapped);
  EXPECT_EQ(bench.words()[256], 0x07070707);
  EXPECT_EQ(bench.words()[257], 0x07070707);
}

TEST(Overlap, ACopyAndAKernelShareTheDram) {
  constexpr uint32_t kBlocks = 2048;
  const auto run = [](bool kernel, bool fill) {
    KernelBench bench("gtx480", {"host.latency_cycles=1000"}, size_t{kBlocks} * 256);
    QueueBench queue(bench);
    if (kernel) queue.launch({kStreaming, kBlocks, 256});
    const CommandPtr copy = fill ? queue.write(queue.allocate(4 << 20), 1, 7000, false) : nullptr;
    queue.finish();
    return std::pair(kernel ? queue.results[0].value().cycles : 0,
                     fill ? copy->end - copy->start : 0);
  };
  const auto [kernel_cycles, fill_cycles] = run(true, true);
  EXPECT_GT(kernel_cycles, run(true, false).first * 5 / 4);
  EXPECT_GT(fill_cycles, run(false, true).second * 5 / 4);
}

TEST(Overlap, CopiesWaitForEachOtherAndForKernelsAsTheChipsEnginesDemand) {
  const auto overlap = [](const std::string& gpu) {
    KernelBench bench(gpu);
    QueueBench queue(bench);
    const CommandPtr kernel = queue.launch({spinning_for(100000)});
    const CommandPtr first = queue.write(queue.allocate(4096), 1, 1);
    const CommandPtr second = queue.write(queue.allocate(4096), 1, 1);
    queue.finish();
    EXPECT_EQ(second->start, first->end) << gpu;
    return first->start < kernel->end;
  };
  EXPECT_FALSE(overlap("8800gtx"));
  EXPECT_TRUE(overlap("gtx280"));
}

}  // namespace
}  // namespace warpsim::test
