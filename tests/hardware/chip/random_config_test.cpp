#include "harness/random_config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "config/parameters.h"
#include "harness/kernel_bench.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"
#include "probe/cost/energy_estimate.h"
#include "probe/stall.h"

namespace warpsim::test {
namespace {

constexpr uint32_t kMedleyBlocks = 5;
constexpr uint32_t kMedleyThreads = 96;
constexpr uint32_t kMedleyResults = kMedleyBlocks * kMedleyThreads;
/// The second half of the buffer is input, and a texture too.
constexpr uint32_t kMedleyInputs = 8192;
/// Only ends a hang. Sleeping costs little, and some of these chips take a minute of their own.
constexpr Cycle kSlowChipPatienceCycles = Cycle{1} << 36;

constexpr const char* kMedleyPrologue = R"(
.const .align 4 .u32 primes[4] = {3, 5, 7, 11};
.func (.param .u32 out) triple(.param .u32 in) {
  .reg .b32 %x; ld.param.u32 %x, [in]; mul.lo.u32 %x, %x, 3; st.param.u32 [out], %x; ret;
})";

/// What RandomKernel lacks: every other unit and memory, atomics, a call, and a warp that spins.
/// The floating point is exact, even in Tesla's arithmetic.
constexpr const char* kMedley = R"(
  mad.lo.u32 %r1, %ctaid.x, %ntid.x, %r0;
  mad.lo.u32 %r2, %r0, 4, tile; st.shared.u32 [%r2], 0; bar.sync 0;
  setp.eq.u32 %p1, %r0, 95; @%p1 st.volatile.shared.u32 [tile+16], 1;
  setp.ge.u32 %p1, %r0, 32; @%p1 bra go;
spin: ld.volatile.shared.u32 %r2, [tile+16]; setp.eq.u32 %p1, %r2, 0; @%p1 bra spin;
go: and.b32 %r2, %r1, 3; mad.lo.u32 %r3, %r2, 4, tile; red.shared.add.u32 [%r3], 1;
  mad.lo.u32 %r4, %r2, 4, primes; ld.const.u32 %r4, [%r4];
  mul.lo.u32 %r5, %r1, 97; and.b32 %r5, %r5, 8191; mad.wide.u32 %rd2, %r5, 4, %rd0;
  ld.global.u32 %r6, [%rd2+32768];
  xor.b32 %r5, %r5, 1234; mov.u64 %rd3, 1;
  tex.1d.v4.u32.s32 {%r7, %r8, %r9, %r10}, [%rd3, {%r5}];
  div.u32 %r6, %r6, %r4; rem.s32 %r7, %r7, %r4; add.u32 %r6, %r6, %r7;
  cvt.rn.f32.u32 %f1, %r1; mul.f32 %f2, %f1, %f1; sqrt.rn.f32 %f2, %f2;
  fma.rn.f32 %f2, %f2, 0f40400000, %f1; div.rn.f32 %f2, %f2, 0f40000000;
  cvt.f64.f32 %rd4, %f2; fma.rn.f64 %rd4, %rd4, %rd4, %rd4; cvt.rzi.u32.f64 %r7, %rd4;
  add.u32 %r6, %r6, %r7;
  { .param .u32 a; .param .u32 b; st.param.u32 [a], %r6; call (b), triple, (a); ld.param.u32 %r6, [b]; }
  shfl.sync.bfly.b32 %r7, %r1, 1, 31, -1; add.u32 %r6, %r6, %r7;
  bar.sync 0; ld.shared.u32 %r7, [%r3]; add.u32 %r6, %r6, %r7;
  mad.wide.u32 %rd2, %r1, 4, %rd0; st.global.u32 [%rd2], 1000; membar.gl;
  atom.global.add.u32 %r7, [%rd2], %r6; red.global.add.u32 [%rd0+1920], %r7;)";

uint32_t medley_input(uint32_t index) { return 3 * index + 1; }

std::vector<uint32_t> medley_answers() {
  std::vector<uint32_t> words;
  for (uint32_t id = 0; id < kMedleyResults; ++id) {
    const uint32_t prime = std::array{3U, 5U, 7U, 11U}[id % 4];
    const uint32_t index = id * 97 % kMedleyInputs;
    const uint32_t sum =
        medley_input(index) / prime + medley_input(index ^ 1234) % prime + 2 * id * (2 * id + 1);
    words.push_back(1000 + 3 * sum + (id ^ 1) + kMedleyThreads / 4);
  }
  words.push_back(1000 * kMedleyResults);
  return words;
}

