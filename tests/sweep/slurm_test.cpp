#include "sweep/executors/job_script.h"
#include "sweep/sweep_bench.h"

namespace warpsim::test {
namespace {

class JobScript : public SweepBench {};

TEST_F(JobScript, DealsOutTheItemsAndPassesEveryWordAsItIs) {
  const std::string awkward = std::string(kAwkward) + "\n#SBATCH --time=1\\";
  write("job.sh", sweep::job_array_script({"printf", "[%s]", awkward}, {"a", awkward, "*", ""}, 2));
  EXPECT_EQ(shell("SLURM_ARRAY_TASK_ID=0 sh job.sh").out, "[" + awkward + "][a][*]");
  EXPECT_EQ(shell("SLURM_ARRAY_TASK_ID=1 sh job.sh").out, fmt::format("[{0}][{0}][]", awkward));
  EXPECT_EQ(shell("SLURM_ARRAY_TASK_ID=2 sh job.sh").status, 2);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "pwned"));
}

/// Slurm's commands are scripts. sbatch runs the first task at once, or else the file `task`.
class MockSlurm : public SweepBench {
 protected:
  MockSlurm() {
    std::filesystem::create_directory(folder_ / "bin");
    const std::string start =
        "#!/bin/bash\nenv | grep -E '^S(BATCH|QUEUE|CANCEL)_|^SLURM_CL' | sort | xargs echo "
        "${0##*/} >>calls\n";
    write("bin/scontrol", start);
    write("bin/scancel", start);
    write("bin/squeue",
          start + "[[ $* != *CANCELLED* ]] || cat cancelled; ! rm queued || echo 7_0");
    write("bin/sbatch", start + R"sh(echo "7$CLUSTER"; job=${!#}
        run() { SLURM_ARRAY_TASK_ID=0 sh "$job"; }
        { if [ -e task ]; then . ./task; else run; fi; } >>"${job%/*}/7_0.log" 2>&1)sh");
  }

  [[nodiscard]] CommandResult sweep(const std::string& variables = "") const {
    return shell(fmt::format(
        R"(chmod +x bin/*; PATH="$PWD/bin:$PATH" {} "$W" sweep --executor slurm --out out {})",
        variables, kTour));
  }
};

TEST_F(MockSlurm, KeepsOnlyThoseOfTheUsersDefaultsThatCannotObstructIt) {
  write("task", "");
  write("cancelled", "7_0\n");
  EXPECT_EQ(sweep("SQUEUE_STATES=all SCANCEL_INTERACTIVE=1 SBATCH_WAIT=1 SBATCH_ERROR=x "
                  "SBATCH_EXPORT=NONE SBATCH_ACCOUNT=a CLUSTER=';far'")
                .status,
            3);
  EXPECT_EQ(shell("sort -u calls").out,
            "sbatch SBATCH_ACCOUNT=a\nscancel SBATCH_ACCOUNT=a\nscontrol SBATCH_ACCOUNT=a\n"
            "squeue SBATCH_ACCOUNT=a SLURM_CLUSTERS=far\n");
  EXPECT_THAT(rows().at(0).at("status"), testing::EndsWith("its task left no log in slurm/)"));
}

TEST_F(MockSlurm, WaitsForAResultThatShowsAfterTheQueueHasEmptied) {
  write("task", R"sh(run; result=$(echo out/points/*/result.json); mv $result late
      (for i in {1..1200}; do grep -q 'waiting up to' .err && break; sleep 0.05; done; mv late $result) &)sh");
  const CommandResult result = sweep();
  EXPECT_TRUE(succeeded(result));
  EXPECT_THAT(result.err, testing::HasSubstr("waiting up to"));
  EXPECT_EQ(rows().at(0).at("status"), "ok");
}

TEST_F(MockSlurm, QuotesTheLogOfATaskThatCouldNotRunItsPoint) {
  write("task", "echo starting; echo 'cannot load libsystemc'");
  const CommandResult result = sweep();
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, testing::Not(testing::HasSubstr("waiting up to")));
  EXPECT_EQ(rows().at(0).at("status"),
            "lost: it ended without a result (slurm/7_0.log ends: cannot load libsystemc)");
}

