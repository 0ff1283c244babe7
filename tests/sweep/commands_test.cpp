#include "harness/process_bench.h"
#include "sweep/sweep_bench.h"

// Sweeps and studies of a whole command.
namespace warpsim::test {
namespace {

class SweepOfACommand : public SweepBench {
 protected:
  SweepOfACommand() {
    install_gpu_user(folder_);
    write("blocks", "2");
    write("job.sh", "./user \"launch($(cat blocks))\" & ./user \"launch($1)\"; wait; echo $1 >log");
  }
};

TEST_F(SweepOfACommand, CoversItsProcessesAndRunsAgainWhenItsFilesChange) {
  const std::string sweep = "\"$W\" sweep --vary gpu.sms=1,2 --trace t.txt --out out -- sh job.sh ";
  EXPECT_EQ(points_run_by(sweep + "3"), 2);
  for (const CsvRow& row : rows()) {
    EXPECT_EQ(row.at("status"), "ok");
    EXPECT_EQ(row.at("launches"), "2");
    EXPECT_EQ(read("out/" + row.at("folder") + "/written/log"), "3\n");
    EXPECT_THAT(read("out/" + row.at("folder") + "/t.txt"), testing::HasSubstr("# launch 1"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "log"));
  EXPECT_THAT(read("out/index.html"), testing::HasSubstr(R"(["sh","job.sh","3"])"));
  EXPECT_EQ(points_run_by(sweep + "3"), 0);
  EXPECT_EQ(points_run_by("echo 5 >blocks; " + sweep + "3"), 2);
  EXPECT_EQ(points_run_by("echo '; true' >>job.sh; " + sweep + "3"), 2);
}

TEST_F(SweepOfACommand, CanBeAProgramOfAStudy) {
  write("s.toml", R"(format = 1
    [[program]]
    command = ["sh", "job.sh"]
    arguments = [3]
    [[program]]
    name = "broken"
    command = "false")");
  ASSERT_TRUE(succeeded(shell("mkdir away && cd away && \"$W\" sweep ../s.toml --out ../out")));
  EXPECT_EQ(rows().at(0).at("program"), "sh");
  EXPECT_EQ(rows().at(0).at("launches"), "2");
  EXPECT_EQ(rows().at(1).at("status"), "failed: exit status 1");
}

TEST_F(SweepOfACommand, IsRefusedIfNoPointCouldRunIt) {
  expect_refusal("sweep --out out", 2, "needs a TARGET, a study, or a command after --");
  expect_refusal("sweep --out out -- no-such-command", 2, "it is not on the PATH");
  expect_refusal("sweep --out out -- ./job.sh", 2, "cannot run ./job.sh: Permission denied");
  expect_refusal("sweep --out out -D N=1 -- true", 2, "only for source files");
  for (const auto& [keys, message] :
       {std::pair{"command = 'sh job.sh'", "give each word of a command apart"},
        {"command = []", "has no target or command"},
        {"command = 'true'\ntarget = 'tour.ptx'", "both a target and a command"}}) {
    write("s.toml", fmt::format("format = 1\n[[program]]\n{}\n", keys));
    expect_refusal("sweep s.toml --out out", 2, message);
  }
}

}  // namespace
}  // namespace warpsim::test
