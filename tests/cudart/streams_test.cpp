#include <nlohmann/json.hpp>

#include "harness/program_bench.h"

// Programs whose calls return before their work is done.
namespace warpsim::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using RandomStreams = ProgramBench;

TEST_P(RandomStreams, GiveWhatTheStepsGiveInOrder) {
  ASSERT_TRUE(succeeded(build("tests/programs")));
  for (const char* options :
       {"--gpu h100", "--gpu h100 --mode functional", "--gpu gtx480 --fast-forward 50",
        "--gpu 8800gtx", "--gpu gtx480 --set gpu.sms=2 --rtl --max-cycles 100000000"}) {
    const CommandResult result = warpsim(fmt::format("run --quiet {} program", options));
    EXPECT_TRUE(succeeded(result)) << options;
    EXPECT_EQ(result.out, "PASS\n") << options;
  }
}

TEST_P(RandomStreams, HaveTheSameStatisticsAtEveryLookAheadAndNumberOfThreads) {
  ASSERT_TRUE(succeeded(build("tests/programs")));
  for (const char* gpu : {"gtx480", "h100"}) {
    const auto launches = [&](const char* options) {
      EXPECT_TRUE(
          succeeded(warpsim(fmt::format("run --gpu {} --stats s.json {} program", gpu, options))));
      return json::parse(read("s.json")).at("launches");
    };
    EXPECT_TRUE(launches("--threads 1 --set sim.lookahead_cycles=1") == launches("--threads 3"))
        << gpu;
  }
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, RandomStreams,
                         testing::Combine(testing::Values("clang", "nvcc"),
                                          testing::Values("random_streams")),
                         name_of_build);

using GraphMemory = ProgramBench;

TEST_P(GraphMemory, IsFreedAndSharedAsCudaDocuments) {
  ASSERT_TRUE(succeeded(build("tests/programs")));
  const CommandResult result = warpsim("run --quiet --gpu h100 program");
  EXPECT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "PASS\n");
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, GraphMemory,
                         testing::Combine(testing::Values("clang", "nvcc"),
                                          testing::Values("graph_memory")),
                         name_of_build);

class HostWaits : public ProgramBench {
 protected:
  void SetUp() override {
    ProgramBench::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(succeeded(build("tests/programs")));
  }

  [[nodiscard]] CommandResult run(const std::string& name, const std::string& options = "") const {
    return warpsim(
        fmt::format("run --gpu gtx480 --stats stats.json {} program -- {}", options, name));
  }
  [[nodiscard]] json statistics() const { return json::parse(read("stats.json")); }

  void expect_output(const std::string& name, const std::string& output) const {
    for (const char* mode : {"--mode functional", "--mode timed"}) {
      const CommandResult result = run(name, mode);
      EXPECT_TRUE(succeeded(result)) << name << " " << mode;
      EXPECT_EQ(result.out, output) << name << " " << mode;
    }
  }
};

TEST_P(HostWaits, OverlapShowsInTheStatisticsAndEveryTrace) {
  const CommandResult plain = run("overlap");
  EXPECT_THAT(plain.err, HasSubstr("3 launches overlapped"));
  const json launches = statistics().at("launches");
  ASSERT_EQ(launches.size(), 4);
  EXPECT_FALSE(launches[0].contains("charged_cycles"));
  uint64_t charged = 0;
  for (size_t i = 1; i < launches.size(); ++i) {
    EXPECT_EQ(launches[i].at("stream"), i);
    // The dispatcher turns to one grid at a time.
    EXPECT_GE(launches[i].at("start_cycle"), launches[0].at("cycles"));
    EXPECT_LT(launches[i].at("start_cycle"), launches[0].at("cycles").get<int>() + 20);
    charged += launches[i].at("charged_cycles").get<uint64_t>();
  }
  EXPECT_GT(launches[1].at("cycles"), launches[3].at("cycles"));
  EXPECT_EQ(charged, launches[1].at("cycles"));

  EXPECT_TRUE(
      succeeded(run("overlap", "--wave w.vcd --trace t.txt --timeline t.json --report r.html")));
  EXPECT_EQ(statistics().at("launches"), launches);
  EXPECT_THAT(read("t.json"), HasSubstr("stream 3: kernels"));
  EXPECT_THAT(read("t.txt"), HasSubstr(" launch=1 |"));
  EXPECT_THAT(read("r.html"), HasSubstr(R"("overlap":[{"number":1,)"));
  EXPECT_TRUE(succeeded(run("overlap", "--wave w.vcd --trace t.txt --wave-launch 2")));
  EXPECT_EQ(statistics().at("launches"), launches);
  EXPECT_THAT(read("t.txt"),
              testing::AllOf(HasSubstr("# launch 2"), testing::Not(HasSubstr("# launch 1"))));
}

TEST_P(HostWaits, NoneOfTheLegalOnesHangs) {
  expect_output("exit_without_waiting", "the kernel ran\n");
  EXPECT_EQ(statistics().at("launches").size(), 1);
  expect_output("spin_without_calls", "seen\n");
  expect_output("hold_callbacks_mutex", "0\ncalled\n");
  expect_output("queue_behind_the_host", "0\n");
  expect_output("wait_for_thread", "0\n");
  EXPECT_EQ(statistics().at("host_timing"), true);
}

TEST_P(HostWaits, SystemAtomicsAndTheHostsLoseNoUpdate) {
  expect_output("count_with_thread", "204800\n");
}

TEST_P(HostWaits, CopiesAndARunningKernelSeeEachOtherOnAPlatformToo) {
  expect_output("trade_by_copies", "42\n");
  const std::string on_noc =
      fmt::format("--platform '{}' --max-cycles 9000000", WARPSIM_EXAMPLE_NOC);
  EXPECT_EQ(run("trade_by_copies", on_noc).out, "42\n");
  EXPECT_EQ(run("wait_for_thread", on_noc + "000").out, "0\n");
}

TEST_P(HostWaits, PollingTakesSimulatedTimeAndRepeats) {
  const CommandResult first = run("poll");
  EXPECT_GT(std::stoi(first.out), 10);
  EXPECT_FALSE(statistics().contains("host_timing"));
  EXPECT_EQ(run("poll").out, first.out);
}

TEST_P(HostWaits, OneThatCanNeverEndIsANamedDeadlock) {
  for (const char* name : {"wait_for_own_stream", "use_default_stream"}) {
    for (const char* mode : {"--mode functional", "--mode timed"}) {
      const CommandResult result = run(name, mode);
      EXPECT_EQ(result.status, 3) << name << " " << mode;
      EXPECT_THAT(result.err, testing::AllOf(HasSubstr("kernel await"), HasSubstr("deadlock")));
    }
  }
}

TEST_P(HostWaits, APerThreadDefaultStreamWaitsForNoOther) {
  const CommandResult result =
      warpsim(fmt::format("run --gpu gtx480 --compiler {} --flag=--default-stream=per-thread "
                          "\"$S/tests/programs/host_waits.cu\" -- use_default_stream",
                          compiler_));
  EXPECT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "0 0\n");
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, HostWaits,
                         testing::Combine(testing::Values("clang", "nvcc"),
                                          testing::Values("host_waits")),
                         name_of_build);

}  // namespace
}  // namespace warpsim::test
