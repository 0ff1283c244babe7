#include <csignal>

#include "harness/process_bench.h"

// How a command under `warpsim exec` starts and ends.
namespace warpsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ExecEdges : public ProcessBench {
 protected:
  /// Starts the script in a process group of its own, and does `then` once its second launch runs.
  /// In that, $group is warpsim.
  [[nodiscard]] CommandResult disturb(const std::string& script, const std::string& then) const {
    write("script", kIgnoreLeaks + script);
    return shell(R"(setsid env --default-signal=INT "$W" exec --stats stats.json --trace trace.txt \
                      -- sh script & group=$!
                    until grep -qs 'launch 1' trace.txt.*; do sleep 0.01; done; )" +
                 then);
  }
};

TEST_F(ExecEdges, TheCommandHasTheStreamsAndGivesTheStatus) {
  const CommandResult result = shell("echo in | \"$W\" exec --quiet -- sh -c 'cat; exit 7'");
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out + result.err, "in\n");
  const CommandResult killed = exec("", "./user 'launch(1)'; kill -ABRT $$");
  EXPECT_EQ(killed.status, 128 + SIGABRT);
  EXPECT_THAT(grids(), ElementsAre(1));
  expect_refusal("exec --trace trace.txt -- no-such-command", 2, "cannot run no-such-command");
  EXPECT_EQ(shell("ls trace.txt*").out, "");
}

TEST_F(ExecEdges, OutputsDoNotReplaceTheCommandsFiles) {
  expect_refusal("exec --stats user.py -- python3 user.py pass", 2, "will not be written over");
  for (const char* use : {"cat data", "echo mine >new; mv new data"}) {
    write("data", "mine\n");
    const CommandResult result = exec("--trace data", fmt::format("{}; ./user 'launch(1)'", use));
    EXPECT_EQ(result.status, 2) << use;
    EXPECT_EQ(read("data"), "mine\n");
  }
}

TEST_F(ExecEdges, AProcessThatOutlivesTheCommandIsWaitedFor) {
  ASSERT_TRUE(succeeded(exec("--trace trace.txt", "(sleep 0.2; ./user 'launch(1)') &")));
  EXPECT_THAT(grids(), ElementsAre(1));
  EXPECT_THAT(read("trace.txt"), HasSubstr("# launch 0"));
}

TEST_F(ExecEdges, AnIdleProcessDoesNotHoldTheRunUpAndALateOneIsRefused) {
  const CommandResult result = exec("", R"(
      ./user 'launch(1); tell("used"); time.sleep(600)' &
      (./user 'hear("ended"); launch(2)' 2>late; touch refused) &
      ./user 'hear("used")')");
  EXPECT_TRUE(succeeded(result));
  EXPECT_THAT(result.err, HasSubstr("python3 outlived the command, and was ended"));
  EXPECT_THAT(grids(), ElementsAre(1));
  EXPECT_THAT(shell("touch ended; ./user 'hear(\"refused\")'; cat late").out,
              HasSubstr("python3 has no GPU: the run of warpsim that started it has ended"));
}

TEST_F(ExecEdges, ASignalEndsTheKernelOfAGrandchild) {
  const CommandResult result =
      disturb("./user 'launch(1); launch(2, SPIN)'; true", "kill -TERM $group; wait $group");
  EXPECT_EQ(result.status, 128 + SIGTERM);
  EXPECT_THAT(each<std::string>("/status"), ElementsAre("ok", "interrupted"));
}

TEST_F(ExecEdges, ASecondCtrlCEndsTheKernelOfAProgramThatHandlesIt) {
  const CommandResult result =
      disturb("echo $$ >pid; exec ./user 'launch(1); launch(2, SPIN)'",
              "while kill -0 $(cat pid); do kill -INT $group; sleep 0.2; done; wait $group");
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_THAT(each<std::string>("/status"), ElementsAre("ok", "interrupted"));
}

TEST_F(ExecEdges, NoSimulationRunsOnWhenWarpsimIsKilled) {
  write("script", "(./user 'launch(1); tell(\"used\"); launch(2, SPIN)' 2>late; touch gone); true");
  const CommandResult result = shell(
      R"(TMPDIR=$PWD "$W" exec -- sh script &
         ./user 'hear("used")'; kill -KILL $!; ./user 'hear("gone")'; cat late)");
  EXPECT_THAT(result.out, HasSubstr("the run of warpsim that started it has ended"));
}

}  // namespace
}  // namespace warpsim::test
