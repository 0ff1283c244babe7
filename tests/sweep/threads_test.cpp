#include "support/workers.h"
#include "sweep/sweep_bench.h"

namespace warpsim::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class SweepThreads : public SweepBench {
 protected:
  /// Of three points, `count` must begin together. None ends before they have been counted.
  void expect_points_at_a_time(uint32_t count, const std::string& options) const {
    write("wait.cu", R"(
      #include <unistd.h>
      int main() { cudaFree(nullptr); while (access("counted", F_OK) != 0) usleep(10000); })");
    const CommandResult result = shell(fmt::format(R"sh(
        "$W" sweep wait.cu --vary gpu.sms=1,2,3 --timeout 60 --out out {} &
        until [ -e out/points/{}-*/stdout.txt ] || ! kill -0 $!; do sleep 0.05; done
        sleep 0.5; ls out/points/*/stdout.txt | wc -l; touch counted; wait; rm -r out counted)sh",
                                                   options, count));
    EXPECT_EQ(result.out, fmt::format("{}\n", count)) << result.err;
    EXPECT_THAT(result.err, Not(HasSubstr("timed out")));
  }

  /// What a stand-in for sbatch is given.
  [[nodiscard]] std::string sbatch_arguments(const std::string& options) const {
    std::filesystem::create_directory(folder_ / "bin");
    write("bin/scontrol", "#!/bin/sh\n");
    write("bin/scancel", "#!/bin/sh\n");
    write("bin/sbatch", "#!/bin/sh\necho \"$@\" >arguments; exit 1\n");
    return shell(fmt::format(R"(chmod +x bin/*; PATH="$PWD/bin:$PATH" "$W" sweep --executor slurm \
                                  --out out {} {}; cat arguments; rm arguments)",
                             kTour, options))
        .out;
  }
};

TEST_F(SweepThreads, PointsShareOutTheCores) {
  const uint32_t cores = usable_cores();
  expect_points_at_a_time(std::min(cores, 3U), "");
  if (cores <= Threads::kMost) expect_points_at_a_time(1, fmt::format("--threads {}", cores));
}

TEST_F(SweepThreads, OnePointRunsEvenIfItHasMoreThreadsThanThereAreCores) {
  EXPECT_TRUE(succeeded(
      shell(fmt::format(R"("$W" sweep --threads {} --out out {})", Threads::kMost, kTour))));
  EXPECT_EQ(rows().at(0).at("status"), "ok");
}

TEST_F(SweepThreads, JobsAreNotDivided) { expect_points_at_a_time(3, "--threads 16 --jobs 3"); }

TEST_F(SweepThreads, SlurmIsAskedForACoreForEachThreadUnlessTheUserAsksLater) {
  EXPECT_THAT(sbatch_arguments(""), testing::AllOf(HasSubstr("--array"), Not(HasSubstr("--cpus"))));
  EXPECT_THAT(sbatch_arguments("--threads 4"), HasSubstr(" --cpus-per-task=4 "));
  EXPECT_THAT(sbatch_arguments("--threads 4 --sbatch=--cpus-per-task=6"),
              ContainsRegex("--cpus-per-task=4 .*--cpus-per-task=6 "));
}

}  // namespace
}  // namespace warpsim::test
