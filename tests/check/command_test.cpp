#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

// --check, --history and the trace of one thread, as the command offers them.
namespace warpsim::test {
namespace {

/// Two warps read each other's words, and with a second argument other than 0 overrun the buffer.
constexpr const char* kReversingKernel = R"(.version 8.0
.target sm_75
.address_size 64
.entry reverse(.param .u64 out, .param .u64 stray) {
  .reg .b32 %r<8>; .reg .b64 %rd<4>; .reg .f32 %f<2>;
  .shared .align 4 .b8 tile[256];
  mov.u32 %r0, %tid.x; mov.u32 %r1, tile; cvt.rn.f32.u32 %f0, %r0;
  mad.lo.u32 %r2, %r0, 4, %r1; st.shared.f32 [%r2], %f0;
  xor.b32 %r3, %r0, 63; mad.lo.u32 %r2, %r3, 4, %r1; ld.shared.f32 %f1, [%r2];
  ld.param.u64 %rd0, [out]; ld.param.u64 %rd1, [stray]; add.u64 %rd0, %rd0, %rd1;
  mad.wide.u32 %rd0, %r0, 4, %rd0; add.f32 %f1, %f0, 0f3F000000; st.global.f32 [%rd0], %f1;
  ld.volatile.global.f32 %f1, [%rd0]; ld.shared.f32 %f1, [%r2]; st.global.f32 [%rd0], %f1;
})";

class CheckCommand : public CommandBench {
 protected:
  CheckCommand() { write("k.ptx", kReversingKernel); }

