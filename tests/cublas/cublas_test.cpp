#include "harness/program_bench.h"
#include "harness/seeds.h"
#include "sweep/sweep_bench.h"

namespace warpsim::test {
namespace {

class Cublas : public ProgramBench {
 protected:
  static constexpr const char* kLeftOut =
      "4 cuBLAS calls, which took no simulated time (1 cublasSasum, 3 cublasSscal)";
  static constexpr const char* kAlone =
      "1 cuBLAS call, which took no simulated time (1 cublasSscal)";

  void SetUp() override {
    ProgramBench::SetUp();
    if (IsSkipped()) return;
    ASSERT_TRUE(succeeded(build("tests/programs", "--flag=-O0 --flag=-lcublas --flag=-lcublasLt")));
  }

  /// Returns what warpsim said.
  std::string expect_pass(const std::string& options, const std::string& use) {
    const CommandResult result = warpsim(fmt::format("run {} program -- {}", options, use));
    EXPECT_TRUE(succeeded(result)) << use;
    EXPECT_EQ(result.out, "passed\n") << use;
    return result.err;
  }
};

TEST_P(Cublas, RandomCallsMatchAPlainReference) {
  const std::string use =
      fmt::format("random {} {}", compiler_ == "nvcc" ? 1 : 2, random_kernel_count(20));
  EXPECT_EQ(expect_pass("--quiet --mode functional", use), "");
}

TEST_P(Cublas, CallsAreInOrderWithKernelsInStreamsAndGraphsAndOnAPlatform) {
  for (const char* options :
       {"", "--mode functional", "--platform '" WARPSIM_EXAMPLE_NOC "' --platform-argument 7"})
    EXPECT_THAT(expect_pass(fmt::format("--gpu gtx480 {}", options), "order"),
                testing::HasSubstr(kLeftOut));
}

/// For what does not depend on the compiler.
class CublasMessages : public Cublas {};

TEST_P(CublasMessages, AMistakeIsAnErrorThatNamesTheCall) {
  const std::string errors = expect_pass("--quiet", "mistakes");
  for (const char* error :
       {"cublasSgemm: A cannot have 4 rows and 4 columns with a leading dimension of 3",
        "cublasSscal: alpha is on the device", "cublasSetVector: a pointer is null, or",
        "cublasSasum: a result on the host cannot be captured"})
    EXPECT_THAT(errors, testing::HasSubstr(error));
  for (const auto& [kind, error] :
       {std::pair("overrun", "cublasSgemm: A is out of bounds: it takes 288 bytes .* of 256 bytes"),
        std::pair("host", "cublasScopy: y is out of bounds.*a host pointer"),
        std::pair("misaligned", "cublasSscal: x is misaligned"),
        std::pair("batch", "cublasSgemmBatched: A is out of bounds.*a null pointer")})
    EXPECT_THAT(expect_pass("--quiet", fmt::format("fault {}", kind)),
                testing::ContainsRegex(error));
  expect_refusal("run program -- refused", 3, "the cuBLAS call cublasSrotg is not supported");
  expect_refusal("run program -- refused_lt", 3,
                 "the cuBLASLt call cublasLtMatmulPreferenceCreate is not supported");
}

TEST_P(CublasMessages, EveryTotalSaysWhatItLeavesOut) {
  using testing::HasSubstr;
  EXPECT_THAT(expect_pass("--gpu gtx480 --stats a.json --report a.html", "order"),
              HasSubstr(fmt::format("\nall totals leave out {}\n", kLeftOut)));
  EXPECT_THAT(expect_pass("--stats b.json --report b.html", "alone"),
              testing::EndsWith(fmt::format("no kernel ran\nall totals leave out {}\n", kAlone)));
  EXPECT_EQ(nlohmann::json::parse(read("a.json")).at("untimed_calls"),
            (nlohmann::json{{"total", 4}, {"cublasSasum", 1}, {"cublasSscal", 3}}));
  EXPECT_THAT(read("a.html"), HasSubstr(kLeftOut));
  EXPECT_THAT(read("b.html"), HasSubstr(kAlone));
  EXPECT_THAT(
      warpsim("compare a.json b.json").out,
      HasSubstr(fmt::format("The totals of A leave out {}.\nThe totals of B leave out {}.\n",
                            kLeftOut, kAlone)));

  ASSERT_TRUE(succeeded(warpsim("sweep --gpu gtx480 --vary gpu.sms=2 --out a program -- order")));
  const CsvRow row = parse_csv(read("a/results.csv")).at(0);
  EXPECT_EQ(row.at("status"), fmt::format("partial: the totals leave out {}", kLeftOut));
  EXPECT_EQ(row.at("untimed_calls"), "4");
  EXPECT_EQ(row.at("untimed_calls.cublasSscal"), "3");
  EXPECT_THAT(warpsim("sweep --vary gpu.sms=2 --out b program -- alone").err,
              HasSubstr(fmt::format("no kernel was launched, only {}", kAlone)));
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, Cublas,
                         testing::Combine(testing::Values("clang", "nvcc"),
                                          testing::Values("blas_calls")),
                         name_of_build);
INSTANTIATE_TEST_SUITE_P(OneCompiler, CublasMessages, testing::Values(Build("clang", "blas_calls")),
                         name_of_build);

}  // namespace
}  // namespace warpsim::test
