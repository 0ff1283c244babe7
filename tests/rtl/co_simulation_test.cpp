#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "config/presets.h"
#include "harness/kernel_bench.h"
#include "harness/random_kernel.h"
#include "rtl_bench.h"

// The whole model, with and without lanes from RTL.
namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using ChipSettings = std::vector<std::string>;

constexpr size_t kCoSimulationWords = 8192;

/// The same chip twice, the second time with the stock lane.
class Twins {
 public:
  Twins(const std::string& gpu, const ChipSettings& settings)
      : cpp_(gpu, small(settings), kCoSimulationWords),
        rtl_(gpu, small(settings), kCoSimulationWords, rtl_with("stock")),
        chip_(fmt::format("{} {}", gpu, fmt::join(settings, " "))) {}

  LaunchResult expect_same(const std::string& ptx, uint32_t blocks, uint32_t threads) {
    SCOPED_TRACE(chip_);
    const LaunchResult expected = cpp_.run(ptx, blocks, threads);
    LaunchResult result = rtl_.run(ptx, blocks, threads);
    EXPECT_EQ(detail_of(result), detail_of(expected));
    EXPECT_EQ(result.cycles, expected.cycles);
    EXPECT_EQ(result.counters, expected.counters);
    EXPECT_EQ(rtl_.first_words(kCoSimulationWords), cpp_.first_words(kCoSimulationWords));
    EXPECT_GT(result.rtl.value().results, 0);
    return result;
  }

 private:
  static ChipSettings small(ChipSettings settings) {
    settings.insert(settings.end(), {"gpu.sms=2", "launch.oversize_blocks=true"});
    return settings;
  }
  static std::string detail_of(const LaunchResult& result) {
    return result.outcome.fault ? "fault: " + result.outcome.fault->detail : "none";
  }

  KernelBench cpp_;
  KernelBench rtl_;
  std::string chip_;
};

/// Every kind of lane work: several passes, steps, operands from memory, flags, a multiply that the
/// SFUs may take, operations that stay in C++, and the clock, which makes any drift a wrong value.
constexpr const char* kMixedWork = R"(
  mov.u32 %r9, tile; mad.lo.u32 %r9, %r0, 4, %r9; cvt.rn.f32.u32 %f1, %r0; st.shared.f32 [%r9], %f1;
  bar.sync 0;
  mov.u32 %r5, 0; mov.u32 %r1, %ctaid.x; mov.f32 %f4, 0.0;
again: ld.global.u32 %r2, [%rd1+16384]; ld.shared.f32 %f2, [%r9];
  mul.rn.f32 %f3, %f1, 0.3; fma.rn.f32 %f4, %f2, %f3, %f4; mul.rn.f32 %f1, %f1, 1.7;
  mul.hi.s32 %r3, %r1, 0x7654321; mad.lo.u32 %r1, %r1, %r0, %r3; popc.b32 %r4, %r1;
  add.cc.u32 %r1, %r1, %r2; addc.u32 %r1, %r1, %r4; mov.u32 %r6, %clock; xor.b32 %r1, %r1, %r6;
  ex2.approx.f32 %f5, %f3; cvt.rzi.s32.f32 %r7, %f5; shl.b32 %r7, %r7, 3; max.s32 %r1, %r1, %r7;
  add.u32 %r5, %r5, 1; and.b32 %r8, %r0, 3; setp.le.u32 %p1, %r5, %r8; @%p1 bra again;
  mov.b32 %r2, %f4; add.u32 %r1, %r1, %r2; red.global.add.u32 [%rd1], %r1;)";

/// Most warps end with a result in flight, and the next block at once gets their slots.
constexpr const char* kEndsWithWorkInFlight = R"(
  setp.ge.u32 %p1, %r0, 7; mov.u32 %r2, %ctaid.x; and.b32 %r3, %r2, 3; setp.ne.or.u32 %p1, %r3, 0, %p1;
  mul.hi.s32 %r1, %r0, 0x7654321;
  @%p1 exit;
  add.u32 %r1, %r1, %r2; red.global.add.u32 [%rd1], %r1;)";

void expect_same_on_all_kernels(const std::string& gpu, const ChipSettings& settings) {
  Twins twins(gpu, settings);
  EXPECT_FALSE(twins.expect_same(kernel_of(kMixedWork), 5, 96).outcome.fault);
  twins.expect_same(kernel_of(kEndsWithWorkInFlight), 80, 32);
  for (uint32_t seed = 0; seed < number_from_environment("WARPSIM_RANDOM_KERNELS", 3); ++seed) {
    const RandomKernel kernel(seed);
    twins.expect_same(kernel.ptx(), kernel.blocks, kernel.threads);
  }
}

