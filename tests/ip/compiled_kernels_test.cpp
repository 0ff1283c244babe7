#include "harness/command_bench.h"
#include "ip/gpu_bench.h"

namespace warpsim::test {
namespace {

constexpr const char* kCudaForPlatform = R"(
#include <cassert>
// As in NVIDIA's headers, the grid counts itself in at the address in two registers.
__device__ void sync_grid() {
  unsigned high, low;
  asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
  unsigned* arrived = (unsigned*)((unsigned long)high << 32 | low);
  __threadfence();
  atomicAdd(arrived, 1);
  while (*(volatile unsigned*)arrived != gridDim.x * blockDim.x) {}
  __threadfence();
}
namespace demo {
__global__ void rotate(unsigned* words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  words[i] = i * i;
  sync_grid();
  words[1024 + i] = words[(i + 64) % 256];
}
}
__device__ __noinline__ unsigned descend(volatile unsigned* depth) {
  volatile unsigned kept[8] = {*depth};
  if (kept[0] == 0) return 0;
  kept[1] = kept[0] - 1;
  return descend(&kept[1]) + kept[0];
}
__global__ void recurse(unsigned* words) { words[1] = descend(words); }
__global__ void insist(unsigned* words) { assert(words[0] == 12345); }
void host_code_is_passed_over() { insist<<<1, 1>>>(nullptr); }
)";

using CompiledKernels = CommandBench;

TEST_F(CompiledKernels, CooperateRecurseAndAssertInAPlatform) {
  write("kernels.cu", kCudaForPlatform);
  // The command that docs/platform.md gives.
  ASSERT_TRUE(succeeded(shell(fmt::format(
      "clang++ -O3 -S --cuda-device-only --cuda-gpu-arch=sm_70 --cuda-path=/nonexistent "
      "-nocudainc -nocudalib -Xclang -target-sdk-version=11.0 -Xclang -target-feature -Xclang "
      "+ptx63 "
      "-isystem '{}/share/warpsim/include' -include cuda_runtime.h kernels.cu -o kernels.ptx",
      WARPSIM_BUILD_FOLDER))));
  GpuBench bench("gtx480", {.style = VariedMemory::Style::kOutOfOrder, .latency_ns = 300});
  reg::Descriptor descriptor = bench.describe(read("kernels.ptx"), 4, 64);
  descriptor.variables = bench.allocate(4096);
  std::fill_n(bench.memory.at(descriptor.variables.address), descriptor.variables.bytes, 0x5a);
  descriptor.name = bench.upload("demo::rotate");
  descriptor.flags = reg::kCooperative;
  descriptor.max_cycles = 10'000'000;
  ASSERT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
  for (uint32_t i = 0; i < 256; ++i)
    ASSERT_EQ(bench.words()[1024 + i], (i + 64) % 256 * ((i + 64) % 256));

  descriptor.flags = 0;
  descriptor.grid[0] = descriptor.block[0] = 1;
  descriptor.name = bench.upload("recurse");
  bench.words()[0] = 200;
  EXPECT_EQ(bench.run(descriptor), reg::kStackOverflow);
  EXPECT_THAT(bench.message(), testing::HasSubstr("the descriptor's stack_bytes gives more"));
  descriptor.stack_bytes = 16384;
  EXPECT_EQ(bench.run(descriptor), reg::kNoFault) << bench.message();
  EXPECT_EQ(bench.words()[1], 200 * 201 / 2);

  descriptor.name = bench.upload("insist");
  EXPECT_EQ(bench.run(descriptor), reg::kAssertion);
  EXPECT_THAT(bench.message(), testing::HasSubstr("`words[0] == 12345` at kernels.cu"));
}

}  // namespace
}  // namespace warpsim::test
