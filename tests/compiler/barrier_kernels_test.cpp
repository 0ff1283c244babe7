#include <fmt/ranges.h>

#include <sstream>

#include "harness/barrier_kernel.h"
#include "harness/command_bench.h"
#include "harness/kernel_bench.h"
#include "harness/seeds.h"

namespace warpsim::test {
namespace {

constexpr std::array kOneOfEachFamily{"gtx280", "gtx480", "h100"};

class ShuffledBarrierKernels : public testing::TestWithParam<const char*> {};

TEST_P(ShuffledBarrierKernels, MatchHostCode) {
  KernelBench bench(GetParam(), {"gpu.sms=2"});
  for (uint32_t seed = 0; seed < random_kernel_count(200); ++seed) {
    const BarrierKernel kernel(seed);
    std::vector<uint32_t> expected = run_on_host(kernel);
    expected.insert(expected.begin(), BarrierKernel::kN);
    const std::string ptx = shuffled_ptx(kernel);
    const Program& program = bench.lower(ptx);
    for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
      std::fill_n(bench.words(), expected.size(), BarrierKernel::kN);
      ASSERT_FALSE(bench.run(program, kernel.blocks, kernel.threads, mode).outcome.fault)
          << "seed " << seed;
      ASSERT_EQ(bench.first_words(expected.size()), expected) << "seed " << seed << "\n" << ptx;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, ShuffledBarrierKernels, testing::ValuesIn(kOneOfEachFamily),
                         [](const auto& gpu) { return gpu.param; });

class CompiledBarrierKernels : public CompilerBench {
 protected:
  void expect_host_results(const std::vector<BarrierKernel>& kernels) const {
    write("kernels.cu", cuda_program(kernels));
    ASSERT_TRUE(succeeded(compiling("build kernels.cu -o kernels")));
    for (const char* gpu : kOneOfEachFamily) {
      const CommandResult result =
          warpsim(fmt::format("run --quiet --gpu {} --set gpu.sms=2 kernels", gpu));
      EXPECT_TRUE(succeeded(result));
      std::istringstream lines(result.out);
      for (const BarrierKernel& kernel : kernels) {
        std::string line;
        std::getline(lines, line);
        EXPECT_TRUE(line == fmt::format("{} ", fmt::join(run_on_host(kernel), " ")))
            << "seed " << kernel.seed << " on " << gpu;
      }
    }
  }
};

TEST_P(CompiledBarrierKernels, MatchHostCodeOnEachFamily) {
  constexpr size_t kKernelsInAProgram = 100;
  const uint32_t count = random_kernel_count(50);
  std::vector<BarrierKernel> kernels;
  for (uint32_t seed = 0; seed < count; ++seed) {
    kernels.emplace_back(seed);
    if (kernels.size() == kKernelsInAProgram || seed + 1 == count)
      expect_host_results(std::exchange(kernels, {}));
  }
}

WARPSIM_TEST_BOTH_COMPILERS(CompiledBarrierKernels);

}  // namespace
}  // namespace warpsim::test
