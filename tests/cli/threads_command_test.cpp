#include "harness/command_bench.h"
#include "harness/racy_kernel.h"
#include "rtl/rtl_bench.h"

// --threads as a user meets it.
namespace warpsim::test {
namespace {

class ThreadsCommand : public CommandBench {
 protected:
  static constexpr const char* kRun =
      "run races.ptx --grid 9 --block 40 --arg out:8192:out.bin --set gpu.sms=7 ";

  /// A lone kernel has no textures.
  ThreadsCommand() { write("races.ptx", racy_kernel("", false)); }

  /// Checksums of all that the run prints and writes.
  [[nodiscard]] std::string sums_of(const std::string& options, const std::string& wave) const {
    const CommandResult result = warpsim(fmt::format(
        "{} {} --wave {} --trace trace.txt --timeline timeline.json --report page.html --stats "
        "stats.json --quiet",
        kRun, options, wave));
    EXPECT_TRUE(succeeded(result));
    EXPECT_EQ(std::ranges::count(result.out, '\n'), 9 * 2);
    const CommandResult sums =
        shell("cksum out.bin trace.txt timeline.json page.html stats.json " + wave);
    EXPECT_TRUE(succeeded(sums));
    return result.out + result.err + sums.out;
  }

  void expect_same_files(const std::string& options, const std::string& wave) const {
    const std::string expected = sums_of(options + " --threads 1", wave);
    for (const char* threads : {" --threads 2", " --threads 3", " --threads 16", ""})
      EXPECT_EQ(sums_of(options + threads, wave), expected) << options << threads;
  }
};

TEST_F(ThreadsCommand, RefusesACountThatIsNoneOrTooLarge) {
  for (const std::string count : {"0", "-1", "two", "1.5", "''", "99999999999"})
    expect_refusal(kRun + ("--threads " + count), 2,
                   "--threads must be a whole number of at least 1");
  expect_refusal(kRun + std::string("--threads 257"), 2, "--threads must be at most 256, not 257");
}

TEST_F(ThreadsCommand, ChangesNoByteOfAnyOutput) {
  expect_same_files("--gpu gtx280", "wave.vcd");
  expect_same_files("--gpu gtx480 --wave-sm 1,4", "wave.fst");
  expect_same_files("--gpu h100 --wave-sm 5", "wave.fst");
}

TEST_F(ThreadsCommand, APolicyMayKeepGlobalStateWithoutALock) {
  write("mine.cpp", R"(#include <warpsim/policy.h>
    uint64_t picks_of_all = 0;
    struct Shared : warpsim::SchedulingPolicy {
      explicit Shared(const warpsim::PolicySetup&) {}
      uint32_t pick(warpsim::WarpMask ready, warpsim::WarpMask) override {
        picks_of_all = picks_of_all * 6364136223846793005 + ready;
        return picks_of_all >> 63 ? __builtin_ctzll(ready) : 63 - __builtin_clzll(ready);
      }
    };
    WARPSIM_EXPORT_POLICY(Shared))");
  ASSERT_TRUE(succeeded(
      shell("clang++ -std=c++20 -shared -fPIC -I \"$S/model/include\" mine.cpp -o mine.so")));
  expect_same_files("--gpu gtx280 --set sm.scheduler=mine.so", "wave.fst");
}

TEST_F(ThreadsCommand, ATextureThatStoresRaceGivesOneValueAtEveryLookahead) {
  write("race.cu", R"(#include <cstdio>
    __global__ void race(volatile int* word, cudaTextureObject_t texture) {
      if (blockIdx.x == 0) {
        for (int i = 1; i <= 2000; ++i) *word = i;
        return;
      }
      for (const long start = clock64(); clock64() < start + 2000;) {}
      const int first = tex1Dfetch<int>(texture, 0);
      int last = first;
      for (int i = 0; i < 20; ++i) last = tex1Dfetch<int>(texture, last >> 20);
      printf("%d %d\n", first, last);
    }
    int main() {
      cudaResourceDesc memory{};
      memory.resType = cudaResourceTypeLinear;
      cudaMalloc(&memory.res.linear.devPtr, 1024);
      memory.res.linear.desc = cudaCreateChannelDesc<int>();
      memory.res.linear.sizeInBytes = 1024;
      const cudaTextureDesc plain{};
      cudaTextureObject_t texture;
      cudaCreateTextureObject(&texture, &memory, &plain, nullptr);
      race<<<2, 1>>>(static_cast<int*>(memory.res.linear.devPtr), texture);
      cudaDeviceSynchronize();
    })");
  ASSERT_TRUE(succeeded(warpsim("build --compiler clang -o race race.cu")));
  for (const std::string gpu : {"gtx280", "gtx480", "h100"}) {
    const std::string run = "run ./race --quiet --gpu " + gpu;
    const std::string seen = warpsim(run + " --threads 1").out;
    // The line is fetched amid the stores, and none of the later ones reaches it.
    const int first = std::stoi(seen);
    EXPECT_THAT(first, testing::AllOf(testing::Gt(0), testing::Lt(2000))) << gpu;
    EXPECT_EQ(seen, fmt::format("{0} {0}\n", first)) << gpu;
    for (const int lookahead : {1, 7, 33}) {
      EXPECT_EQ(
          warpsim(fmt::format("{} --threads 3 --set sim.lookahead_cycles={}", run, lookahead)).out,
          seen)
          << gpu << " " << lookahead;
    }
  }
}

using ThreadsCommandWithRtl = NeedsLanes<ThreadsCommand>;

TEST_F(ThreadsCommandWithRtl, ChangesNoByteOfAnyOutput) {
  expect_same_files("--gpu gtx280 --rtl --rtl-sm 0,4 --wave-sm 4 --wave-signals issue,rtl",
                    "wave.fst");
}

}  // namespace
}  // namespace warpsim::test
