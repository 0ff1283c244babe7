#include "sweep/sweep_bench.h"

// format1/ is as warpsim 0.1.0 wrote it, but for its page and the folders in its paths.
namespace warpsim::test {
namespace {

class SweepOfFormat1 : public SweepBench {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeded(shell(R"(cp -r "$S"/tests/sweep/format1/* . && cp -r out earlier)")));
    point_ = rows().at(1).at("folder");
  }

  std::string point_;
};

TEST_F(SweepOfFormat1, GoesOnInItsFolderAndRunsAgainWhatHasNoRecordOfItsInputs) {
  write("out/" + point_ + "/notes.txt", "mine");
  const std::string sweep = R"("$W" sweep study.toml --out out )";
  EXPECT_EQ(points_run_by(sweep + "--vary gpu.sms=3"), 1);
  EXPECT_EQ(shell("diff -r earlier/" + point_ + " out/" + point_ + " | grep -v notes").out, "");
  EXPECT_EQ(read("out/warpsim-sweep.json"), "{\"format\": 2}\n");

  EXPECT_EQ(points_run_by(sweep), 1);
  EXPECT_EQ(points_run_by(sweep), 0);
  for (const char* column : {"program", "gpu.sms", "status", "launches", "kernels", "folder"})
    EXPECT_EQ(rows().at(1).at(column), rows("earlier").at(1).at(column));
  EXPECT_EQ(read("out/" + point_ + "/arg0.result.bin"),
            read("earlier/" + point_ + "/arg0.result.bin"));
  EXPECT_EQ(read("out/" + point_ + "/notes.txt"), "mine");
}

TEST_F(SweepOfFormat1, KeepsAUsersFolderThatHasTheNameOfANewOne) {
  ASSERT_TRUE(succeeded(shell("cd out/" + point_ + " && mkdir written && echo mine >written/x")));
  expect_refusal("sweep study.toml --out out", 2, "is in the way");
  EXPECT_EQ(read("out/" + point_ + "/written/x"), "mine\n");
}

TEST_F(SweepOfFormat1, HasAConfigurationAndStatisticsThatStillOpen) {
  const std::string point = "out/" + point_;
  ASSERT_TRUE(succeeded(warpsim("run --stats new.json --gpu " + point + "/config.toml" + kTour)));
  const CommandResult compared = warpsim("compare --all " + point + "/stats.json new.json");
  EXPECT_TRUE(succeeded(compared));
  EXPECT_THAT(compared.out, testing::ContainsRegex("\ncycles +" + rows().at(1).at("cycles")));
}

}  // namespace
}  // namespace warpsim::test