void expect_every_slot_accounted_for(const GpuConfig& config, const LaunchResult& result) {
  uint64_t slots = result.outcome.warp_instructions - result.counters.at("issue.dual_issues");
  for (const auto& [name, value] : result.counters)
    slots += name.starts_with(kStallPrefix) ? value : 0;
  EXPECT_EQ(slots, divide_up<Cycle>(result.cycles - result.overhead_cycles,
                                    config.sm.issue_interval_cycles) *
                       config.sm.schedulers * config.gpu.sms);
}

LaunchResult run_to_the_end(KernelBench& bench, const std::string& ptx, uint32_t blocks,
                            uint32_t threads, const std::vector<uint32_t>& answers) {
  LaunchResult result = bench.run(ptx, blocks, threads);
  const GpuConfig& config = bench.device.config();
  EXPECT_FALSE(result.outcome.fault) << "kind " << static_cast<int>(result.outcome.fault->kind);
  EXPECT_EQ(bench.first_words(answers.size()), answers);
  expect_every_slot_accounted_for(config, result);
  EXPECT_TRUE(std::isfinite(estimate_energy_nj(config, result.counters, result.cycles).total()));
  return result;
}

/// Checks the answers of two kernels, and returns their timing.
auto run_on_chip(const RandomConfig& chip, const RandomKernel& kernel) {
  KernelBench bench(chip.preset, chip.settings, size_t{2} * kMedleyInputs);
  bench.patience_cycles = kSlowChipPatienceCycles;
  for (uint32_t i = 0; i < kMedleyInputs; ++i) bench.words()[kMedleyInputs + i] = medley_input(i);
  const uint64_t inputs = bench.address() + uint64_t{kMedleyInputs} * kWordBytes;
  bench.device.services().textures[1] = {.address = inputs,
                                         .size = {kMedleyInputs, 1},
                                         .channels = 1,
                                         .channel_bytes = kWordBytes,
                                         .channel = Texture::Channel::kUnsigned};
  const LaunchResult first = run_to_the_end(bench, kernel_of(kMedley, kMedleyPrologue),
                                            kMedleyBlocks, kMedleyThreads, medley_answers());
  const LaunchResult second =
      run_to_the_end(bench, kernel.ptx(), kernel.blocks, kernel.threads, kernel.expected());
  return std::tuple(first.cycles, first.counters, second.cycles, second.counters);
}

/// A chip may refuse a launch by name. The test then lifts such limits, as a user would.
auto run_within_limits(RandomConfig& chip, const RandomKernel& kernel) {
  try {
    return run_on_chip(chip, kernel);
  } catch (const InputError& refusal) {
    EXPECT_THAT(refusal.what(), testing::ContainsRegex("the limit|registers"));
  }
  chip.lift_launch_limits();
  return run_on_chip(chip, kernel);
}

TEST(RandomConfigs, GiveRightAnswersAndTheSameCyclesForEveryLookahead) {
  for (const uint32_t seed : random_config_seeds(120)) {
    RandomConfig chip(seed);
    SCOPED_TRACE(fmt::format("seed {}: --gpu {} --set {}", seed, chip.preset,
                             fmt::join(chip.settings, " --set ")));
    const RandomKernel kernel(seed);
    const auto timing = run_within_limits(chip, kernel);
    chip.settings.emplace_back("sim.lookahead_cycles=1");
    EXPECT_EQ(run_on_chip(chip, kernel), timing);
    if (HasFailure()) return;
  }
}

TEST(RandomConfigs, ChangeEveryParameterThatIsNotFreeText) {
  std::set<std::string> changed;
  for (uint32_t seed = 0; seed < 240; ++seed) {
    for (const std::string& setting : RandomConfig(seed).settings)
      changed.insert(setting.substr(0, setting.find('=')));
  }
  GpuConfig config;
  for (const Parameter& parameter : parameters_of(config)) {
    const auto* range = std::get_if<NumberRange>(&parameter.domain);
    const bool is_fixed = range != nullptr && range->low == range->high;
    const bool is_text = std::holds_alternative<AnyValue>(parameter.domain) &&
                         std::holds_alternative<std::string>(parameter.get());
    EXPECT_TRUE(changed.contains(parameter.key) || is_fixed || is_text) << parameter.key;
  }
  EXPECT_TRUE(changed.contains("sm.scheduler"));
}

}  // namespace
}  // namespace warpsim::test
