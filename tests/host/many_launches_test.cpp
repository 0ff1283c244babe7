#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/command_bench.h"
#include "trace/launch_log.h"

namespace warpsim::test {
namespace {

using ManyLaunches = CommandBench;
using ManyLaunchesOfAProgram = CompilerBench;
WARPSIM_TEST_BOTH_COMPILERS(ManyLaunchesOfAProgram);

TEST_P(ManyLaunchesOfAProgram, TakeNoMoreMemoryInTheProgramOrTheCommand) {
  static constexpr int kMany = 10000;
  ASSERT_TRUE(succeeded(compiling("build \"$S/tests/programs/many_launches.cu\" -o many")));
  for (const char* mode : {"timed", "functional"}) {
    const auto peak_kib = [this, mode](int launches) {
      const CommandResult result = shell(fmt::format(
          "env time -f %M -o peak \"$W\" run --gpu gtx480 --mode {} --stats s.json many -- {}",
          mode, launches));
      EXPECT_TRUE(succeeded(result));
      int counted = 0;
      int64_t heap_growth = 0;
      std::istringstream(result.out) >> counted >> heap_growth;
      EXPECT_EQ(counted, launches);
      // The least leak of each launch would be 32 bytes.
      EXPECT_LT(heap_growth, kMany) << mode;
      return std::stoi(read("peak"));
    };
    // Huge pages make the peak come in steps of 2 MiB.
    const int few = peak_kib(200);
    EXPECT_LT(peak_kib(kMany), few + 4096) << mode;
    EXPECT_EQ(nlohmann::json::parse(read("s.json"))["launches"].size(), kMany);
  }
}

TEST_F(ManyLaunches, AreReadFromALogThatEndsInHalfALine) {
  write("log", "{\"cycles\":1}\n3\n{\"cycles\":2}\n{\"cyc");
  const LaunchLog log(folder_ / "log");
  std::vector<int> cycles;
  log.for_each(
      [&cycles](const nlohmann::ordered_json& launch) { cycles.push_back(launch["cycles"]); });
  EXPECT_THAT(cycles, testing::ElementsAre(1, 2));
  EXPECT_EQ(log.launches(), 2);
  EXPECT_EQ(log.exit_status(), 3);
}

}  // namespace
}  // namespace warpsim::test