using CoSimulation = NeedsLanes<>;

TEST_F(CoSimulation, ChangesNoCycleCounterOrValueOnAnyPreset) {
  for (const Preset& preset : presets()) expect_same_on_all_kernels(std::string(preset.name), {});
}

TEST_F(CoSimulation, ChangesNoneWithRandomLatenciesThatAreShorterThanTheLane) {
  for (const uint32_t seed : random_config_seeds(6)) {
    std::mt19937 random(seed);
    ChipSettings settings;
    for (const char* name : {"simple", "compare", "multiply", "multiply_add", "fp32", "branch"})
      settings.push_back(fmt::format("ops.{}.latency_cycles={}", name, 1 + random() % 9));
    settings.push_back(fmt::format("ops.fp32.passes={}", 1 + random() % 3));
    expect_same_on_all_kernels(std::array{"gtx280", "gtx460", "h100"}[seed % 3], settings);
  }
}

TEST_F(CoSimulation, ChangesNoneWithAnyPolicyWidthOrLookahead) {
  const std::vector<ChipSettings> variations{
      {"sm.scheduler=gto", "sim.lookahead_cycles=7", "sm.truncating_arithmetic=true"},
      {"sm.scheduler=two_level", "sm.two_level_active_warps=2", "launch.cold_caches=true"},
      {"sm.lanes=96", "sm.lane_group_width=32", "sm.issue_interval_cycles=1"},
      {"sm.lanes=8", "sm.lane_group_width=4", "sm.thread_model=independent"},
      {"sim.lookahead_cycles=1", "interconnect.latency_cycles=1", "launch.block_interval_cycles=1"},
      {"ops.simple.latency_cycles=8", "ops.simple.passes=3", "registers.read_window_cycles=1",
       "registers.banks=1"}};
  for (const char* gpu : {"gtx280", "gtx460"}) {
    for (const ChipSettings& settings : variations) expect_same_on_all_kernels(gpu, settings);
  }
}

TEST_F(CoSimulation, ChangesNoneWhenAFaultStopsAGridWithWorkInFlight) {
  for (const char* gpu : {"gtx280", "gtx480", "h100"}) {
    Twins twins(gpu, {});
    const std::string traps = "setp.eq.u32 %p2, %ctaid.x, 5; @%p2 trap;" + std::string(kMixedWork);
    EXPECT_TRUE(twins.expect_same(kernel_of(traps), 12, 128).outcome.fault);
    EXPECT_FALSE(twins.expect_same(kernel_of(kMixedWork), 3, 64).outcome.fault);
  }
}

TEST_F(CoSimulation, FourMoreStagesDelayEachDependentInstructionByFourCycles) {
  for (const char* gpu : {"gtx280", "gtx480", "h100"}) {
    const auto cycles_per_add = [gpu](const std::string& lane) {
      KernelBench bench(gpu, {"gpu.sms=1"}, 64, rtl_with(lane));
      const auto cycles_of = [&bench](int adds) {
        const std::string chain = "cvt.rn.f32.u32 %f1, %r0;" +
                                  repeated("add.f32 %f1, %f1, 1.5;", adds) +
                                  "st.global.f32 [%rd1], %f1;";
        const Cycle cycles = bench.run(kernel_of(chain), 1, 32).cycles;
        EXPECT_EQ(std::bit_cast<float>(bench.words()[2]), 2 + 1.5 * adds);
        return cycles;
      };
      cycles_of(1);
      return static_cast<double>(cycles_of(110) - cycles_of(10)) / 100;
    };
    const double latency = load_config(gpu).cost(CostClass::kFp32).latency_cycles;
    EXPECT_NEAR(cycles_per_add("stock"), latency, 0.3) << gpu;
    EXPECT_NEAR(cycles_per_add("deep"), latency + 4, 0.3) << gpu;
  }
}

TEST_F(CoSimulation, ADeeperLaneStillGivesRightResults) {
  KernelBench bench("gtx460", {"gpu.sms=2", "launch.oversize_blocks=true"}, kCoSimulationWords,
                    rtl_with("deep"));
  for (uint32_t seed = 0; seed < 5; ++seed) {
    const RandomKernel kernel(seed);
    const std::vector<uint32_t> expected = kernel.expected();
    std::fill_n(bench.words(), expected.size(), 0xdeadbeef);
    EXPECT_FALSE(bench.run(kernel.ptx(), kernel.blocks, kernel.threads).outcome.fault);
    EXPECT_EQ(bench.first_words(expected.size()), expected) << "seed " << seed;
  }
}

