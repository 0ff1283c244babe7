#include "harness/racy_kernel.h"
#include "harness/random_kernel.h"
#include "harness/seeds.h"
#include "rtl/rtl_bench.h"

// A register file that refuses DMI, so that every operand and result crosses its socket.
namespace warpsim::test {
namespace {

/// Results that replace their own operands, several results, operands in memory, guarded writes,
/// collectives, and warps that end with a result in flight.
constexpr const char* kAwkwardOperands = R"(
  mad.lo.u32 %r9, %r0, 4, tile; cvt.rn.f32.u32 %f1, %r0; st.shared.f32 [%r9], %f1; bar.sync 0;
  ld.shared.f32 %f2, [%r9]; fma.rn.f32 %f1, %f2, %f1, %f1; ex2.approx.f32 %f2, %f1;
  ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd0+64];
  and.b32 %r5, %r0, 1; setp.eq.u32 %p1, %r5, 0; @%p1 ld.global.u32 %r1, [%rd1];
  @!%p1 mul.hi.u32 %r2, %r2, %r0; add.cc.u32 %r1, %r1, %r2; addc.u32 %r1, %r1, %r3;
  shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1; vote.sync.ballot.b32 %r6, %p1, -1;
  cvt.f64.f32 %rd4, %f1; fma.rn.f64 %rd4, %rd4, %rd4, %rd4; cvt.rzi.u32.f64 %r7, %rd4;
  mov.b32 %r8, %f2; mad.lo.u32 %r1, %r1, %r6, %r7; mad.lo.u32 %r1, %r1, %r4, %r8;
  atom.global.exch.b32 %r1, [%rd1], %r1; mul.hi.s32 %r2, %r1, 0x7654321;
  setp.ge.u32 %p1, %r0, 7; @%p1 exit;
  red.global.add.u32 [%rd1+512], %r2;)";

void expect_same_without_dmi(const char* gpu, const rtl::Settings& rtl, uint32_t random_kernels) {
  const auto record = [&](bool direct) {
    RecordingBench bench(gpu, {"gpu.sms=2", "launch.oversize_blocks=true"},
                         {.direct_registers = direct}, rtl);
    EXPECT_EQ(bench.launch(racy_kernel(), 3, 40), std::nullopt);
    EXPECT_EQ(bench.launch(kernel_of(kAwkwardOperands), 40, 64), std::nullopt);
    for (uint32_t seed = 0; seed < random_kernel_count(random_kernels); ++seed) {
      const RandomKernel kernel(seed);
      EXPECT_EQ(bench.launch(kernel.ptx(), kernel.blocks, kernel.threads), std::nullopt);
    }
    // Finding a livelock needs all of a warp's registers.
    const std::string spins = kernel_of(R"(
      wait: ld.volatile.global.u32 %r2, [%rd0+32000]; setp.eq.u32 %p1, %r2, 0; @%p1 bra wait;)");
    EXPECT_EQ(bench.launch(spins, 1, 32), Fault::Kind::kDeadlock);
    return bench.record;
  };
  EXPECT_TRUE(same_records(record(false), record(true))) << gpu;
}

TEST(RegisterCopies, ChangeNoBitCycleOrCounter) {
  for (const char* gpu : {"gtx280", "gtx460", "h100"}) expect_same_without_dmi(gpu, {}, 12);
}

using RegisterCopiesWithRtl = NeedsLanes<>;

TEST_F(RegisterCopiesWithRtl, ChangeNoBitCycleOrCounter) {
  for (const char* gpu : {"gtx280", "gtx460"}) expect_same_without_dmi(gpu, rtl_with("stock"), 2);
  for (const char* gpu : {"gtx460", "h100"}) expect_same_without_dmi(gpu, rtl_with("moody"), 2);
}

}  // namespace
}  // namespace warpsim::test
