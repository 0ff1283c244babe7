#include <fmt/ranges.h>

#include "harness/any_host.h"
#include "harness/command_bench.h"
#include "harness/hopper_kernel.h"
#include "harness/random_config.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"
#include "parts/library/module_script.h"

// What holds for a user's scheduler, register file and units.
namespace warpsim::test {
namespace {

using ModuleSettings = std::vector<std::string>;

const ModuleSettings kModuleSlots{"sm.scheduler_module", "registers.module", "sm.sp_unit",
                                  "sm.sfu_unit", "sm.fp64_unit"};

ModuleSettings with_module(ModuleSettings settings, const std::string& slot,
                           ModuleScript::Pace pace, ModuleScript::Misdeed misdeed = {},
                           uint32_t seed = 1) {
  settings.push_back(slot + "=" WARPSIM_SCRIPTED_MODULES);
  settings.push_back(fmt::format("parts.{}.pace={}", slot, int{pace}));
  settings.push_back(fmt::format("parts.{}.misdeed={}", slot, int{misdeed}));
  settings.push_back(fmt::format("parts.{}.seed={}", slot, seed));
  return settings;
}

ModuleSettings with_all_modules(ModuleSettings settings, ModuleScript::Pace pace, uint32_t seed) {
  settings.emplace_back("sim.lock_step=values");
  for (const std::string& slot : kModuleSlots)
    settings = with_module(settings, slot, pace, {}, seed);
  return settings;
}

/// Also on the SFUs and the FP64 unit, and with multiplies that either may take.
void use_every_unit(RecordingBench& bench) {
  race_twice(bench);
  const std::string mixed = kernel_of(R"(.reg .f64 %d;
    cvt.rn.f32.u32 %f0, %r0; mul.f32 %f1, %f0, %f0; mul.f32 %f2, %f0, 3.0; mul.f32 %f3, %f0, 5.0;
    sin.approx.f32 %f1, %f1; cvt.f64.f32 %d, %f2; fma.rn.f64 %d, %d, %d, %d; cvt.rn.f32.f64 %f2, %d;
    shfl.sync.bfly.b32 %f3, %f3, 1, 31, -1; fma.rn.f32 %f1, %f1, %f2, %f3; st.global.f32 [%rd1], %f1;)");
  EXPECT_EQ(bench.launch(mixed, 5, 192), std::nullopt);
}

void use_tensor_cores_and_tma(RecordingBench& bench) {
  std::iota(bench.words(), bench.words() + 2048, 1U << 20);
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const RandomHopperKernel kernel(seed);
    EXPECT_EQ(bench.launch(kernel.ptx(), kernel.blocks(), RandomHopperKernel::kThreads),
              std::nullopt);
  }
}

TEST(Modules, CopiesOfTheTensorCoreAndOfTheTmasPaceGiveTheStockCycles) {
  RecordingBench stock("h100", {"gpu.sms=3"}, {});
  use_tensor_cores_and_tma(stock);
  ModuleSettings settings{"gpu.sms=3", "sim.lock_step=cycles"};
  for (const std::string slot : {"tensor.unit", "tma.unit", "registers.module"})
    settings.push_back(slot + "=" WARPSIM_STOCK_COPIES);
  RecordingBench copies("h100", settings, {});
  use_tensor_cores_and_tma(copies);
  EXPECT_TRUE(same_records(copies.record, stock.record));
}

TEST(Modules, ATensorCoreOrTmaPaceThatAnswersLateChangesCyclesAndNoResult) {
  const auto outcome = [](const ModuleSettings& settings) {
    RecordingBench bench("h100", settings, {});
    use_tensor_cores_and_tma(bench);
    return std::pair(bench.first_words(4096), bench.device.now());
  };
  const auto stock = outcome({"gpu.sms=3"});
  for (const char* slot : {"tensor.unit", "tma.unit"}) {
    const auto own = outcome(with_module({"gpu.sms=3"}, slot, ModuleScript::kByTicks));
    EXPECT_EQ(own.first, stock.first) << slot;
    EXPECT_NE(own.second, stock.second) << slot;
  }
}

void expect_copies_alike(const std::string& gpu, ModuleSettings settings) {
  const auto record = [&gpu](const ModuleSettings& all) {
    RecordingBench bench(gpu, all, {});
    bench.patience_cycles = Cycle{1} << 36;
    use_every_unit(bench);
    return bench.record;
  };
  const std::vector<std::string> stock = record(settings);
  const SmConfig sm = load_config(gpu, settings).sm;
  for (const std::string& slot : kModuleSlots) settings.push_back(slot + "=" WARPSIM_STOCK_COPIES);
  if (sm.integer_lanes != 0) settings.emplace_back("sm.integer_unit=" WARPSIM_STOCK_COPIES);
  if (sm.scheduler == "oldest_block") settings.emplace_back("parts.sm.scheduler_module.by_block=1");
  settings.emplace_back("sim.lock_step=cycles");
  EXPECT_TRUE(same_records(record(settings), stock))
      << fmt::format("--gpu {} --set {}", gpu, fmt::join(settings, " --set "));
}

TEST(Modules, CopiesOfTheStockOnesGiveTheirCyclesAndCounters) {
  for (const char* gpu : {"gtx280", "gtx460", "gtx480", "h100"}) {
    expect_copies_alike(gpu, {"gpu.sms=3"});
    expect_copies_alike(gpu, {"gpu.sms=2", "registers.banks=2", "registers.read_window_cycles=1",
                              "registers.read_ports=2", "registers.operand_collectors=1"});
    expect_copies_alike(gpu, {"gpu.sms=2", "registers.banks=1", "registers.read_window_cycles=1"});
  }
}

constexpr std::array kPaceNames{"Ticks", "Clock", "Thread"};

class ModulesOfPace : public testing::TestWithParam<ModuleScript::Pace> {
 protected:
  void SetUp() override {
    if (kUnderAsan && GetParam() == ModuleScript::kByThread)
      GTEST_SKIP() << kExpectedSkip << "ASan cannot follow SystemC's coroutines";
  }
};

TEST_P(ModulesOfPace, RandomAnswersOnRandomChipsLeaveTheResultsRight) {
  for (const uint32_t seed : random_config_seeds(GetParam() == ModuleScript::kByTicks ? 16 : 4)) {
    RandomConfig chip(seed);
    chip.lift_launch_limits();
    // Clocks make every cycle dear.
    if (GetParam() != ModuleScript::kByTicks) {
      chip.preset = std::array{"gtx280", "gtx460", "gtx480", "h100"}[seed % 4];
      chip.settings = {"gpu.sms=2"};
    }
    const RandomKernel kernel(seed);
    KernelBench bench(chip.preset, with_all_modules(chip.settings, GetParam(), seed));
    bench.patience_cycles = Cycle{1} << 36;
    const LaunchResult result = bench.run(kernel.ptx(), kernel.blocks, kernel.threads);
    ASSERT_FALSE(result.outcome.fault) << seed << ": " << result.outcome.fault->detail;
    ASSERT_EQ(bench.first_words(kernel.expected().size()), kernel.expected()) << seed;
    for (const char* slot : {"sm.scheduler_module", "registers.module", "sm.sp_unit"})
      EXPECT_GT(result.counters.at(fmt::format("parts.{}.late", slot)), 0) << seed;
  }
}

TEST_P(ModulesOfPace, GiveTheSameOnAnyHost) {
  expect_same_on_any_host("gtx480", with_all_modules({"gpu.sms=3"}, GetParam(), 1), race_twice);
}

TEST_P(ModulesOfPace, AGridThatIsStoppedLeavesThemFitForTheNext) {
  KernelBench bench("gtx480", with_all_modules({"gpu.sms=2"}, GetParam(), 2));
  bench.patience_cycles = 9000;
  const std::string endless = kernel_of("again: red.global.add.u32 [%rd1+4096], 1; bra again;");
  EXPECT_EQ(bench.run(endless, 4, 128).outcome.fault.value().kind, Fault::Kind::kCycleLimit);
  bench.patience_cycles = 1000000;
  EXPECT_FALSE(bench.run(kernel_of("st.global.u32 [%rd1], %r0;"), 1, 3).outcome.fault);
  EXPECT_THAT(bench.first_words(3), testing::ElementsAre(0, 1, 2));
}

INSTANTIATE_TEST_SUITE_P(Each, ModulesOfPace,
                         testing::Values(ModuleScript::kByTicks, ModuleScript::kByClock,
                                         ModuleScript::kByThread),
                         [](const auto& pace) { return kPaceNames[pace.param]; });

const std::string kFoldsWords = kernel_of(
    "mov.u32 %r1, %r0;" + repeated("mad.lo.u32 %r1, %r1, 3, %r0; xor.b32 %r1, %r1, %r0;", 6) +
    "st.global.u32 [%rd1], %r1;");

std::string breach_of(const ModuleSettings& settings) {
  KernelBench bench("gtx480", settings);
  const LaunchResult result = bench.run(kFoldsWords, 1, 128);
  const std::optional<Fault>& fault = result.outcome.fault;
  return fault && fault->kind == Fault::Kind::kPolicy ? fault->detail : "no breach";
}

TEST(Modules, EachBreachOfTheProtocolIsNamed) {
  for (const char* slot : {"sm.scheduler_module", "registers.module", "sm.sp_unit"}) {
    for (const auto& [misdeed, message] : {
             std::pair{ModuleScript::kThrows, "threw in nb_transport_fw: out of ideas"},
             {ModuleScript::kNeverAnswers,
              "has not answered the request of cycle [0-9]+ with END_REQ"},
             {ModuleScript::kAnswersInThePast, "as the free_cycle, which must be [0-9]+ or later"},
             {ModuleScript::kAnswersTwice, "called back with END_REQ"},
             {ModuleScript::kSkipsEndReq, "called back with BEGIN_RESP where END_REQ is due"},
         }) {
      EXPECT_THAT(
          breach_of(with_module({"gpu.sms=1"}, slot, ModuleScript::kByTicks, misdeed)),
          testing::ContainsRegex(fmt::format("on SM 0, {} \\(.*so\\) .*{}", slot, message)));
    }
  }
}

TEST(Modules, LockStepComparesValuesUnlessItIsOffAndCyclesOnRequest) {
  const auto spoiling = [](const char* slot, const char* lock_step, ModuleScript::Misdeed misdeed) {
    return breach_of(with_module({"gpu.sms=1", fmt::format("sim.lock_step={}", lock_step)}, slot,
                                 ModuleScript::kByTicks, misdeed));
  };
  using enum ModuleScript::Misdeed;
  using testing::ContainsRegex;
  EXPECT_THAT(
      spoiling("sm.sp_unit", "values", kWrongValue),
      ContainsRegex("for `xor.*` in thread (3|35|67|99) of block 0, but the stock unit 0x"));
  EXPECT_THAT(spoiling("registers.module", "values", kWrongValue),
              ContainsRegex("in lane 3, but the stock file 0x"));
  EXPECT_THAT(spoiling("sm.scheduler_module", "off", kWrongValue), ContainsRegex("picked warp 63"));
  EXPECT_EQ(spoiling("sm.sp_unit", "off", kWrongValue), "no breach");
  EXPECT_THAT(spoiling("sm.sp_unit", "cycles", kNone), ContainsRegex("but the stock unit at"));
  EXPECT_THAT(spoiling("registers.module", "cycles", kNone),
              ContainsRegex("but the stock file at"));
  EXPECT_THAT(spoiling("sm.scheduler_module", "cycles", kNone),
              ContainsRegex("but the policy of sm.scheduler warp"));
}

TEST(Modules, WithoutLockStepAUnitsOwnValuesReachMemory) {
  KernelBench stock("gtx480");
  KernelBench own("gtx480", with_module({"sim.lock_step=off"}, "sm.sp_unit", ModuleScript::kByTicks,
                                        ModuleScript::kWrongValue));
  stock.run(kFoldsWords, 1, 32);
  own.run(kFoldsWords, 1, 32);
  for (uint32_t thread = 0; thread < 32; ++thread)
    EXPECT_EQ(own.words()[thread] != stock.words()[thread], thread == 3) << thread;
}

class ModuleCommand : public CommandBench {
 protected:
  ModuleCommand() {
    std::filesystem::copy_file(WARPSIM_SCRIPTED_MODULES, folder_ / "mine.so");
    write("k.ptx", kFoldsWords);
  }

