#include "harness/kernel_bench.h"
#include "harness/program_bench.h"

// What the runtime, the compilers and the headers have for tensor cores, copies and clusters.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

using HopperCalls = CompilerBench;
WARPSIM_TEST_BOTH_COMPILERS(HopperCalls);

TEST_P(HopperCalls, LaunchClustersAndEncodeTensorMapsOnSm90a) {
  ASSERT_TRUE(succeeded(compiling(
      "build --gpu h100 \"$S/tests/programs/hopper_calls.cu\" --flag=-lcuda -o program")));
  for (const char* mode : {"timed", "functional"}) {
    const CommandResult result =
        warpsim(fmt::format("run --quiet --gpu h100 --mode {} program", mode));
    EXPECT_EQ(result.out, "PASS\n") << mode;
    EXPECT_THAT(result.err, HasSubstr("the cluster is 4,1,1, but its __cluster_dims__ is 2,1,1"));
    EXPECT_THAT(result.err, HasSubstr("was not encoded: its address is no multiple of 16"));
  }
  expect_refusal("run --quiet --gpu h100 program -- interleave", 3, "interleaved layout");
  expect_refusal("run --quiet --gpu h100 program -- cuTensorMapEncodeIm2col", 3,
                 "calls cuTensorMapEncodeIm2col");
}

using HopperPrograms = ProgramBench;

TEST_P(HopperPrograms, PrintWhatTheyPrintWithNvidiasSoftware) {
  expect_recorded_output(program_ == "tma_random" ? "tests/programs/silicon" : "tests/programs",
                         {"--gpu h100"});
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, HopperPrograms,
                         testing::Values(Build{"clang_sm90", "hopper_headers"},
                                         Build{"nvcc_sm90", "hopper_headers"},
                                         Build{"clang_sm90", "tma_random"}),
                         name_of_build);

using BareClusters = CommandBench;

TEST_F(BareClusters, HaveTheSizeThatTheCommandLineGives) {
  write("size.ptx", std::string(kPtxHeader) + R"(
    .entry size(.param .u64 to) {
      .reg .b64 d; .reg .b32 n;
      ld.param.u64 d, [to]; mov.u32 n, %cluster_nctarank; st.global.u8 [d], n; })");
  const std::string run = "run --gpu h100 size.ptx --arg out:1:size.bin --grid 8,2 --cluster ";
  ASSERT_TRUE(succeeded(warpsim(run + "8,2")));
  EXPECT_EQ(read("size.bin"), "\x10");
  expect_refusal(run + "3", 2, "the cluster is 3,1,1, but the grid is no multiple of that");
}

}  // namespace
}  // namespace warpsim::test
