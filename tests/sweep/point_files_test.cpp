#include "sweep/file_walk.h"
#include "sweep/sweep_bench.h"

// What the points of a sweep read and write.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class PointFiles : public SweepBench {
 protected:
  static constexpr const char* kSweep = R"("$W" sweep walk --out out --jobs 2 )";

  void build(const std::string& compiler = "clang") const {
    write("walk.cu", kFileWalk);
    ASSERT_TRUE(succeeded(warpsim("build walk.cu -o walk --compiler " + compiler)));
  }

  /// A sweep of one point, in which a child of the program runs the shell command.
  [[nodiscard]] std::string sweep_of(const std::string& command) const {
    write("command", command);
    return std::string(kSweep) + R"sh(-- sh "$(cat command)")sh";
  }

  [[nodiscard]] std::string of_point(size_t index, const std::string& name) const {
    return read("out/" + rows().at(index).at("folder") + "/" + name);
  }
};

TEST_F(PointFiles, APointRunsAgainIfAndOnlyIfWhatItLearntOfFilesHasChanged) {
  build();
  ASSERT_TRUE(
      succeeded(shell(R"sh(mkdir listed sub; for f in near far sub/a sub/b log sized updated \
      "$(printf 'not\377utf8')"; do echo 1 >$f; done; ln -s sub/a link; cp /bin/true tool)sh")));
  const std::string sweep = sweep_of(R"sh(
      cat near "$PWD/far" link "$(printf 'not\377utf8')"; cat missing sub/no/such; ls listed; wc -c sized; ./tool
      echo 2 >>updated; echo new >log; echo new >sub/made; cat log; rm -f sub/b)sh");
  ASSERT_EQ(points_run_by(sweep), 1);
  ASSERT_EQ(rows()[0].at("status"), "ok");
  EXPECT_EQ(points_run_by("touch near far listed; echo 2 >log; echo 2 >sub/made; echo 2 >sub/c; " +
                          sweep),
            0);
  for (const char* change : {"echo 2 >near", "echo 2 >far", "echo 2 >sub/a", "ln -sf near link",
                             "echo 2 >not*utf8", "touch missing", "mkdir sub/no", "touch listed/x",
                             "echo 22 >sized", "cp /bin/echo tool", "echo 3 >updated", "rm far"}) {
    EXPECT_EQ(points_run_by(fmt::format("bash -c '{}'; {}", change, sweep)), 1) << change;
  }
  EXPECT_EQ(points_run_by(sweep), 0);
  EXPECT_EQ(points_run_by("mv out moved; " +
                          std::string(sweep).replace(sweep.find("out out"), 7, "out moved")),
            0);

  // What came through a pipe cannot be looked at again.
  const std::string piped =
      "mkfifo pipe; (timeout 60 sh -c 'echo 1 >pipe' &); " + sweep_of("cat pipe");
  EXPECT_EQ(points_run_by(piped), 1);
  EXPECT_EQ(points_run_by(piped), 1);
}

