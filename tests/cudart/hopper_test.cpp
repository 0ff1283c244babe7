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
                 "the driver call cuTensorMapEncodeIm2col");
}

using HopperPrograms = ProgramBench;

TEST_P(HopperPrograms, PrintWhatSiliconPrinted) {
  expect_recorded_output(program_ == "tma_random" ? "tests/programs/silicon" : "tests/programs",
                         {"--gpu h100"});
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, HopperPrograms,
                         testing::Values(Build{"clang_sm90", "hopper_headers"},
                                         Build{"nvcc_sm90", "hopper_headers"},
                                         Build{"clang_sm90", "tma_random"}),
                         name_of_build);

using TensorPrograms = ProgramBench;

TEST_P(TensorPrograms, PrintWhatSiliconPrinted) {
  const bool random_forms = std::filesystem::exists(
      fmt::format("{}/tests/programs/hopper/{}.cu", WARPSIM_SOURCE_FOLDER, program_));
  expect_recorded_output(random_forms ? "tests/programs/hopper" : "tests/programs/silicon",
                         {"--gpu h100"});
}

INSTANTIATE_TEST_SUITE_P(Quick, TensorPrograms,
                         testing::Combine(testing::Values("clang_sm90"),
                                          testing::Values("tma_ranks", "cluster_exchange")),
                         name_of_build);

INSTANTIATE_TEST_SUITE_P(
    Longer, TensorPrograms,
    testing::Combine(testing::Values("clang_sm90"),
                     testing::Values("cluster_shapes", "fma_fusion", "fp8_vector_atomics",
                                     "ldmatrix_pipeline", "matrix_moves", "mma_forms", "mma_shapes",
                                     "packed_integers", "tma_multicast", "tma_tiles", "wgmma_forms",
                                     "wgmma_layouts", "wide_atomics_alloca", "wmma_shapes")),
    name_of_build);

// The first two need NVIDIA's libcu++.
INSTANTIATE_TEST_SUITE_P(Nvcc, TensorPrograms,
                         testing::Combine(testing::Values("nvcc_sm90"),
                                          testing::Values("barrier_pipeline", "mbarrier_phases",
                                                          "specialised_gemm", "wmma_tiles")),
                         name_of_build);

using TensorExamples = CommandBench;

TEST_F(TensorExamples, AttentionPassesItsCheck) {
  EXPECT_THAT(
      warpsim("run --quiet --gpu h100 --compiler clang \"$S/testbench/kernels/attention.cu\"").out,
      testing::StartsWith("PASS attention"));
}

TEST_F(TensorExamples, AGemmWithStagesKeepsItsTensorCoresBusyAndItsReportAndWaveSaySo) {
  const auto run = [this](int stages) {
    return warpsim(
               fmt::format("run --quiet --gpu h100 --compiler clang --set gpu.sms=1 -D BASE_M=128 "
                           "-D SIZE_N=128 -D SIZE_K=4096 -D STAGES={} --report page.html --wave "
                           "wave.vcd \"$S/testbench/kernels/gemm_pipelined.cu\"",
                           stages))
        .out;
  };
  const std::string finding = R"("findings":[{"title":"Tensor-core throughput")";
  EXPECT_THAT(run(1), testing::StartsWith("PASS gemm_pipelined"));
  EXPECT_EQ(read("page.html").find(finding), std::string::npos);
  EXPECT_THAT(run(4), testing::StartsWith("PASS gemm_pipelined"));
  EXPECT_NE(read("page.html").find(finding), std::string::npos);
  EXPECT_NE(read("page.html").find(fmt::format(R"("tensor16":{})", 2 * 128 * 128 * 4096)),
            std::string::npos);
  for (const char* part : {"$scope module tensor3", "$scope module tma", "\nswgmma"})
    EXPECT_NE(read("wave.vcd").find(part), std::string::npos) << part;
}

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
