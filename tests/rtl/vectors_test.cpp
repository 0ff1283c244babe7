#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/random_kernel.h"
#include "rtl/cosim/lane_library.h"
#include "rtl_bench.h"

// --rtl-vectors.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

constexpr const char* kRecordedTour =
    "run --quiet \"$S/traces/tour.ptx\" --block 64 --arg zeros:256 --grid 2 --gpu gtx480 ";

using RtlVectorFiles = CommandBench;

TEST_F(RtlVectorFiles, NeedNoRtlAndReplaceOnlyEarlierVectors) {
  const std::string tour = kRecordedTour;
  ASSERT_TRUE(succeeded(warpsim(tour + "--rtl-vectors a/v")));
  write("a/v/notes.txt", "mine");
  EXPECT_EQ(shell("ls a/v | xargs").out, "notes.txt sm0.vec sm1.vec\n");
  const std::string second = read("a/v/sm1.vec");
  EXPECT_THAT(second, testing::StartsWith("# warpsim vectors 1\n# cycle "));
  EXPECT_THAT(second, HasSubstr(": and.u32 r3, r0, 31\n4c 0 1f 0 0 0 0\n4c 1 1f 0 1 0 0\n"));

  ASSERT_TRUE(succeeded(warpsim(tour + "--rtl-vectors a/v --rtl-sm 1")));
  EXPECT_EQ(shell("ls a/v | xargs").out, "notes.txt sm1.vec\n");
  EXPECT_EQ(read("a/v/sm1.vec"), second);

  write("a/v/sm7.vec", "mine");
  expect_refusal(tour + "--rtl-vectors a/v", 2, "sm7.vec is not from --rtl-vectors");
  EXPECT_EQ(read("a/v/sm1.vec"), second);
  expect_refusal(tour + "--rtl-vectors a/v/notes.txt", 2, "cannot write");
  expect_refusal(tour + "--rtl-vectors ''", 2, "needs the name of a folder");
  expect_refusal(tour + "--rtl-vectors b --mode functional", 2, "--rtl-vectors needs timed mode");
  EXPECT_THAT(warpsim(tour + "--rtl-vectors b --rtl-sm 9").err, HasSubstr("has no vectors"));
}

TEST_F(RtlVectorFiles, ThatCannotBeWrittenEndTheRunWith2) {
  const CommandResult result =
      shell(fmt::format("trap '' XFSZ; ulimit -f 8; \"$W\" {} --rtl-vectors v", kRecordedTour));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("sm0.vec: File too large"));
}

TEST_F(RtlVectorFiles, OfASweepAreInEachPointsFolder) {
  const std::string sweep =
      "sweep \"$S/traces/tour.ptx\" --block 64 --arg zeros:256 --vary sm.lanes=8,16 --out o ";
  ASSERT_TRUE(succeeded(warpsim(sweep + "--rtl-vectors v")));
  EXPECT_EQ(shell("ls o/points/*/v/sm0.vec | wc -l").out, "2\n");
  EXPECT_THAT(warpsim(sweep + "--rtl-vectors v").err, HasSubstr("2 finished earlier"));
  expect_refusal(sweep + "--rtl-vectors a/v", 2, "under a plain name");
}

/// How many there are. It expects the stock lane to give the result of each.
uint64_t replay_on_stock_lane(const std::string& vectors) {
  const auto lane = rtl::LaneLibrary(lane_file("stock")).make();
  uint64_t count = 0;
  std::istringstream lines(vectors);
  for (std::string line; std::getline(lines, line) && !testing::Test::HasFailure();) {
    if (line.starts_with('#')) continue;
    rtl::LaneInputs in{.valid = true, .enable = true};
    uint64_t result = 0;
    uint32_t flag = 0;
    uint32_t checks = 0;
    std::istringstream(line) >> std::hex >> in.control >> in.a >> in.b >> in.c >> result >> flag >>
        checks;
    rtl::LaneOutputs out = lane->clock(in);
    while (!out.valid) out = lane->clock({});
    EXPECT_EQ((checks & 1) != 0 ? out.result : low_word(out.result), result) << line;
    EXPECT_EQ((checks & 2) != 0 && out.flag, flag != 0) << line;
    ++count;
  }
  return count;
}

using RtlVectorsOfRandomKernels = NeedsLanes<CommandBench>;

TEST_F(RtlVectorsOfRandomKernels, AreAllThatLockStepChecksAndTheSameWithoutIt) {
  for (uint32_t seed = 0; seed < random_kernel_count(3); ++seed) {
    const RandomKernel kernel(seed);
    write("k.ptx", kernel.ptx());
    const std::string run = fmt::format(
        "run k.ptx --quiet --grid {} --block {} --arg zeros:32768 --gpu {} --set gpu.sms=2 --set "
        "launch.oversize_blocks=true ",
        kernel.blocks, kernel.threads, std::array{"gtx280", "gtx460", "h100"}[seed % 3]);
    ASSERT_TRUE(succeeded(warpsim(run + "--rtl-vectors with --rtl --stats s.json")));
    ASSERT_TRUE(succeeded(warpsim(run + "--rtl-vectors without --set sim.lookahead_cycles=1")));
    EXPECT_TRUE(succeeded(shell("diff -rq with without")));
    EXPECT_EQ(replay_on_stock_lane(shell("cat with/*").out),
              nlohmann::json::parse(read("s.json"))["launches"][0]["rtl"]["results"]);
  }
}

}  // namespace
}  // namespace warpsim::test
