#include <regex>

#include "harness/command_bench.h"

namespace warpsim::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Disasm : public CommandBench {
 protected:
  Disasm() {
    write("two.cu", R"(#include <cstdio>
__global__ void scale(float* x) {
  x[threadIdx.x] *= rsqrtf(x[0]);
}
template <int N> __global__ void fill(int* x) { *x = N; }
int main() {
  puts("ran");
  int* x;
  cudaMalloc(&x, 4);
  scale<<<1, 1>>>(reinterpret_cast<float*>(x));
  fill<3><<<1, 1>>>(x);
})");
  }

  void expect_listing(const std::string& arguments) const {
    const CommandResult result = warpsim("disasm " + arguments);
    ASSERT_TRUE(succeeded(result));
    EXPECT_THAT(result.out, HasSubstr("scale on GeForce GTX 280: "));
    EXPECT_THAT(result.out, HasSubstr("fill<3> on "));
    EXPECT_THAT(result.out, HasSubstr("// two.cu:3: x[threadIdx.x] *= rsqrtf(x[0]);\n"));
    EXPECT_THAT(result.out, ContainsRegex("rsqrt[^\n]* sfu +16 +28\n"));
    EXPECT_THAT(result.out, testing::Not(HasSubstr("ran\n")));
  }

  [[nodiscard]] int registers_of(const std::string& arguments) const {
    const std::string out = warpsim("disasm " + arguments).out;
    std::smatch match;
    return std::regex_search(out, match, std::regex("([0-9]+) registers")) ? std::stoi(match[1])
                                                                           : -1;
  }
};

TEST_F(Disasm, ShowsSourceLinesUnitsAndCostsWithoutRunningTheProgram) {
  expect_listing("--compiler clang two.cu");
}

TEST_F(Disasm, ReadsExecutablesFromNvcc) {
  if (!has_nvcc()) GTEST_SKIP() << kNeedsNvcc;
  ASSERT_TRUE(succeeded(
      shell("nvcc -lineinfo two.cu -o whole && nvcc -lineinfo -rdc=true two.cu -o parts")));
  expect_listing("whole");
  expect_listing("parts");
}

TEST_F(Disasm, RegistersCanBeForcedForAllKernelsOrForOne) {
  ASSERT_TRUE(succeeded(warpsim("build --compiler clang two.cu -o two")));
  EXPECT_EQ(registers_of("two --registers 30 --registers fill=40 --kernel scale"), 30);
  EXPECT_EQ(registers_of("two --registers 30 --registers fill=40 --kernel 'fill<3>'"), 40);
  EXPECT_THAT(warpsim("run two --registers scale=33").err, HasSubstr("(33 registers"));
  EXPECT_THAT(warpsim("run two --registers sale=33").err,
              HasSubstr("registers were forced for 'sale', but no kernel had that name"));
  expect_refusal("disasm two --registers 125", 2, "registers.max_per_thread (124)");
  expect_refusal("disasm two --registers fill=many", 2, "KERNEL=COUNT");
  expect_refusal("disasm two --kernel none", 2, "there are: ");
  expect_refusal("disasm /bin/true", 2, "holds no device code");
}

}  // namespace
}  // namespace warpsim::test
