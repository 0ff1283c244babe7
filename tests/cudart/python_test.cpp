#include "harness/command_bench.h"

// Python under `warpsim exec`. scripts/test-clients runs the clients that are too large for CI.
namespace warpsim::test {
namespace {

using testing::HasSubstr;

class Python : public CommandBench {
 protected:
  /// Debian's, which has NumPy. It keeps memory to its end, which ASan would call leaks.
  [[nodiscard]] CommandResult python(const std::string& options,
                                     const std::string& arguments) const {
    return shell(
        fmt::format("LSAN_OPTIONS=detect_leaks=0 \"$W\" exec --quiet {} -- /usr/bin/python3 -B {}",
                    options, arguments));
  }
};

TEST_F(Python, ThePackagePassesItsTests) {
  EXPECT_TRUE(succeeded(
      python("--gpu gtx480", "-m unittest discover --start-directory \"$S/tests/python\"")));
}

TEST_F(Python, TheUsersOwnStartUpFileStillRuns) {
  write("sitecustomize.py", "print('first')\n");
  EXPECT_EQ(shell("export PYTHONPATH=. LSAN_OPTIONS=detect_leaks=0 && \"$W\" exec -- "
                  "/usr/bin/python3 -Bc 'import warpsim; print(2)'")
                .out,
            "first\n2\n");
}

TEST_F(Python, AnUnsupportedDriverCallIsAnErrorThatTheScriptSees) {
  write("script.py", "import ctypes\nprint(ctypes.CDLL('libcuda.so.1').cuGreenCtxCreate())\n");
  const CommandResult result = python("", "script.py");
  EXPECT_EQ(result.out, "801\n");
  EXPECT_THAT(result.err, HasSubstr("the driver call cuGreenCtxCreate is not supported"));
  EXPECT_EQ(result.status, 3);
}

TEST_F(Python, ALibrarysOwnRuntimeIsRedirectedOrElseRefused) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  write("library.cu", R"(
    __global__ void store(int* out) { *out = 7; }
    extern "C" int seven() {
      int *place, value = 0;
      cudaMalloc(&place, sizeof value);
      store<<<1, 1>>>(place);
      cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
      return value;
    })");
  write("script.py", "import ctypes, sys\nprint(ctypes.CDLL(sys.argv[1]).seven())\n");
  ASSERT_TRUE(succeeded(shell(
      "nvcc -shared -Xcompiler -fPIC library.cu -o whole.so && strip whole.so -o stripped.so")));
  EXPECT_EQ(python("", "script.py ./whole.so").out, "7\n");

  const CommandResult stripped = python("", "script.py ./stripped.so");
  EXPECT_EQ(stripped.out, "");
  EXPECT_THAT(stripped.err, HasSubstr("stripped.so has a CUDA runtime linked in"));
  EXPECT_EQ(stripped.status, 3);
}

}  // namespace
}  // namespace warpsim::test
