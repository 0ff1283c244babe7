#include <fmt/format.h>

#include <fstream>

#include "harness/kernel_bench.h"
#include "support/files.h"

// Exact cycles and counters, so that no change moves the timing unnoticed.
namespace warpsim::test {
namespace {

struct PinnedRun {
  const char* gpu;
  const char* kernel;
  uint32_t blocks;
};

constexpr auto kPinnedRuns = std::to_array<PinnedRun>({
    {"h100", "stream", 1024},    {"h100", "gather", 132},     {"h100", "multiply", 64},
    {"h100", "transpose", 256},  {"h100", "reduce", 132},     {"h100", "histogram", 200},
    {"h100", "diverge", 16},     {"h100", "transcend", 32},   {"h100", "recurse", 32},
    {"gtx480", "gather", 30},    {"gtx480", "multiply", 64},  {"gtx480", "histogram", 100},
    {"gtx460", "recurse", 16},   {"gtx280", "transpose", 64}, {"gtx280", "transcend", 30},
    {"gtx280", "histogram", 30}, {"8800gtx", "multiply", 16}, {"8800gtx", "diverge", 16},
    {"9800gtx", "stream", 64},
});

std::string name_of(const PinnedRun& run) { return fmt::format("{}_{}", run.gpu, run.kernel); }

class Pinned : public testing::TestWithParam<PinnedRun> {};

TEST_P(Pinned, CyclesAndCountersAreAsStored) {
  const std::string folder = WARPSIM_SOURCE_FOLDER "/tests/pinned/";
  KernelBench bench(GetParam().gpu, {}, 4U << 20);
  const LaunchResult result = bench.run(
      bench.lower(read_file(folder + "kernels.ptx"), GetParam().kernel), GetParam().blocks, 256);
  ASSERT_FALSE(result.outcome.fault);
  std::string figures = fmt::format("cycles {}\n", result.cycles);
  for (const auto& [name, value] : result.counters) {
    if (value != 0) figures += fmt::format("{} {}\n", name, value);
  }
  const std::string stored = folder + "figures/" + name_of(GetParam()) + ".txt";
  if (std::getenv("WARPSIM_PIN") != nullptr) std::ofstream(stored) << figures;
  EXPECT_EQ(figures, read_file(stored)) << "If the change is meant, run again with WARPSIM_PIN=1.";
}

INSTANTIATE_TEST_SUITE_P(Runs, Pinned, testing::ValuesIn(kPinnedRuns),
                         [](const auto& run) { return name_of(run.param); });

}  // namespace
}  // namespace warpsim::test