/// Only thread 53 has a second factor with its lowest bit set, which the planted lane ignores.
constexpr const char* kSquares = R"(
  setp.eq.u32 %p1, %r0, 53; selp.f32 %f1, 0f3f800001, 0f3f800000, %p1;
  ld.global.f32 %f2, [%rd0+256]; fma.rn.f32 %f3, %f1, %f1, %f2;)";

TEST_F(CoSimulation, TheRtlsOwnValuesReachTheRegisterFile) {
  for (const char* gpu : {"gtx480", "h100"}) {
    KernelBench bench(gpu, {"gpu.sms=1"}, 128, rtl_with("planted", true));
    const std::string ptx = kernel_of(kSquares + std::string("st.global.f32 [%rd1], %f3;"));
    const Program& program = bench.lower(ptx);
    const LaunchResult result = bench.run(program, 1, 64);
    EXPECT_FALSE(result.outcome.fault);
    EXPECT_EQ(bench.words()[52], 0x3f800000);
    EXPECT_EQ(bench.words()[53], 0x3f800001) << "the right square is 0x3f800002";
    EXPECT_THAT(result.rtl->mismatches.by_mnemonic(program),
                testing::ElementsAre(testing::Pair("mad.f32", 1)));
  }
}

TEST_F(CoSimulation, AFaultOfTheKernelDoesNotHideAMismatch) {
  KernelBench bench("gtx480", {"gpu.sms=1"}, 128, rtl_with("planted"));
  const std::string traps = "setp.lt.u32 %p2, %r0, 32; @%p2 trap; st.global.f32 [%rd1], %f3;";
  const std::string ptx = kernel_of(kSquares + traps);
  EXPECT_EQ(bench.run(ptx, 1, 32).outcome.fault.value().kind, Fault::Kind::kTrap);
  EXPECT_EQ(bench.run(ptx, 1, 64).outcome.fault.value().kind, Fault::Kind::kCoSimulation);
}

TEST_F(CoSimulation, AMismatchIsCaughtEvenIfItsGridHasEnded) {
  // The exit overtakes the multiply-add on another lane group.
  KernelBench bench("gtx480", {"gpu.sms=1", "sm.lanes=64", "ops.fp32.passes=250"}, 64,
                    rtl_with("planted"));
  const std::string ends = "ld.global.u32 %r2, [%rd1]; setp.eq.u32 %p2, %r2, 0; @%p2 exit;";
  const LaunchResult result =
      bench.run(kernel_of(kSquares + ends + "st.global.f32 [%rd1], %f3;"), 1, 64);
  ASSERT_TRUE(result.outcome.fault);
  EXPECT_EQ(result.outcome.fault->thread.x, 53);
  EXPECT_THAT(result.outcome.fault->detail,
              HasSubstr("the RTL gives 0x3f800001 and the C++ lanes 0x3f800002"));
}

TEST_F(CoSimulation, ALaneThatBreaksTheProtocolStopsTheGridAndSaysHow) {
  KernelBench bench("gtx280", {"gpu.sms=1"}, 64, rtl_with("broken", true));
  const auto complaint = [&bench](const std::string& instruction) {
    const std::string ptx =
        kernel_of("ld.global.u32 %r1, [%rd0];" + instruction + "st.global.u32 [%rd0], %r1;");
    return bench.run(ptx, 1, 5).outcome.fault.value_or(Fault{}).detail;
  };
  EXPECT_THAT(complaint("and.b32 %r1, %r1, 5;"),
              AllOf(HasSubstr("`and.u32"), HasSubstr("no valid_o within 250 cycles")));
  EXPECT_THAT(
      complaint("or.b32 %r1, %r1, 5;"),
      AllOf(HasSubstr("`or.u32"), testing::ContainsRegex("tag_o is [0-9]+ where [0-9]+ is")));
  EXPECT_THAT(complaint("xor.b32 %r1, %r1, 5;"), HasSubstr("nothing is in flight"));
  EXPECT_THAT(complaint("not.b32 %r1, %r1;"),
              AllOf(HasSubstr("lane 5"), HasSubstr("valid_o differs")));
  EXPECT_EQ(complaint("add.u32 %r1, %r1, 5;"), "") << "a reset must have mended the lane";
}

}  // namespace
}  // namespace warpsim::test