  const std::string run_ = "run k.ptx --gpu gtx480 --quiet --block 64 --arg out:256:o.bin ";
};

TEST_F(ModuleCommand, OneThatWouldNeverBeAskedIsRefused) {
  expect_refusal("config --gpu gtx480 --set sm.integer_unit=mine.so", 2, "sm.integer_lanes is 0");
  expect_refusal("config --set sm.custom_unit=mine.so", 2, "sm.instructions defines none");
  expect_refusal(
      "config --set sm.scheduler_module=mine.so --set 'sm.scheduler=" WARPSIM_EXAMPLE_POLICY "'", 2,
      "sm.scheduler must be built in");
  expect_refusal(run_ + "--set sm.sp_unit=mine.so --rtl-vectors v", 2, "which sm.sp_unit replaces");
}

TEST_F(ModuleCommand, WatchingChangesNothingAndEveryFileIsWritten) {
  const std::string run = fmt::format(
      "{} --set '{}' ", run_,
      fmt::join(with_all_modules({"gpu.sms=2"}, ModuleScript::kByClock, 1), "' --set '"));
  ASSERT_TRUE(succeeded(warpsim(run + "--stats a.json")));
  ASSERT_TRUE(
      succeeded(warpsim(run + "--stats b.json --wave w.vcd --trace t.txt --report r.html")));
  EXPECT_EQ(read("a.json"), read("b.json"));
  EXPECT_THAT(read("w.vcd"), testing::HasSubstr("xor"));
}

TEST_F(ModuleCommand, AProcessThatFailsEndsTheRunWith3AndKeepsTheEarlierLaunches) {
  write("twice.cu", R"(
    __global__ void idle() {}
    __global__ void sines(float* x) { for (int i = 0; i < 9; ++i) *x = __sinf(*x); }
    int main() {
      float* x; cudaMalloc(&x, 4); idle<<<1, 1>>>(); sines<<<1, 1>>>(x); cudaDeviceSynchronize();
    })");
  for (const auto& [misdeed, said] :
       {std::pair{ModuleScript::kThrowsInProcess, "out of edges.*sm0.sfu.bridge.part.give_due"},
        {ModuleScript::kAssertsInProcess, "assertion failed.*sm0.sfu.bridge.part.give_due"},
        {ModuleScript::kStopsInProcess, "a module stopped the simulation"}}) {
    const CommandResult result = warpsim(fmt::format(
        "run twice.cu --compiler clang --gpu gtx480 --set gpu.sms=1 --set sm.sfu_unit=mine.so "
        "--set parts.sm.sfu_unit.pace=1 --set parts.sm.sfu_unit.misdeed={0} --stats {0}.json "
        "--wave {0}.vcd",
        int{misdeed}));
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, testing::ContainsRegex(said));
    EXPECT_THAT(read(fmt::format("{}.json", int{misdeed})),
                testing::HasSubstr(R"("kernel": "idle")"));
    EXPECT_THAT(read(fmt::format("{}.vcd", int{misdeed})), testing::HasSubstr("$enddefinitions"));
  }
}

}  // namespace
}  // namespace warpsim::test