TEST_F(MockSlurm, WaitsForALostPointWhoseJobIsQueuedAgain) {
  write("task", R"sh(run; result=$(echo out/points/*/result.json); touch queued
      sed -i 's/"ok"/"lost: ended by signal 15"/' $result
      (for i in {1..1200}; do [ -e queued ] || break; sleep 0.05; done; run) &)sh");
  EXPECT_TRUE(succeeded(sweep()));
  EXPECT_EQ(rows().at(0).at("status"), "ok");
}

class RealSlurm : public SweepBench {
 protected:
  void SetUp() override {
    if (std::getenv("WARPSIM_TEST_SLURM") == nullptr)
      GTEST_SKIP() << test::kExpectedSkip
                   << "this installs Slurm and needs root; WARPSIM_TEST_SLURM=1 asks for it";
    write_program();
    ASSERT_TRUE(succeeded(warpsim("build --compiler clang subject.cu -o subject")));
  }

  /// The cluster's job arrays have at most three tasks.
  [[nodiscard]] CommandResult beside_cluster(const std::string& script) const {
    write("script.sh", script);
    return shell(
        R"(W=$W WARPSIM_SLURM_ARRAY_SIZE=3 timeout 300 "$S/scripts/with-slurm" bash -e script.sh)");
  }
};

TEST_F(RealSlurm, GivesTheSameResultsAsLocalRuns) {
  write("s.toml", fmt::format(R"(format = 1
      gpu = ["g80", "fermi"]
      vary.gpu.sms = [0, 2, 4, 5]
      [[program]]
      target = "subject"
      arguments = ["moody", '''{}''']
      [[program]]
      target = "tour.ptx"
      block = 64
      kernel_arguments = "zeros:256")",
                              kAwkward));
  ASSERT_TRUE(succeeded(warpsim("sweep s.toml --out out")));
  ASSERT_TRUE(succeeded(beside_cluster(R"sh(
      "$W" sweep s.toml --executor slurm --out "$(cat awkward)" --sbatch=--partition=local
      "$W" sweep s.toml --executor slurm --out 'back\slash%j' --jobs 1 --array-size 2)sh")));
  for (const std::string out : {kAwkward, "back\\slash%j"}) {
    EXPECT_EQ(read(out + "/results.csv"), read("out/results.csv"));
    EXPECT_EQ(read(out + "/" + rows()[3].at("folder") + "/stdout.txt"),
              fmt::format("[moody]\n[{}]\n", kAwkward));
  }
  EXPECT_EQ(shell(R"sh(ls "$(cat awkward)/slurm")sh").out, "1_0.log\n1_1.log\n1_2.log\njob.sh\n");
}

TEST_F(RealSlurm, CancelsItsJobsWhenInterruptedAndRunsLostPointsAgain) {
  const CommandResult result = beside_cluster(R"sh(
      sweep=("$W" sweep subject --vary gpu.sms=1,3 --executor slurm --out out)
      start() {
        rm -f out/points/3-*/stdout.txt
        "${sweep[@]}" -- moody &
        until [ -e out/points/1-*/result.json -a -e out/points/3-*/stdout.txt ]; do sleep 0.1; done
      }
      start; kill -TERM $!; wait $! || echo "interrupted $?"
      until [ -z "$(squeue --noheader)" ]; do sleep 0.2; done
      start; scancel --user=root; wait $! || echo "cancelled $?"
      grep -c ^3,lost out/results.csv
      start; kill -KILL $!
      "${sweep[@]}" --timeout 0.2 -- moody
      "${sweep[@]}" --sbatch=--partition=absent -- moody || echo "refused $?")sh");
  ASSERT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "interrupted 143\ncancelled 3\n1\nrefused 2\n") << result.err;
  EXPECT_THAT(result.err, testing::HasSubstr("invalid partition"));
  EXPECT_EQ(rows()[0].at("status"), "ok");
  EXPECT_EQ(rows()[1].at("status"), "timeout: over 0.2 s");
}

}  // namespace
}  // namespace warpsim::test
