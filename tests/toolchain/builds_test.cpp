#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/command_bench.h"

// Programs as people really build them, and how a run ends.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

constexpr const char* kCounterProgram = R"(
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
__device__ int total;
__global__ void count() { atomicAdd(&total, 1); }
int main(int argc, char** argv) {
  const auto work = [] { count<<<2, 8>>>(); };
  std::thread other(work);
  work();
  other.join();
  work();
  cudaThreadSynchronize();
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  int host = 0;
  cudaMemcpyFromSymbol(&host, total, sizeof host);
  printf("%d on %d SMs of %d threads\n", host, device.multiProcessorCount, device.maxThreadsPerMultiProcessor);
  if (argc > 1 && !strcmp(argv[1], "crash")) abort();
  if (argc > 1 && !strcmp(argv[1], "peer")) cudaDeviceEnablePeerAccess(1, 0);
  return argc > 1 ? atoi(argv[1]) : 0;
})";

class WholeRuns : public CompilerBench {
 protected:
  [[nodiscard]] nlohmann::json launches() const {
    return nlohmann::json::parse(read("stats.json")).at("launches");
  }
};
WARPSIM_TEST_BOTH_COMPILERS(WholeRuns);

class Builds : public CommandBench {
 protected:
  Builds() { write("count.cu", kCounterProgram); }

  void expect_separate_files_to_link(const std::string& command) const {
    std::filesystem::create_directory(folder_ / "inc");
    write("inc/scale.h",
          "__device__ int scaled(int);\nextern __device__ int bias;\nint host_part();\n");
    write("a.cu",
          "#include <scale.h>\n__device__ int bias = 2;\n__device__ int scaled(int x) { return x * "
          "FACTOR; }\n");
    write("b.cpp", "int host_part() { return 7; }\n");
    write("main.cu",
          "#include <cstdio>\n#include <scale.h>\n__global__ void k(int x) { printf(\"%d\\n\", "
          "scaled(x) + bias); }\n"
          "int main() { k<<<1, 1>>>(host_part()); return cudaDeviceSynchronize(); }\n");
    const CommandResult result = shell(command);
    EXPECT_TRUE(succeeded(result));
    EXPECT_EQ(result.out, "72\n");
  }
};

TEST_F(Builds, WithoutNvccOnThePathClangBuildsSeveralFiles) {
  expect_separate_files_to_link(
      R"sh(mkdir bin && ln -s "$(command -v clang++-19 || command -v clang++)" "$(command -v ld)" bin/ && PATH="$PWD/bin" "$W" run -I inc -DFACTOR=10 main.cu a.cu b.cpp)sh");
}

TEST_P(WholeRuns, ManagedVariablesAreInitialisedAgainByAReset) {
  write("first.cu", R"(
    __managed__ int counts[2] = {5, 6};
    __global__ void add() { counts[1] += 10; }
    int added() { add<<<1, 1>>>(); cudaDeviceSynchronize(); return counts[1]; })");
  write("second.cu", R"(
    #include <cstdio>
    __managed__ int other = 7;
    int added();
    int main() {
      for (int round = 0; round < 2; ++round) {
        printf("%d ", other++);
        printf("%d ", added());
        cudaDeviceReset();
      }
    })");
  EXPECT_EQ(compiling("run first.cu second.cu").out, "7 16 7 16 ");
}

TEST_P(WholeRuns, AKernelCanIndexATableOfStrings) {
  write("table.cu", R"(#include <cstdio>
    __global__ void name() {
      const char* names[] = {"even ", "odd "};
      printf("%s", names[threadIdx.x & 1]);
    }
    int main() { name<<<1, 3>>>(); return cudaDeviceSynchronize(); })");
  EXPECT_EQ(compiling("run --gpu gtx480 table.cu").out, "even odd even ");
}

TEST_F(Builds, NvccBuildsSeveralFilesAndItsOwnSeparateCompilationRuns) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  expect_separate_files_to_link("\"$W\" run -I inc -D FACTOR=10 main.cu a.cu b.cpp");
  expect_separate_files_to_link(
      "nvcc -rdc=true -Iinc -DFACTOR=10 main.cu a.cu b.cpp && \"$W\" run a.out");
}

TEST_P(WholeRuns, EndAsTheProgramDoesUnlessWarpsimEndsThem) {
  write("count.cu", kCounterProgram);
  ASSERT_TRUE(succeeded(compiling("build count.cu -o count")));
  const CommandResult own = warpsim("run --quiet count -- 7");
  EXPECT_EQ(std::tuple(own.status, own.out, own.err),
            std::tuple(7, "48 on 30 SMs of 1024 threads\n", ""));

  const CommandResult crashed = warpsim("run --stats stats.json count -- crash");
  EXPECT_EQ(crashed.status, 128 + SIGABRT);
  EXPECT_EQ(launches().size(), 3);

  const CommandResult refused = warpsim("run --quiet count -- peer");
  EXPECT_EQ(
      std::tuple(refused.status, refused.out, refused.err),
      std::tuple(3, own.out,
                 "warpsim: error: the runtime call cudaDeviceEnablePeerAccess is not supported\n"));

  EXPECT_EQ(warpsim("run --quiet --gpu g80 count").err,
            "warpsim: warning: kernel count uses atomics, which GeForce 8800 GTX lacks; it runs at "
            "a guessed cost\n");

  const CommandResult windowed =
      warpsim("run --fast-forward 1 --max-launches 2 --stats stats.json count -- 7");
  EXPECT_EQ(std::tuple(windowed.status, windowed.out, launches().size()), std::tuple(0, "", 2));
  EXPECT_FALSE(launches()[0].contains("cycles"));
  EXPECT_TRUE(launches()[1].contains("cycles"));
}

