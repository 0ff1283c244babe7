#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/command_bench.h"
#include "harness/kernel_bench.h"

// An output is whole or absent, whatever happens to the run and whatever else is running.
namespace warpsim::test {
namespace {

namespace fs = std::filesystem;

class OutputFiles : public CommandBench {
 protected:
  static constexpr const char* kRunTour = R"("$W" run "$S/traces/tour.ptx" --block 64 )";
  static constexpr const char* kOutputs =
      " --stats out.json --report out.html --timeline out.time --trace out.txt --wave out.vcd ";
  static constexpr std::array kNames{"out.json", "out.html", "out.time", "out.txt",
                                     "out.vcd",  "out.gtkw", "out.bin"};

  OutputFiles() {
    for (const char* name : kNames) write(name, "earlier");
  }

  void expect_earlier_files() const {
    for (const char* name : kNames) EXPECT_EQ(read(name), "earlier") << name;
  }
  [[nodiscard]] std::string drafts() const { return shell("find . -name '*.tmp*'").out; }
  [[nodiscard]] size_t launches_in(const std::string& name) const {
    return nlohmann::json::parse(read(name)).at("launches").size();
  }
};

TEST_F(OutputFiles, EarlierOnesSurviveAKilledRunAndTheNextReplacesThem) {
  write("endless.ptx", kernel_of("again: st.global.u32 [%rd1], 1; bra again;"));
  const CommandResult killed = shell(fmt::format(
      R"(TMPDIR=$PWD "$W" run endless.ptx --arg out:4:out.bin {} & run=$!
         until grep -qs cycle= out.txt.*; do kill -0 $run || exit; sleep 0.01; done
         kill -KILL $run; wait $run)",
      kOutputs));
  EXPECT_EQ(killed.status, 128 + SIGKILL);
  expect_earlier_files();

  ASSERT_TRUE(succeeded(shell(fmt::format("{} --arg out:256:out.bin {}", kRunTour, kOutputs))));
  for (const char* name : kNames) EXPECT_GE(read(name).size(), 256) << name;
}

TEST_F(OutputFiles, EarlierOnesSurviveARunThatFailsBeforeItsFirstKernel) {
  write("broken.cu", "int main( {");
  write("usage.cu", "__global__ void unused() {}\nint main() { return 64; }");
  EXPECT_EQ(warpsim(fmt::format("run --compiler clang broken.cu {}", kOutputs)).status, 2);
  EXPECT_EQ(warpsim(fmt::format("run --compiler clang usage.cu {}", kOutputs)).status, 64);
  EXPECT_EQ(shell(fmt::format("{} --arg out:256:out.bin --arg 1 {}", kRunTour, kOutputs)).status,
            2);
  EXPECT_EQ(warpsim("build --compiler clang broken.cu -o out.bin").status, 2);
  expect_earlier_files();
  EXPECT_EQ(drafts(), "");
}

TEST_F(OutputFiles, EarlierOnesSurviveAFullDisk) {
  for (const char* options :
       {"--arg out:65536:out.bin", "--arg zeros:256 --stats out.json",
        "--arg zeros:256 --report out.html", "--arg zeros:256 --grid 64 --timeline out.time"}) {
    // In blocks of 512 bytes. That is room for the run's own log, but for none of these.
    const CommandResult result = shell(fmt::format("ulimit -f 12; {} {}", kRunTour, options));
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, testing::ContainsRegex("cannot write out.[a-z]+: File too large"));
  }
  expect_earlier_files();
  EXPECT_EQ(drafts(), "");
}

TEST_F(OutputFiles, LinksPipesAndPermissionsStayWhatTheyWere) {
  const std::string longest(255, 'n');
  ASSERT_TRUE(succeeded(shell(fmt::format(
      R"(mkdir runs; ln -s out.json link; ln -s new.json runs/next; mkfifo pipe; chmod 600 out.json
         cat pipe >piped.json &
         for file in link runs/next pipe {}; do {} --arg zeros:256 --stats $file || exit; done
         wait)",
      longest, kRunTour))));
  for (const std::string name : {"out.json", "runs/new.json", "piped.json", longest.c_str()})
    EXPECT_EQ(launches_in(name), 1) << name;
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_TRUE(fs::is_symlink(folder_ / "runs/next"));
  EXPECT_TRUE(fs::is_fifo(folder_ / "pipe"));
  EXPECT_EQ(fs::status(folder_ / "out.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OutputFiles, ADraftOfAnotherProcessWithTheSameNumberIsLeftAlone) {
  write("run", fmt::format("echo theirs >out.json.$$.tmp; exec {} --arg zeros:256 --stats out.json",
                           kRunTour));
  ASSERT_TRUE(succeeded(shell("export W S; sh run")));
  EXPECT_EQ(launches_in("out.json"), 1);
  EXPECT_EQ(shell("cat *.tmp").out, "theirs\n");
}

TEST_F(OutputFiles, TwoRunsOfOneSourceAtOnceEachGetTheirOwnProgram) {
  write("value.cu", R"(
    #include <stdio.h>
    __global__ void say() { printf("%d\n", VALUE); }
    int main() { for (int i = 0; i < VALUE; ++i) say<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  // The compiler waits for its twin before each step, so the two builds are sure to overlap.
  write("clang++", R"sh(#!/bin/sh
    echo >>"steps$RUN"
    until [ "$(wc -l <"steps$((3 - RUN))")" -ge "$(wc -l <"steps$RUN")" ]; do sleep 0.01; done
    exec "$CLANG" "$@")sh");
  ASSERT_TRUE(succeeded(shell(R"sh(
    chmod +x clang++; mkdir tmp; touch steps1 steps2
    export CLANG="$(command -v clang++)" PATH="$PWD:$PATH" TMPDIR="$PWD/tmp"
    start() { RUN=$1 "$W" run --compiler clang -D VALUE=$1 --stats out.json value.cu >said$1; }
    start 1 & start 2 && wait $!)sh")));
  EXPECT_EQ(read("said1"), "1\n");
  EXPECT_EQ(read("said2"), "2\n2\n");
  EXPECT_NE(read("steps1"), "");
  EXPECT_THAT(launches_in("out.json"), testing::AnyOf(1, 2));
  EXPECT_TRUE(fs::is_empty(folder_ / "tmp"));
  EXPECT_EQ(drafts(), "");
}

}  // namespace
}  // namespace warpsim::test
