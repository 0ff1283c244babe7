#include <bit>
#include <random>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/random_config.h"
#include "harness/seeds.h"
#include "parts/library/module_script.h"

namespace warpsim::test {
namespace {

std::vector<std::string> with_mix(std::vector<std::string> settings,
                                  const std::vector<std::string>& parameters = {}) {
  settings.emplace_back("sm.instructions=" WARPSIM_SCRIPTED_MODULES);
  for (const std::string& parameter : parameters)
    settings.push_back("parts.sm.instructions." + parameter);
  return settings;
}

/// A chain of new instructions among old ones, some guarded, and what each thread gets from it.
struct MixingKernel {
  static constexpr uint32_t kThreads = 45;

  explicit MixingKernel(uint32_t seed) {
    std::mt19937 random(seed);
    std::iota(expected.begin(), expected.end(), 0);
    for (int step = 0; step < 12; ++step) add_step(random() % 5, low_word(random()));
    text = kernel_of("mov.u32 %r1, %r0; and.b32 %r2, %r0, 1; setp.eq.u32 %p1, %r2, 0;" + text +
                     "st.global.u32 [%rd1], %r1;");
  }

  void add_step(uint64_t kind, uint32_t constant) {
    constexpr std::array kSteps{"mix.u32 %r1, %r1, {0};", "@%p1 mix.u32 %r1, {0}, %r1;",
                                "mix %r3; mad.lo.u32 %r1, %r1, {0}, %r3;",
                                "mul.wide.u32 %rd2, %r1, {0}; mix.wide %rd2, %r0, %rd2, 1.5, 0.25; "
                                "mov.b64 {{%r3, %r1}}, %rd2;",
                                "mad.lo.u32 %r3, %r0, 4, tile; st.shared.u32 [%r3], %r1; bar.sync "
                                "0; ld.shared.u32 %r3, [%r3];"
                                "mix.u32 %r1, %r3, %r0;"};
    text += fmt::format(fmt::runtime(kSteps.at(kind)), constant);
    const auto mix = [](std::initializer_list<uint64_t> sources) {
      return ModuleScript::mix(sources);
    };
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
      const uint32_t x = expected[thread];
      const std::array results{
          low_word(mix({x, constant})), thread % 2 == 0 ? low_word(mix({constant, x})) : x,
          x * constant + low_word(mix({})),
          high_word(mix({thread, uint64_t{x} * constant, std::bit_cast<uint32_t>(1.5F),
                         std::bit_cast<uint64_t>(0.25)})),
          low_word(mix({x, thread}))};
      expected[thread] = results.at(kind);
    }
  }

  std::string text;
  std::vector<uint32_t> expected = std::vector<uint32_t>(kThreads);
};

TEST(NewInstructions, MeanTheSameOnEveryUnitOfRandomChipsAndInBothModes) {
  for (const uint32_t seed : random_config_seeds(24)) {
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    const MixingKernel kernel(seed);
    KernelBench bench(chip.preset, with_mix(chip.settings, {fmt::format("unit={}", seed % 4)}));
    bench.patience_cycles = Cycle{1} << 36;
    for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
      std::fill_n(bench.words(), MixingKernel::kThreads, 0);
      ASSERT_FALSE(bench.run(kernel.text, 1, MixingKernel::kThreads, mode).outcome.fault) << seed;
      ASSERT_EQ(bench.first_words(MixingKernel::kThreads), kernel.expected) << seed;
    }
  }
}

TEST(NewInstructions, TakeTheirLatencyAndTheirPassesOfTheUnit) {
  const auto run = [](int count, uint32_t threads) {
    KernelBench bench("gtx480", with_mix({"sm.custom_lanes=4"}, {"passes=3", "latency=100"}));
    return bench.run(kernel_of("mov.u32 %r1, %r0;" + repeated("mix.u32 %r1, %r1, %r0;", count) +
                               "st.global.u32 [%rd1], %r1;"),
                     1, threads);
  };
  EXPECT_EQ(run(12, 32).cycles - run(2, 32).cycles, 10 * 100);
  const LaunchResult crowded = run(12, 1024);
  EXPECT_EQ(crowded.counters.at("custom.busy_cycles"), 12 * 32 * (32 / 4 * 3));
  EXPECT_GT(crowded.cycles, crowded.counters.at("custom.busy_cycles"));
  EXPECT_GT(crowded.counters.at("stall.custom_busy"), crowded.counters.at("stall.dependency"));
}

class NewInstructionCommand : public CommandBench {
 protected:
  NewInstructionCommand() {
    std::filesystem::copy_file(WARPSIM_SCRIPTED_MODULES, folder_ / "mine.so");
    write("k.ptx", MixingKernel(1).text);
  }

  const std::string run_ = "run k.ptx --gpu gtx480 --quiet --block 45 --arg out:180:o.bin ";
  const std::string mine_ = "--set sm.instructions=mine.so --set parts.sm.instructions.";
};

TEST_F(NewInstructionCommand, WhatIsIllDefinedOrUndefinedIsRefusedByName) {
  expect_refusal(run_, 3, "mix");
  expect_refusal(run_ + mine_ + "flaw=1", 2, R"(mine.so defines "mix" twice)");
  expect_refusal(run_ + mine_ + "flaw=2", 2, "defines add.mix, but add is an instruction of PTX");
  expect_refusal(run_ + mine_ + "flaw=3", 2, "whose spelling is not lower-case words");
  expect_refusal(run_ + mine_ + "flaw=4", 2, "with more than 6 words of sources");
  expect_refusal(run_ + mine_ + "flaw=5", 2, R"("idle" without a meaning)");
  expect_refusal(run_ + mine_ + "unit=4", 2, "with a unit that does not exist");
  expect_refusal(run_ + mine_ + "passes=256", 2, "with 256 passes, not 1 to 255");
  expect_refusal(run_ + mine_ + "latency=0", 2, "with a latency of 0, not 1 to 10000");
  write("k.ptx", kernel_of("mix.s32 %r1, %r0, %r0;"));
  expect_refusal(run_ + mine_ + "flaw=0", 3, "mix.s32");
}

TEST_F(NewInstructionCommand, ListingsAndWavesShowThemAndRtlLanesLeaveThemInCpp) {
  EXPECT_THAT(warpsim("disasm k.ptx --gpu gtx480 " + mine_ + "latency=77").out,
              testing::ContainsRegex("custom +4 +77.* mix"));
  ASSERT_TRUE(succeeded(warpsim(run_ + mine_ + "unit=3 --wave w.vcd --report r.html")));
  EXPECT_THAT(read("w.vcd"), testing::HasSubstr("$scope module custom"));
  const std::string expected = read("o.bin");
  if (shell("command -v verilator").status != 0) return;
  ASSERT_TRUE(succeeded(warpsim(run_ + mine_ + "unit=0 --rtl")));
  EXPECT_EQ(read("o.bin"), expected);
}

}  // namespace
}  // namespace warpsim::test