TEST_F(PointFiles, EachPointWritesFilesOfItsOwnAndTheUsersStayAsTheyWere) {
  build();
  ASSERT_TRUE(succeeded(
      shell("mkdir work work/sub far && cd work && echo old | tee log sub/gone ../far/log")));
  write("command", R"sh(
      echo more | tee -a log ../far/log "$TMPDIR/log" >/dev/null; rm sub/gone; chmod 600 log
      mkdir -p new/deep; printf '#!/bin/sh\ncat log ../far/log; ls sub' >new/deep/draft
      mv new/deep/draft new/run; chmod +x new/run; new/run)sh");
  const std::string tree = "find far work -printf '%p %m %s %T@\\n' | sort";
  const std::string before = shell(tree).out;
  ASSERT_TRUE(succeeded(shell(R"sh(export TMPDIR=$PWD; cd work
      "$W" sweep ../walk --out ../out --vary gpu.sms=1:3 -- sh "$(cat ../command)")sh")));
  EXPECT_EQ(shell(tree).out, before);
  const std::string elsewhere = "written-elsewhere" + std::filesystem::canonical(folder_).string();
  for (size_t point = 0; point < 3; ++point) {
    EXPECT_EQ(of_point(point, "stdout.txt"), "old\nmore\nold\nmore\n");
    EXPECT_EQ(of_point(point, "written/log"), "old\nmore\n");
    EXPECT_THAT(of_point(point, "written/new/run"), HasSubstr("cat log"));
    EXPECT_EQ(of_point(point, elsewhere + "/far/log"), "old\nmore\n");
    EXPECT_EQ(of_point(point, elsewhere + "/log"), "more\n");
  }
}

TEST_F(PointFiles, AFileThatIsOpenForReadingShowsWhatIsThenAppended) {
  build();
  const std::string names = "for f in a b c d e f; do ";
  ASSERT_TRUE(succeeded(shell(names + "echo old >$f; done; " +
                              sweep_of(names + "{ echo $f >>$f; xargs; } <$f; done"))));
  EXPECT_EQ(of_point(0, "stdout.txt"), "old a\nold b\nold c\nold d\nold e\nold f\n");
  EXPECT_EQ(read("a"), "old\n");
}

TEST_F(PointFiles, WarningsAndEarlyEndsShowInTheStatusEvenIfTheProgramHidesItsErrors) {
  write("three.cu", R"(
    #include <stdio.h>
    __global__ void nothing() {}
    __global__ void count(int* total) { atomicAdd(total, __shfl_sync(~0U, threadIdx.x, 0)); }
    int main(int argc, char**) {
      int* total;
      if (!freopen("/dev/null", "w", stderr) || cudaMalloc(&total, 4)) return 1;
      for (int i = 0; i < 3; ++i) nothing<<<1, 32>>>();
      if (argc > 1) count<<<1, 32>>>(total);
    })");
  ASSERT_TRUE(succeeded(warpsim("build --compiler clang three.cu -o three")));
  const auto status_with = [this](const std::string& options) {
    EXPECT_TRUE(succeeded(warpsim("sweep three --out out " + options)));
    EXPECT_NE(rows().at(0).at("cycles"), "");
    return rows().at(0).at("status");
  };
  EXPECT_EQ(status_with("--max-launches 4"), "ok");
  EXPECT_EQ(status_with("--fast-forward 1"),
            "partial: --fast-forward left 1 of 3 launches untimed");
  EXPECT_EQ(status_with("--max-launches 2"),
            "partial: --max-launches ended the program after launch 2");
  EXPECT_THAT(warpsim("compare out/points/*/stats.json out/points/*/stats.json").out,
              HasSubstr("A was cut short"));
  EXPECT_THAT(status_with("-- shuffle"), testing::StartsWith("warned: kernel count uses"));
  EXPECT_EQ(points_run_by(R"("$W" sweep three --out out --retry -- shuffle)"), 0);
}

class RandomFileCalls : public PointFiles, public testing::WithParamInterface<const char*> {};

TEST_P(RandomFileCalls, GiveAPointWhatTheyGiveASingleRun) {
  if (GetParam() == std::string("nvcc") && !has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  build(GetParam());
  const char* more = std::getenv("WARPSIM_FILE_WALKS");
  const std::string tree = "find tree -printf '%p %m %s %T@\\n' | sort";
  for (int seed = 1; seed <= (more != nullptr ? std::atoi(more) : 4); ++seed) {
    ASSERT_TRUE(succeeded(shell(R"(rm -rf tree; mkdir -p tree/d/d tree/d/e tree/e; cd tree
        for f in a d/a d/b d/d/a e/l; do echo $f >$f; done; ln -s d/d l; ln -s ../d/a e/a)")));
    const std::string before = shell(tree).out;
    ASSERT_TRUE(succeeded(shell(fmt::format("{} --vary gpu.sms=1,2 -- walk {}", kSweep, seed))));
    ASSERT_EQ(shell(tree).out, before);
    write("single", warpsim(fmt::format("run walk -- walk {}", seed)).out);
    EXPECT_NE(shell(tree).out, before);
    EXPECT_EQ(shell("for f in out/points/*/stdout.txt; do diff -a single $f | head; done").out, "")
        << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Compilers, RandomFileCalls, testing::Values("clang", "nvcc"),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace
}  // namespace warpsim::test
