#include "harness/command_bench.h"

// Libraries that only have the names of NVIDIA's, and succeed at everything.
namespace warpsim::test {
namespace {

class NvidiasLibraries : public CommandBench {
 protected:
  /// The program prints what the library's `query` gives. With an argument, it then makes `call`.
  void link_with(const std::string& soname, const std::string& query,
                 const std::string& call) const {
    // As in a real one, more code follows the last call, so there is room to patch it.
    write("library.c",
          fmt::format("int {}(void) {{ return 7; }} int {}(void) {{ return 0; }} void z(void) {{}}",
                      query, call));
    write("main.c", fmt::format(R"(
      int printf(const char*, ...), cudaFree(void*), {0}(void), {1}(void);
      int main(int argc, char** argv) {{
        if (argc == 2) return {1}();
        printf("%d\n", argc == 1 ? cudaFree(0) : {0}());
      }})",
                                query, call));
    ASSERT_TRUE(succeeded(shell(
        fmt::format("cc -O2 -shared -fPIC library.c -Wl,--default-symver,-soname,{0} -o {0} && "
                    "cc main.c {0} \"${{W%/bin/*}}/lib/warpsim/libcudart.so.13\" -o main "
                    "-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,.,-z,now",
                    soname))));
  }
};

TEST_F(NvidiasLibraries, OneIsRefusedOnlyWhenItIsCalledEvenIfItIsNotInstalled) {
  link_with("libcufft.so.99", "cufftGetVersion", "cufftPlan1d");
  EXPECT_EQ(warpsim("run --quiet main -- only asks").out, "7\n");
  expect_refusal("exec -- ./main calls", 3, "the cuFFT call cufftPlan1d is not supported");
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_EQ(warpsim("run --quiet main").out, "0\n");
    expect_refusal("run main -- calls", 3, "the cuFFT call cufftPlan1d is not supported");
    std::filesystem::remove(folder_ / "libcufft.so.99");
  }
}

TEST_F(NvidiasLibraries, OurCublasWinsOverOneOnTheProgramsRunPath) {
  link_with("libcublas.so.12", "cublasGetCudartVersion", "cublasInit");
  for (const std::string start : {"run --quiet main --", "exec --quiet -- ./main"}) {
    EXPECT_EQ(warpsim(start + " only asks").out, "12000\n");
    expect_refusal(start + " calls", 3, "the cuBLAS call cublasInit is not supported");
  }
}

}  // namespace
}  // namespace warpsim::test
