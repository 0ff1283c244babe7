#include "harness/command_bench.h"

// Executables that have more linked into them than the CUDA runtime.
namespace warpsim::test {
namespace {

class Linked : public CommandBench {
 protected:
  Linked() {
    write("main.cu", R"(
      #include <cstdio>
      extern "C" [[gnu::weak]] int cuGreenCtxCreate();
      __global__ void store(int* out) { *out = 7; }
      int main(int argc, char**) {
        if (argc > 1) cuGreenCtxCreate();
        int* value = nullptr;
        cudaMallocManaged(&value, sizeof *value);
        store<<<1, 1>>>(value);
        cudaDeviceSynchronize();
        printf("%d\n", *value);
      })");
  }

  void expect_to_run() const {
    const CommandResult result = warpsim("run --quiet main");
    EXPECT_TRUE(succeeded(result));
    EXPECT_EQ(result.out, "7\n");
  }
};

TEST_F(Linked, WithTheDriverAProgramRunsUntilItMakesAnUnsupportedCall) {
  // A run path to another driver must not win over warpsim's.
  write("driver.c", "int cuGreenCtxCreate(void) { return 0; }");
  ASSERT_TRUE(succeeded(
      shell("cc -shared -fPIC driver.c -Wl,-soname,libcuda.so.1 -o libcuda.so.1 && "
            "\"$W\" build --compiler clang main.cu -o main "
            "--flag=-Wl,--no-as-needed,--disable-new-dtags,-rpath,.,-z,now,libcuda.so.1")));
  expect_to_run();
  expect_refusal("run main -- driver", 3, "the driver call cuGreenCtxCreate is not supported");
}

TEST_F(Linked, WithASanitizerAProgramRunsAndAFullyStaticOneIsRefused) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  ASSERT_TRUE(succeeded(
      shell("nvcc -c main.cu && nvcc --no-device-link main.o -Xcompiler -static -o static")));
  expect_refusal("run static", 2, "relink it without -static");
#ifndef WARPSIM_ASAN_RUNTIME  // Two sanitizers cannot share a process.
  ASSERT_TRUE(
      succeeded(shell("nvcc --no-device-link main.o -Xcompiler -fsanitize=address -o main")));
  expect_to_run();
#endif
}

}  // namespace
}  // namespace warpsim::test
