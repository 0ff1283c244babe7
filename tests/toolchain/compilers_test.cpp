#include "harness/command_bench.h"

// Which compiler is chosen, and what it is told.
namespace warpsim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// With a PATH of stand-ins, which tell a version and compile nothing.
class ClangChoice : public CommandBench {
 protected:
  ClangChoice() { write("a.cu", ""); }

  void install(const std::string& path, const std::string& version) const {
    std::filesystem::create_directories((folder_ / path).parent_path());
    write(path, fmt::format("#!/bin/sh\n[ \"$1\" = -dumpversion ] && echo {} && exit\n"
                            "echo chose {}; exit 1\n",
                            version, path));
    std::filesystem::permissions(folder_ / path, std::filesystem::perms::owner_all);
  }

  [[nodiscard]] CommandResult build(const std::string& environment = "") const {
    return shell("PATH=first:absent:second " + environment + " \"$W\" build a.cu -o a");
  }
};

TEST_F(ClangChoice, Is19OrElseTheNewestOnThePathUnlessOneIsNamed) {
  install("first/clang++", "14.0.6");
  EXPECT_THAT(build().err, HasSubstr("chose first/clang++\n"));
  install("first/clang++-9", "9.0.1");
  install("first/clang++-16", "16.0.6");
  install("second/clang++-22", "22.1.0");
  EXPECT_THAT(build().err, HasSubstr("chose second/clang++-22\n"));
  install("second/clang++-19", "19.1.7");
  write("second/clang++-30", "not a program");
  EXPECT_THAT(build().err, HasSubstr("chose second/clang++-19\n"));
  EXPECT_THAT(build("WARPSIM_CLANG=clang++-16").err, HasSubstr("chose first/clang++-16\n"));
  install("first/clang++", "19.1.0");
  EXPECT_THAT(build().err, HasSubstr("chose first/clang++\n"));
}

TEST_F(ClangChoice, SaysWhatToInstallIfNoneWillDo) {
  const auto expect = [](const CommandResult& result, int status, const char* message) {
    EXPECT_EQ(result.status, status);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_THAT(result.err, Not(HasSubstr("chose")));
  };
  expect(build(), 2, "clang++ is not on the PATH; install clang 19 or newer");
  expect(build("WARPSIM_CLANG=nothing"), 2, "cannot run nothing");
  install("first/clang++", "unknown");
  expect(build(), 2, "first/clang++ does not tell its version");
  install("second/clang++-13", "13.0.1");
  expect(build(), 3, "second/clang++-13 is clang 13, which is too old");
}

class CompilerFlags : public CompilerBench {
 protected:
  CompilerFlags() {
    write("a.cu", R"(
      extern "C" int printf(const char*, ...);
      __global__ void say(float x, float y, float z) {
      #ifdef __CUDA_ARCH__
        printf("%d %g %g %g\n", __CUDA_ARCH__, x * x - 1.00048828125f, y / 4, powf(-z, z));
      #endif
      }
      int main() {
        say<<<1, 1>>>(1.000244140625f, 2e-38f, 2);
        return cudaDeviceSynchronize() + HOST_STATUS;
      })");
  }

  /// The architecture, a fused product's last bit, a subnormal and a power of a negative number.
  [[nodiscard]] std::string printed_with(const std::vector<std::string>& flags) const {
    std::string arguments =
        "run --quiet --gpu h100 --mode functional a.cu --flag=-Xcompiler=-DHOST_STATUS=0";
    for (const std::string& flag : flags) arguments += " '--flag=" + flag + "'";
    const CommandResult result = compiling(arguments);
    EXPECT_EQ(std::tuple(result.status, result.err), std::tuple(0, "")) << arguments;
    return result.out;
  }
};
WARPSIM_TEST_BOTH_COMPILERS(CompilerFlags);

TEST_P(CompilerFlags, AreNvccsInAnySpellingAndOverruleWarpsimsOwn) {
  EXPECT_EQ(printed_with({"--generate-code", "arch=compute_80,code=sm_80", "-O3", "-std=c++14",
                          "--cudart", "static"}),
            "800 5.96046e-08 5e-39 4\n");
  EXPECT_EQ(printed_with({"-arch sm_86", "--fmad=false", "-G", "-Xptxas", "-O0", "-rdc=true"}),
            "860 0 5e-39 4\n");
  EXPECT_EQ(printed_with({"--gpu-architecture=native", "--use_fast_math", "-dlto"}),
            "900 5.96046e-08 0 nan\n");
}

TEST_P(CompilerFlags, ThatWouldLeaveNoProgramOrLackAValueAreRefused) {
  const std::string run = "run a.cu --compiler " + GetParam();
  for (const char* flag : {"-c", "--ptx", "-o=a.cu"})
    expect_refusal(run + " --flag=" + flag, 2, "would leave warpsim without the program");
  expect_refusal(run + " --flag=-gencode", 2, "--flag=-gencode needs a value");
}

using ClangFlags = CommandBench;

TEST_F(ClangFlags, LimitRegistersAndPickAnArchitectureAsNvccWould) {
  write("a.cu", R"(
    template <int> __device__ void mix(volatile float* p) {
      float kept[40];
      #pragma unroll
      for (int i = 0; i < 40; ++i) kept[i] = p[i];
      #pragma unroll
      for (int i = 0; i < 40; ++i) p[i] = kept[39 - i];
    }
    __global__ void limited(float* p) { mix<0>(p); }
    __global__ void __launch_bounds__(32) bounded(float* p) { mix<1>(p); }
    int main() {})");
  ASSERT_TRUE(succeeded(warpsim(
      "build --compiler clang --gpu h100 a.cu -o a --flag=-maxrregcount=24 "
      "--flag=-gencode=arch=compute_52,code=sm_52 --flag=-gencode=arch=compute_80,code=sm_80 "
      "--flag=-gencode=arch=compute_120,code=sm_120")));
  EXPECT_THAT(read("a"), HasSubstr(".target sm_80"));
  EXPECT_THAT(warpsim("disasm --gpu h100 a --kernel limited").out,
              testing::ContainsRegex(" 2[0-4] registers"));
  EXPECT_THAT(warpsim("disasm --gpu h100 a --kernel bounded").out,
              testing::ContainsRegex(" 4[0-9] registers"));
  expect_refusal("build --compiler clang a.cu -o a --flag=-arch=volta", 2,
                 "-arch takes sm_N or compute_N, not 'volta'");
  expect_refusal("build --compiler clang a.cu -o a --flag=-ftz=1", 2, "true or false");
  expect_refusal("build --compiler clang a.cu -o a --flag=-maxrregcount=few", 2, "a count");
}

}  // namespace
}  // namespace warpsim::test
