#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

/// Runs one warp until it seems to hang, or ends. Returns where it was said to be.
std::vector<StuckLanes> lanes_of_hang(const std::string& body, Mode mode) {
  KernelBench bench("gtx480", {"gpu.sms=1"});
  std::vector<StuckLanes> told;
  Device::RunOptions options{mode};
  options.seems_hung = [&told](const std::vector<StuckLanes>& lanes) { told = lanes; };
  options.stop = [&told] { return !told.empty(); };
  const Outcome outcome = bench.run(bench.lower(kernel_of(body)), {{1}, {32}}, options).outcome;
  EXPECT_EQ(outcome.fault && outcome.fault->kind == Fault::Kind::kInterrupted, !told.empty());
  EXPECT_EQ(outcome.stuck.size(), told.size());
  return told;
}

std::string wait_loop(const std::string& meanwhile) {
  return "wait: ld.volatile.shared.u32 %r1, [tile];" + meanwhile +
         "setp.eq.u32 %p1, %r1, 0; @%p1 bra wait; st.global.u32 [%rd1], %r2;";
}

TEST(Hangs, AWaitThatCountsItsTriesIsSuspectedInBothModes) {
  for (const Mode mode : {Mode::kTimed, Mode::kFunctional}) {
    EXPECT_THAT(lanes_of_hang(wait_loop("add.u32 %r2, %r2, 1;"), mode),
                testing::ElementsAre(testing::Field(&StuckLanes::lanes, kAllLanes)));
  }
}

TEST(Hangs, SoIsOneThatWritesOrReadsAClock) {
  for (const char* meanwhile :
       {"add.u32 %r2, %r2, 1; st.volatile.global.u32 [%rd1], %r2;", "mov.u32 %r2, %clock;"})
    EXPECT_THAT(lanes_of_hang(wait_loop(meanwhile), Mode::kFunctional), testing::SizeIs(1));
}

TEST(Hangs, SoIsOneThatSleeps) {
  EXPECT_THAT(lanes_of_hang(wait_loop("add.u32 %r2, %r2, 1; nanosleep.u32 1000000;"), Mode::kTimed),
              testing::SizeIs(1));
}

TEST(Hangs, ALongComputationIsNot) {
  EXPECT_THAT(lanes_of_hang("top: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 5000000; @%p1 bra top;"
                            "st.global.u32 [%rd1], %r1;",
                            Mode::kFunctional),
              testing::IsEmpty());
}

}  // namespace
}  // namespace warpsim::test
