#include "harness/command_bench.h"

// The runtime's calls, through each compiler's headers.
namespace warpsim::test {
namespace {

class RuntimeCalls : public CompilerBench {
 protected:
  [[nodiscard]] CommandResult run(const std::string& program) const {
    return warpsim(fmt::format(
        "run --quiet --gpu h100 --mode functional --compiler {} \"$S/tests/programs/{}.cu\"",
        GetParam(), program));
  }
};

TEST_P(RuntimeCalls, AnswerAsAnH100Did) {
  const CommandResult result = run("runtime_calls");
  EXPECT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, read_file(WARPSIM_SOURCE_FOLDER "/tests/programs/runtime_calls.out"));
}

TEST_P(RuntimeCalls, CopyRandomBoxesInTheTimeOfOneTransferAndKeepRandomAdvice) {
  const CommandResult result = run("random_calls");
  EXPECT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "PASS\n");
}

WARPSIM_TEST_BOTH_COMPILERS(RuntimeCalls);

}  // namespace
}  // namespace warpsim::test