TEST_P(WholeRuns, VolumesCopyByBoxAndEventsReadSimulatedTime) {
  write("volume.cu", R"(
    #include <cstdio>
    __global__ void wait_for(long long cycles) { for (long long start = clock64(); clock64() - start < cycles;) {} }
    int main() {
      char box[] = "abcdefgh", whole[28] = {};
      cudaPitchedPtr volume;
      cudaMalloc3D(&volume, make_cudaExtent(3, 3, 3));
      cudaMemset3D(volume, '.', make_cudaExtent(3, 3, 3));
      const cudaMemcpy3DParms in{nullptr, {}, {box, 2, 2, 2}, nullptr, {1, 0, 1}, volume, {2, 2, 2}, cudaMemcpyHostToDevice};
      const cudaMemcpy3DParms out{nullptr, {}, volume, nullptr, {}, {whole, 3, 3, 3}, {3, 3, 3}, cudaMemcpyDefault};
      cudaMemcpy3D(&in);
      cudaMemcpy3D(&out);
      cudaEvent_t start, end;
      cudaEventCreate(&start);
      cudaEventCreate(&end);
      cudaEventRecord(start);
      wait_for<<<1, 1>>>(1296000);
      cudaEventRecord(end);
      cudaEventSynchronize(end);
      float milliseconds = 0;
      cudaEventElapsedTime(&milliseconds, start, end);
      printf("%s %.1f ms\n", whole, milliseconds);
      return cudaGetLastError();
    })");
  const CommandResult result = compiling("run volume.cu");
  EXPECT_TRUE(succeeded(result));
  EXPECT_EQ(result.out, "..........ab.cd....ef.gh... 1.0 ms\n");
}

TEST_F(Builds, ALibraryRunsWithItsOwnStaticRuntimeOrTheSharedOne) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  write("part.cu",
        "#include <cstdio>\n__global__ void k() { printf(\"part\\n\"); }\nint part() { k<<<1, "
        "1>>>(); return cudaDeviceSynchronize(); }");
  write("main.cu", "int part();\nint main() { cudaFree(0); return part(); }");
  const std::string library = "nvcc -shared -Xcompiler -fPIC part.cu -o libpart.so";
  ASSERT_TRUE(succeeded(shell(library + " && nvcc main.cu -L. -lpart -Xlinker -rpath=. -o main")));
  EXPECT_EQ(warpsim("run main").out, "part\n");
  ASSERT_TRUE(succeeded(shell(library + " -cudart shared")));
  EXPECT_EQ(warpsim("run main").out, "part\n");
}

TEST_P(WholeRuns, ACooperativeGridSynchronisesIfAllOfItIsResident) {
  write("grid.cu", R"(
    #include <cooperative_groups.h>
    #include <cstdio>
    __device__ unsigned parts[64];
    __global__ void sum() {
      if (threadIdx.x == 0) parts[blockIdx.x] = blockIdx.x;
      cooperative_groups::this_grid().sync();
      if (blockIdx.x + threadIdx.x != 0) return;
      unsigned total = 0;
      for (unsigned i = 0; i < gridDim.x; ++i) total += parts[i];
      printf("%u\n", total);
    }
    int main() {
      for (int blocks : {56, 57}) {
        const int error = cudaLaunchCooperativeKernel(sum, blocks, 64, nullptr);
        cudaDeviceSynchronize();
        printf("error %d\n", error);
      }
      sum<<<2, 64>>>();
      printf("plain launch: error %d\n", cudaDeviceSynchronize());
    })");
  ASSERT_TRUE(succeeded(compiling("build grid.cu -o grid")));
  for (const char* mode : {"timed", "functional"}) {
    EXPECT_EQ(warpsim(fmt::format("run --gpu gtx460 --mode {} grid", mode)).out,
              "1540\nerror 0\nerror 720\nplain launch: error 719\n")
        << mode;
  }
}

TEST_P(WholeRuns, SourceThatDoesNotCompileGivesStatus2) {
  write("bad.cu", "int main() { return nothing; }");
  const CommandResult result = compiling("run bad.cu");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::AllOf(testing::ContainsRegex("bad.cu[:(]1"),
                                         HasSubstr("could not build bad.cu")));
}

TEST_F(Builds, EveryWayThatNvccPacksAProgramRunsOrSaysWhatToChange) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  const auto build = [&](const std::string& flags) {
    return shell("nvcc -DcudaThreadSynchronize=cudaDeviceSynchronize count.cu -o count " + flags);
  };
  for (const char* flags :
       {"",
        "-cudart shared --default-stream per-thread -Xfatbin -compress-all --compress-mode=speed",
        "-cudart shared --no-compress -Xcompiler -no-pie"}) {
    ASSERT_TRUE(succeeded(build(flags)));
    EXPECT_EQ(warpsim("run --gpu gtx460 count").out, "48 on 7 SMs of 1536 threads\n") << flags;
  }
  ASSERT_TRUE(succeeded(build("-Xlinker -s")));
  expect_refusal("run count", 2, "relink it with -cudart shared");
  ASSERT_TRUE(succeeded(build("-gencode arch=compute_80,code=sm_80")));
  expect_refusal("run count", 2, "-gencode arch=compute_80,code=compute_80");
}

}  // namespace
}  // namespace warpsim::test
