#include "harness/random_kernel.h"

#include "harness/kernel_bench.h"
#include "harness/seeds.h"

namespace warpsim::test {
namespace {

void expect_host_results(const char* gpu, std::vector<std::string> settings) {
  settings.insert(settings.end(), {"gpu.sms=2", "launch.oversize_blocks=true"});
  KernelBench bench(gpu, settings, 8192);
  for (uint32_t seed = 0; seed < random_kernel_count(150); ++seed) {
    const RandomKernel kernel(seed);
    const std::vector<uint32_t> expected = kernel.expected();
    const Program& program = bench.lower(kernel.ptx());
    for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
      std::fill_n(bench.words(), expected.size(), 0xdeadbeef);
      ASSERT_FALSE(bench.run(program, kernel.blocks, kernel.threads, mode).outcome.fault)
          << "seed " << seed;
      ASSERT_EQ(bench.first_words(expected.size()), expected) << "seed " << seed << "\n"
                                                              << kernel.ptx();
    }
  }
}

TEST(RandomKernels, MatchHostCodeOnTesla) { expect_host_results("8800gtx", {}); }
TEST(RandomKernels, MatchHostCodeOnATeslaThatPredicatesMuchAndSpills) {
  expect_host_results("gtx280", {"compiler.predicated_divergent=60", "compiler.registers=24",
                                 "registers.address_registers=1", "compiler.address_bits=64"});
}
TEST(RandomKernels, MatchHostCodeOnFermi) {
  expect_host_results("gtx460", {"sm.scheduler=two_level", "sm.two_level_active_warps=1"});
}
TEST(RandomKernels, MatchHostCodeWithIndependentThreads) {
  expect_host_results("gtx480", {"sm.thread_model=independent"});
}
TEST(RandomKernels, MatchHostCodeOnHopper) { expect_host_results("h100", {}); }

TEST(RandomKernels, MatchHostCodeWithAlmostNoRegistersOrQueues) {
  expect_host_results(
      "gtx480", {"registers.max_per_thread=8", "registers.predicates=0", "l1.bytes=512",
                 "l2.bytes=6144", "lsu.queue_entries=1", "lsu.max_outstanding=2",
                 "l1.queue_entries=1", "l1.max_misses=1", "l2.queue_entries=1", "l2.max_misses=1",
                 "interconnect.queue_entries=1", "dram.queue_entries=1"});
}

}  // namespace
}  // namespace warpsim::test
