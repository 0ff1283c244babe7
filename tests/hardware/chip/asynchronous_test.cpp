#include "harness/any_host.h"
#include "harness/hopper_kernel.h"

#include "harness/seeds.h"

// Random kernels with tensor cores, copies and clusters, in every way that they can be run.
namespace warpsim::test {
namespace {

void fill(const KernelBench& bench) {
  std::mt19937 random(1);
  std::generate_n(bench.words(), 4096, [&random] { return low_word(random()); });
}

void expect_same_in_both_modes(KernelBench& bench, uint32_t seed) {
  const RandomHopperKernel kernel(seed);
  const Program& program = bench.lower(kernel.ptx());
  const auto result = [&](Mode mode) {
    fill(bench);
    EXPECT_FALSE(
        bench.run(program, kernel.blocks(), RandomHopperKernel::kThreads, mode).outcome.fault)
        << "seed " << seed;
    return bench.first_words(4096);
  };
  EXPECT_EQ(result(Mode::kTimed), result(Mode::kFunctional)) << "seed " << seed;
}

void run_some(RecordingBench& bench) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const RandomHopperKernel kernel(seed);
    fill(bench);
    EXPECT_EQ(bench.launch(kernel.ptx(), kernel.blocks(), RandomHopperKernel::kThreads),
              std::nullopt);
  }
}

TEST(Asynchronous, RandomKernelsGiveTheSameInBothModes) {
  KernelBench bench("h100", {"gpu.sms=6"});
  for (uint32_t seed = 0; seed < random_kernel_count(40); ++seed)
    expect_same_in_both_modes(bench, seed);
}

TEST(Asynchronous, RandomKernelsGiveTheSameWhateverTheQueuesAndRates) {
  for (const uint32_t seed : random_config_seeds(16)) {
    std::mt19937 random(seed);
    std::vector<std::string> settings;
    for (const char* key :
         {"gpu.sms", "gpc.sms", "gpc.latency_cycles", "gpc.bytes_per_cycle", "tma.queue_entries",
          "tma.max_outstanding", "tma.latency_cycles", "tma.load_bytes_per_cycle",
          "tma.store_bytes_per_cycle", "tensor.queue_entries", "lsu.queue_entries",
          "lsu.max_outstanding", "lsu.phase_wake_cycles", "lsu.phase_timeout_cycles", "gpc.cpcs",
          "gpc.cpc_bytes_per_cycle"})
      settings.push_back(fmt::format("{}={}", key, std::array{1, 2, 7, 60}[random() % 4]));
    SCOPED_TRACE(testing::PrintToString(settings));
    KernelBench bench("h100", settings);
    expect_same_in_both_modes(bench, seed);
  }
}

TEST(Asynchronous, RegistersThatCrossTheirSocketChangeNothing) {
  const auto record = [](bool direct) {
    RecordingBench bench("h100", {"gpu.sms=4"}, {.direct_registers = direct});
    run_some(bench);
    return bench.record;
  };
  EXPECT_TRUE(same_records(record(false), record(true)));
}

TEST(Threads, ClustersAreTheSame) { expect_same_on_any_host("h100", {"gpu.sms=7"}, run_some); }

TEST(Threads, AGridThatIsStoppedAmongItsCopiesLeavesNothingForTheNext) {
  expect_same_on_any_host("h100", {"gpu.sms=4", "tma.queue_entries=1"}, [](RecordingBench& bench) {
    const Cycle overhead = bench.device.config().launch.overhead_cycles;
    const Cycle patience = bench.patience_cycles;
    for (uint32_t seed = 0; seed < 6; ++seed) {
      const RandomHopperKernel kernel(seed);
      bench.patience_cycles = overhead + 1000 + Cycle{433} * seed;
      EXPECT_EQ(bench.launch(kernel.ptx(), kernel.blocks(), RandomHopperKernel::kThreads),
                Fault::Kind::kCycleLimit);
    }
    bench.patience_cycles = patience;
    expect_same_in_both_modes(bench, 0);
  });
}

}  // namespace
}  // namespace warpsim::test
