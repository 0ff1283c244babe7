#include "harness/hopper_kernel.h"
#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

/// In both modes the fault has these words and the line of "here", and the chip then runs another
/// kernel.
void expect_fault(const std::string& body, const std::string& words, uint32_t threads = 128,
                  uint32_t cluster = 1) {
  const std::string ptx = hopper_kernel_of(body, cluster);
  const std::string line =
      fmt::format("test.ptx:{}", 1 + std::ranges::count(ptx.substr(0, ptx.find("// here")), '\n'));
  KernelBench bench("h100", {"gpu.sms=2"});
  const Program& program = bench.lower(ptx);
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    const Outcome outcome = bench.run(program, cluster, threads, mode).outcome;
    const Fault fault = outcome.fault.value_or(Fault{.kind = Fault::Kind::kCancelled});
    const bool stuck = fault.kind == Fault::Kind::kDeadlock;
    ASSERT_THAT(stuck ? outcome.stuck.at(0).waiting_for : fault.detail, testing::HasSubstr(words));
    EXPECT_EQ(program.origins[program.code.at(stuck ? outcome.stuck.at(0).pc : fault.pc).origin],
              line);
    EXPECT_FALSE(
        bench.run(hopper_kernel_of(kClusterSync, cluster), cluster, threads, mode).outcome.fault);
  }
}

constexpr const char* kIntegerWgmma =
    "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%r4, %r5, %r6, %r7}, %rd3, %rd3, 0;";

TEST(Misuse, ADescriptorBeyondSharedMemory) {
  expect_fault(fmt::format("mov.b64 %rd3, 0x3000;\n{} // here\n{} st.u32 [%rd1], %r4;",
                           kIntegerWgmma, kFinishMultiplies),
               "a wgmma descriptor that reaches byte 196608");
}

TEST(Misuse, AnAccumulatorReadBeforeItsWait) {
  expect_fault(
      fmt::format(
          "mov.b64 %rd3, 0; {} wgmma.commit_group.sync.aligned;\nst.u32 [%rd1], %r4; // here\n",
          kIntegerWgmma),
      "read before the wgmma.wait_group");
}

TEST(Misuse, ATensorMapThatWasNeverEncoded) {
  expect_fault(R"(
    cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%tile], [%rd0, {0}], [%bar]; // here
  )",
               "a bad tensor map", 1);
}

TEST(Misuse, APhaseThatLacksBytes) {
  expect_fault(
      fmt::format("mbarrier.init.shared.b64 [%bar], 1; mbarrier.arrive.expect_tx.shared.b64 _, "
                  "[%bar], 32; {} [%tile], [%rd0], 16, [%bar];\n{} // here\n",
                  kBulkLoad, wait_for_phase(0)),
      "a phase of an mbarrier that never completes", 1);
}

TEST(Misuse, AnAccessToABlockThatHasExited) {
  for (const char* access :
       {"st.shared::cluster.u32 [%r1], 1;", "ld.shared::cluster.u32 %r2, [%r1];"}) {
    expect_fault(fmt::format("setp.eq.u32 %p1, %rank, 1; @%p1 exit; {} mapa.shared::cluster.u32 "
                             "%r1, %tile, 1;\n{} // here\nst.u32 [%rd1], %r2;",
                             kClusterSync, access),
                 "block 1 of the cluster, which has exited", 32, 2);
  }
}

TEST(Misuse, AProductOfHalfAWarp) {
  expect_fault(R"(setp.lt.u32 %p1, %r0, 16;
    @%p1 mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r4, %r5}, {%r0}, {%r0}, {%r0, %r0}; // here
    st.u32 [%rd1], %r4;)",
               "needs the whole warp", 32);
}

}  // namespace
}  // namespace warpsim::test
