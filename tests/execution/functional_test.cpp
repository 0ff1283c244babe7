#include "harness/kernel_bench.h"

// The order in which functional mode runs warps and blocks.
namespace warpsim::test {
namespace {

TEST(FunctionalMode, KeepsTheWarpsOfABlockRoughlyInStep) {
  // Every warp reads a word at once. Warp 0 overwrites it a little later, with no barrier between.
  for (const std::string& delay : {repeated("ld.volatile.global.u32 %r2, [%rd0+8192];", 2),
                                   repeated("mad.lo.u32 %r2, %r2, %r2, %r2;", 30)}) {
    KernelBench bench("h100");
    const std::string body = R"(
      setp.eq.u32 %p1, %r0, 0; @%p1 st.volatile.shared.u32 [tile], 11; bar.sync 0;
      ld.volatile.shared.u32 %r1, [tile]; mov.u32 %r2, %r0;)" +
                             delay + R"(
      @%p1 st.volatile.shared.u32 [tile], %r2; st.global.u32 [%rd1], %r1;)";
    EXPECT_FALSE(bench.run(kernel_of(body), 1, 1024, Mode::kFunctional).outcome.fault);
    EXPECT_THAT(bench.first_words(1024), testing::Each(11));
  }
}

TEST(FunctionalMode, BlocksThatWaitForEachOtherTakeWorkInProportionToTheirNumber) {
  constexpr uint32_t kBlocks = 1000;
  for (const bool cooperative : {false, true}) {
    KernelBench bench("h100");
    const Program& program = bench.lower(kernel_of(R"(
      red.global.add.u32 [%rd0], 1;
    wait: ld.volatile.global.u32 %r1, [%rd0]; setp.lt.u32 %p1, %r1, %nctaid.x; @%p1 bra wait;)"));
    const Outcome outcome =
        bench.run(program, {{kBlocks}, {1}, 0, cooperative}, {Mode::kFunctional}).outcome;
    EXPECT_FALSE(outcome.fault);
    EXPECT_LT(outcome.warp_instructions, (cooperative ? 30 : 50) * kBlocks);
  }
}

}  // namespace
}  // namespace warpsim::test
