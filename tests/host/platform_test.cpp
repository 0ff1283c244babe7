#include <nlohmann/json.hpp>

#include "harness/kernel_bench.h"
#include "harness/program_bench.h"

// `warpsim run --platform`, and CUDA in programs that use SystemC themselves.
namespace warpsim::test {
namespace {

constexpr const char* kThrowsPastCoroutines =
    "ASan loses the stack once SystemC has run a thread, and warns at any exception";

class OnAPlatform : public ProgramBench {
 protected:
  [[nodiscard]] static std::string on_noc(int nanoseconds) {
    return fmt::format("--platform '{}' --platform-argument {}", WARPSIM_EXAMPLE_NOC, nanoseconds);
  }

  /// What it prints, and each launch's cycles.
  [[nodiscard]] std::pair<std::string, std::vector<Cycle>> run(const std::string& options) const {
    const CommandResult result =
        warpsim(fmt::format("run --quiet --stats s.json {} program", options));
    EXPECT_TRUE(succeeded(result)) << options;
    const nlohmann::json statistics = nlohmann::json::parse(read("s.json"));
    std::vector<Cycle> cycles;
    for (const nlohmann::json& launch : statistics.at("launches"))
      cycles.push_back(launch.at("cycles"));
    return {result.out, cycles};
  }
};

TEST_P(OnAPlatform, AProgramPrintsTheSameAndTakesTheSameCyclesIfMemoryTakesNoTime) {
  ASSERT_TRUE(succeeded(build("tests/programs")));
  for (const std::string chip : {"--gpu gtx280 --relax ", "--gpu gtx480 ", "--gpu h100 "}) {
    const auto alone = run(chip);
    EXPECT_FALSE(alone.second.empty());
    EXPECT_EQ(run(chip + on_noc(0)), alone) << chip;
    const auto slow = run(chip + on_noc(7) + " --set dram.timed=false");
    EXPECT_EQ(slow.first, alone.first) << chip;
    EXPECT_NE(slow.second, alone.second) << chip;
  }
}

INSTANTIATE_TEST_SUITE_P(AnyCompiler, OnAPlatform,
                         testing::Combine(testing::Values("clang", "nvcc"),
                                          testing::Values("random_streams", "textures")),
                         name_of_build);

class PlatformLibraries : public CommandBench {
 protected:
  PlatformLibraries() {
    write("k.ptx",
          kernel_of("ld.global.u32 %r1, [%rd1]; add.u32 %r1, %r1, 1; st.global.u32 [%rd1], %r1;"));
  }

  [[nodiscard]] CommandResult run_on(const std::string& library,
                                     const std::string& options = "") const {
    return warpsim(
        fmt::format("run --quiet k.ptx --gpu gtx480 --block 64 --arg zeros:256 --platform '{}' {}",
                    library, options));
  }
};

TEST_F(PlatformLibraries, HearOfTheEndOfTheSimulation) {
  EXPECT_EQ(run_on(WARPSIM_EXAMPLE_NOC).err,
            "the banks served 256 bytes of reads and 256 of writes\n");
  EXPECT_TRUE(succeeded(run_on(WARPSIM_FAULTY_PLATFORM)));
}

TEST_F(PlatformLibraries, ThatGoWrongAreNamed) {
  if (kUnderAsan) GTEST_SKIP() << kExpectedSkip << kThrowsPastCoroutines;
  const auto expect_error = [](const CommandResult& result, const std::string& message) {
    EXPECT_THAT(result.status, testing::AnyOf(2, 3)) << message;
    EXPECT_THAT(result.err, testing::HasSubstr(message));
  };
  expect_error(run_on("absent.so"), "cannot load the platform");
  expect_error(run_on(WARPSIM_EXAMPLE_POLICY), "lacks WARPSIM_EXPORT_PLATFORM");
  expect_error(run_on(WARPSIM_EXAMPLE_NOC, "--mode functional"), "needs timed mode");
  expect_error(run_on(WARPSIM_EXAMPLE_NOC, "--platform-argument soon"), "the time of a hop");
  for (const auto& [fault, message] :
       {std::pair{"unbound", "could not be built"},
        {"silent", "deadlock: the platform has answered no"},
        {"throws", "a bank is on fire"},
        {"stops", "the platform stopped the simulation"},
        {"error", "TLM_ADDRESS_ERROR_RESPONSE to a read of 128 bytes"},
        {"keeps", "without passing the access on to `storage`"}})
    expect_error(run_on(WARPSIM_FAULTY_PLATFORM, fmt::format("--platform-argument {}", fault)),
                 message);
}

using SystemcPrograms = CommandBench;

TEST_F(SystemcPrograms, MayCallCudaFromScMainButNotFromAProcess) {
  if (kUnderAsan) GTEST_SKIP() << kExpectedSkip << kThrowsPastCoroutines;
  write("kernel.cu", R"(
    __global__ void bump(int* n) { ++*n; }
    int bumped(int value) {
      int* n;
      cudaMallocManaged(&n, 4);
      *n = value;
      bump<<<1, 1>>>(n);
      cudaDeviceSynchronize();
      return *n;
    })");
  write("model.cpp", R"(
    #include <sysc/kernel/sc_externs.h>
    #include <sysc/kernel/sc_module.h>
    #include <cstdio>
    using namespace sc_core;
    int bumped(int value);
    bool from_process;
    SC_MODULE(Cpu) {
      SC_CTOR(Cpu) { SC_THREAD(run); }
      void run() { wait(5, SC_NS); if (from_process) bumped(0); }
    };
    int sc_main(int argc, char**) {
      from_process = argc > 1;
      const int before = bumped(1);
      Cpu cpu("cpu");
      sc_start();
      printf("%d %d %s\n", before, bumped(2), sc_time_stamp().to_string().c_str());
      return 0;
    })");
  ASSERT_TRUE(succeeded(shell(R"(c++ -std=c++17 -c model.cpp $(pkg-config --cflags systemc) &&
    "$W" build --compiler clang kernel.cu --flag=-Wl,model.o --flag=-lsystemc -o model)")));
  EXPECT_THAT(warpsim("run --quiet model").out, testing::EndsWith("2 3 5 ns\n"));
  const CommandResult refused = warpsim("run --quiet model -- process");
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err,
              testing::HasSubstr("CUDA calls from a SystemC process are not supported"));
}

}  // namespace
}  // namespace warpsim::test
