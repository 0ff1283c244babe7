#include "harness/command_bench.h"
#include "harness/kernel_bench.h"

// No output lands on an input or on another output.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class Overwrites : public CommandBench {
 protected:
  static constexpr const char* kIsInput = "an input, and will not be written over";

  Overwrites() {
    write("k.ptx", kernel_of("st.global.u32 [%rd1], 0x41414141;"));
    write("data", "12345678");
    write("chip.toml", "[gpu]\nsms = 2\n");
  }
};

TEST_F(Overwrites, AnInputIsRefusedAsAnOutputHoweverItIsSpelt) {
  ASSERT_TRUE(succeeded(
      shell("mkdir sub; ln -s data soft; ln data hard; ln -s . here; cp '" WARPSIM_EXAMPLE_POLICY
            "' limit.so")));
  for (const char* name : {"data", "sub/../data", "soft", "hard", "here/data", "\"$PWD/data\""})
    expect_refusal(fmt::format("run k.ptx --arg in:data --stats {}", name), 2, kIsInput);
  for (const char* command :
       {"run absent.cu --stats data <hard", "run k.ptx --arg inout:data:new --trace data",
        "run k.ptx --arg value:data --report data", "run k.ptx --arg in:data --arg out:4:hard",
        "run k.ptx --arg out:4:k.ptx", "run k.ptx --gpu chip.toml --arg out:4:chip.toml",
        "run k.ptx --set sm.scheduler=limit.so --set sm.policy_argument=1 --timeline limit.so",
        "run absent.cu --stats data -- --input=soft",
        "build absent.cu --gpu chip.toml -o chip.toml",
        "build absent.cu --flag=limit.so -o limit.so",
        "experiment warp --set sm.scheduler=limit.so --set sm.policy_argument=1 --trace limit.so"})
    expect_refusal(command, 2, kIsInput);
  EXPECT_EQ(read("data"), "12345678");
  EXPECT_TRUE(succeeded(warpsim("run k.ptx --arg inout:data:data")));
  EXPECT_EQ(read("data"), "AAAA5678");
}

TEST_F(Overwrites, TwoOutputsCannotShareAFile) {
  ASSERT_TRUE(succeeded(shell("ln -s new dangling; ln data hard")));
  for (const char* options : {"--arg out:4:new --stats ./new", "--arg out:4:new --arg out:4:new",
                              "--trace new --stats dangling", "--trace data --stats hard"})
    expect_refusal(fmt::format("run k.ptx {}", options), 2, "is named for two outputs");
  expect_refusal("sweep k.ptx --out out --trace t --report t", 2, "is named for two outputs");
  EXPECT_TRUE(succeeded(warpsim("run k.ptx --arg out:4:/dev/null --stats /dev/null")));
}

TEST_F(Overwrites, AFileThatTheCompilerOrTheProgramFindsByItselfIsKept) {
  write("table.inc", "int table[] = {1};\n");
  write("p.cu", R"(
    #include <stdio.h>
    #include "table.inc"
    __global__ void nothing() {}
    int main() { nothing<<<1, 1>>>(); return fputc(fgetc(fopen("data", "r")), fopen("made", "w")) < 0; })");
  expect_refusal("build --compiler clang p.cu -o table.inc", 2,
                 "table.inc was used by the compiler");
  expect_refusal("run --compiler clang p.cu --stats table.inc", 2,
                 "table.inc was used by the compiler");
  ASSERT_TRUE(succeeded(warpsim("build --compiler clang p.cu -o p")));
  expect_refusal("run --quiet p --trace made", 2, "made was used by the program");
  expect_refusal("run --quiet p --stats data", 2, "data was used by the program");
  EXPECT_EQ(read("table.inc") + read("data") + read("made"), "int table[] = {1};\n123456781");
}

TEST_F(Overwrites, ASweepKeepsOffItsInputs) {
  const std::string sweep = "sweep k.ptx --out out ";
  ASSERT_TRUE(succeeded(warpsim(sweep + "--arg out:4:saved")));
  const std::string refusal = "is an input, and the sweep would write over it";
  expect_refusal(sweep + "--arg in:out/results.csv", 2, refusal);
  expect_refusal(sweep + "--arg in:$(echo out/points/*/arg0.saved)", 2, refusal);
  expect_refusal(sweep + "--arg zeros:4 --gpu out/points/*/config.toml", 2, refusal);
  write("s.toml", "format = 1\n[[program]]\ntarget = 'k.ptx'\n");
  ASSERT_TRUE(succeeded(shell("ln -sf ../s.toml out/index.html")));
  expect_refusal("sweep s.toml --out out", 2, refusal);
}

using IgnoredChildSignal = CommandBench;

TEST_F(IgnoredChildSignal, HidesNoFailureOfAProgramOrACompiler) {
  write("fails.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return 7; }");
  write("broken.cu", "int main( {");
  const std::string ignoring = R"(env --ignore-signal=CHLD "$W" )";
  EXPECT_THAT(shell(ignoring + "run --compiler clang broken.cu").err, HasSubstr("could not build"));
  ASSERT_TRUE(succeeded(shell(ignoring + "build --compiler clang fails.cu -o fails")));
  EXPECT_EQ(shell(ignoring + "run fails").status, 7);
  EXPECT_THAT(shell(ignoring + "sweep fails --out out").err, HasSubstr("failed: exit status 7"));
}

}  // namespace
}  // namespace warpsim::test