  [[nodiscard]] CommandResult run(const std::string& options, uint64_t stray = 0) const {
    return warpsim(
        fmt::format("run --quiet k.ptx --block 64 --arg zeros:256 --arg {} {}", stray, options));
  }
};

TEST_F(CheckCommand, NamesBothSidesOnceInTheTextTheStatisticsAndTheReport) {
  const CommandResult result = run("--check --stats s.json --report r.html");
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(
      result.err,
      testing::MatchesRegex(
          "warpsim: race: byte [0-9]+ of shared variable tile \\(256 bytes\\), between warps \\(64 "
          "times\\)\n"
          "  store at k.ptx:8, kernel reverse, block \\(0, 0, 0\\), thread \\(63, 0, "
          "0\\)\n[^\n]*st.shared[^\n]*\n"
          "  load at k.ptx:12, kernel reverse, block \\(0, 0, 0\\), thread \\(0, 0, 0\\)\n[^\n]*\n"
          "warpsim: --check has 1 finding\n"));
  const auto statistics = nlohmann::json::parse(read("s.json"));
  EXPECT_EQ(statistics["mode"], "functional");
  ASSERT_EQ(statistics["findings"].size(), 1U);
  EXPECT_EQ(statistics["findings"][0]["object"], "shared variable tile");
  EXPECT_EQ(statistics["findings"][0]["sides"][1]["source"], "k.ptx:12");
  EXPECT_THAT(read("r.html"), testing::HasSubstr("between warps"));

  EXPECT_TRUE(succeeded(run("--mode functional --stats s.json")));
  EXPECT_FALSE(nlohmann::json::parse(read("s.json")).contains("findings"));
}

TEST_F(CheckCommand, FollowsOneThreadWithItsValuesAndAddresses) {
  EXPECT_TRUE(succeeded(run("--trace t.txt --trace-thread 37")));
  const std::string trace = read("t.txt");
  EXPECT_THAT(trace, testing::StartsWith("# launch 0: reverse, block (0, 0, 0), thread (37, 0, "
                                         "0)\nk.ptx:7: mov.u32 %r0, %tid.x;"));
  EXPECT_THAT(trace, testing::ContainsRegex("add.f32 [^|]*\\| r[0-9]+=37.5 from r[0-9]+=37\n"));
  EXPECT_THAT(trace, testing::ContainsRegex(
                         "ld.b32 [^|]*\\| r[0-9]+=0x41d00000 \\(26\\) at shared 0x68\n"));
  EXPECT_THAT(run("--trace t.txt --trace-block 0,1").err,
              testing::HasSubstr("t.txt is empty: no chosen launch ran block 0,1, thread 0"));
}

TEST_F(CheckCommand, ShowsTheLastInstructionsAtAFaultAFindingAndALimit) {
  const CommandResult fault = run("--history 2", 1 << 20);
  EXPECT_EQ(fault.status, 1);
  EXPECT_THAT(
      fault.err,
      testing::ContainsRegex(
          "the last instructions of block \\(0, 0, 0\\), thread \\(0, 0, 0\\):\n  k.ptx:11: "
          "[^\n]*\n"
          "[^\n]*=0.5 from [^\n]*\n[^\n]*st.b32[^\n]*at global 0x[0-9a-f]*100000 [^\n]*\n$"));
  EXPECT_THAT(run("--check --history 1").err,
              testing::ContainsRegex(
                  "thread \\(0, 0, 0\\):\n  k.ptx:12[^\n]*\n[^\n]*\\(63\\) at shared 0xfc\n"));
  write("loop.ptx",
        ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() { .reg .b32 %r; .reg .pred %p; "
        "mov.u32 %r, %tid.x;\n"
        "again: add.u32 %r, %r, 2; setp.ne.u32 %p, %r, 1; @%p bra again; }");
  EXPECT_THAT(warpsim("run loop.ptx --history 3 --max-cycles 100").err,
              testing::ContainsRegex("add.u32 [^|]*\\| r0=[0-9]+ from r0=[0-9]+\n"));
  EXPECT_THAT(shell("timeout -s INT 1 \"$W\" run loop.ptx --history 3").err,
              testing::AllOf(testing::HasSubstr("interrupted"),
                             testing::HasSubstr("the last instructions of")));
}

TEST_F(CheckCommand, RefusesWhatNeedsTimeAndBadThreads) {
  for (const char* option :
       {"--mode timed", "--rtl", "--timeline t.json", "--wave w.fst", "--trace t.txt"})
    expect_refusal(fmt::format("run k.ptx --check {}", option), 2,
                   "--check runs in functional mode, and so cannot go with");
  expect_refusal("run k.ptx --history 4 --report r.html", 2, "--history runs in functional mode");
  expect_refusal("run k.ptx --history 257", 2, "--history must be at most 256");
  expect_refusal("run k.ptx --trace-thread 1", 2, "need --trace");
  for (const char* point : {"x", "1,2,3,4", "-1", "''", "1,,2", "4294967296"})
    expect_refusal(fmt::format("run k.ptx --trace t.txt --trace-thread={}", point), 2,
                   "--trace-thread");
}

using CheckedSource = CompilerBench;

TEST_P(CheckedSource, KeepsWhatCompilersDropAndMergeFromMisleading) {
  write("a.cu", R"(#include <csignal>
#include <cstdio>
__global__ void never_written(int* out, int n) {
  __shared__ int tile[32];
  out[threadIdx.x] = tile[n] + 1;
}
__global__ void stores_and_returns(int* out, int n) {
  __shared__ int tile[64];
  const int t = threadIdx.x;
  if (t >= n) {
    out[t] = 0;
    return;
  }
  tile[t] = t;
  __syncthreads();
  out[t] = tile[n - 1 - t];
}
int main() {
  int* out;
  cudaMalloc(&out, 256);
  stores_and_returns<<<1, 64>>>(out, 40);
  never_written<<<1, 2>>>(out, 3);
  cudaDeviceSynchronize();
  static char small[16384];
  const stack_t for_signals{small, 0, sizeof small};
  sigaltstack(&for_signals, nullptr);
  printf("%d", out[5]);
})");
  // The crash is meant, so it is nothing for ASan to report.
  const CommandResult result = shell(fmt::format(
      R"(ASAN_OPTIONS="$ASAN_OPTIONS:handle_segv=0" "$W" run --check a.cu --compiler {})",
      GetParam()));
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.err, testing::HasSubstr("--check has 2 findings"));
  EXPECT_THAT(result.err,
              testing::ContainsRegex(
                  "nothing wrote byte 12 of shared variable tile[^\n]*\n  load at [^\n]*a.cu:5,"));
  EXPECT_THAT(result.err,
              testing::ContainsRegex(
                  "byte 20 of allocation 1[^\n]*\n  access by the host at [^\n]*a.cu:27\n"));
}

TEST_P(CheckedSource, CountsOverAllProcessesOfACommandAndNotesLeaks) {
  write("a.cu", R"(__global__ void add(int* total) { *total += threadIdx.x; }
struct Kept {
  ~Kept() { cudaFree(pointer); }
  int* pointer;
} kept;
int main() {
  int* total;
  cudaMalloc(&kept.pointer, 8);
  cudaMallocManaged(&total, 4);
  add<<<1, 2>>>(total);
})");
  ASSERT_TRUE(succeeded(compiling("build a.cu -o a")));
  const auto findings = [this](const std::string& command) {
    EXPECT_EQ(warpsim("exec --check --stats s.json -- sh -c '" + command + "; true'").status, 4);
    return nlohmann::json::parse(read("s.json"))["findings"];
  };
  const nlohmann::json once = findings("./a");
  const nlohmann::json twice = findings("./a; ./a");
  ASSERT_EQ(once.size(), 2U);
  ASSERT_EQ(twice.size(), 2U);
  EXPECT_EQ(twice[0]["count"], 2 * once[0]["count"].get<int>());
  EXPECT_THAT(once[1]["message"].get<std::string>(),
              testing::StartsWith("4 bytes were never freed: managed allocation 2"));
}

TEST_P(CheckedSource, NamesTheUsersLinesInADebugBuildAndInRefusedCalls) {
  write("a.cu", R"(__global__ void count(int* total) {
  if (threadIdx.x == 0) *total = 0;
  atomicAdd(total, 1);
}
__global__ void keep_most(float* most) {
  for (float seen = *most; seen < threadIdx.x;)
    seen = __int_as_float(atomicCAS((int*)most, __float_as_int(seen), __float_as_int(threadIdx.x)));
}
int main() {
  int* total;
  cudaMalloc(&total, 4);
  count<<<1, 64>>>(total);
  cudaMemset(total, 0, 8);
  keep_most<<<1, 64>>>((float*)total);
  cudaFree(total);
  cudaFree(total);
})");
  const CommandResult result = compiling("run --check --flag=-G a.cu");
  EXPECT_THAT(result.err, testing::HasSubstr("--check has 3 findings"));
  for (const char* side : {"atomic at [^\n]*a.cu:3,", "refused copy or memset at [^\n]*a.cu:13\n",
                           "refused free at [^\n]*a.cu:16\n"})
    EXPECT_THAT(result.err, testing::ContainsRegex(side));
}

WARPSIM_TEST_BOTH_COMPILERS(CheckedSource);

}  // namespace
}  // namespace warpsim::test
