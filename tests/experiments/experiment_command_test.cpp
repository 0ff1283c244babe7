#include "harness/command_bench.h"

namespace warpsim::test {
namespace {

using ExperimentCommand = CommandBench;

TEST_F(ExperimentCommand, ListsTheExperimentsAndRefusesOthers) {
  EXPECT_THAT(warpsim("experiment").out, testing::HasSubstr("Why 768 threads?"));
  expect_refusal("experiment warps", 2, "did you mean 'warp'");
  expect_refusal("experiment warp --set sm.scheduler=fast", 2, "sm.scheduler");
}

TEST_F(ExperimentCommand, SettingsApplyToItsOwnGpuOrToTheOneGiven) {
  const CommandResult own = warpsim("experiment fill --set sm.lanes=16");
  EXPECT_EQ(own.status, 0);
  EXPECT_EQ(own.err, "");
  EXPECT_THAT(own.out, testing::HasSubstr("9 SMs with 144 lanes"));
  EXPECT_THAT(warpsim("experiment fill --gpu gtx280 --set sm.lanes=16").out,
              testing::HasSubstr("30 SMs with 480 lanes"));
}

}  // namespace
}  // namespace warpsim::test
