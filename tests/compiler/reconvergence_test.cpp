#include <fmt/format.h>

#include <algorithm>

#include "harness/kernel_bench.h"

namespace warpsim::test {
namespace {

/// Each stores, on every trip, which lanes are together before a barrier. None falls through.
using LoopBlocks = std::vector<std::string>;

const std::string kNoteLanes =
    "activemask.b32 %r2; not.b32 %r2, %r2; red.global.or.b32 [%rd1], %r2; bar.sync 0; ";
const std::string kCountTrip = "add.u32 %r3, %r3, 1; setp.lt.u32 %p3, %r3, 3; ";
/// Too long a way to be predicated.
const std::string kColdLoop =
    "cold: add.u32 %r4, %r4, 1; and.b32 %r5, %r4, 3; setp.ne.u32 %p2, %r5, 0; "
    "st.shared.u32 [tile], %r4; @%p2 bra cold; ";

void expect_whole_warps_in_any_order(LoopBlocks blocks) {
  for (const char* gpu : {"gtx280", "h100"}) {
    KernelBench bench(gpu, {"gpu.sms=1"});
    std::ranges::sort(blocks);
    do {
      std::string body = "and.b32 %r1, %r0, 1; setp.ne.u32 %p1, %r1, 0; bra head;\n";
      for (const std::string& block : blocks) body += block + "\n";
      std::fill_n(bench.words(), 64, 0);
      ASSERT_FALSE(bench.run(kernel_of(body), 1, 64, Mode::kFunctional).outcome.fault) << body;
      ASSERT_THAT(bench.first_words(64), testing::Each(0)) << gpu << "\n" << body;
    } while (std::ranges::next_permutation(blocks).found);
  }
}

TEST(Reconvergence, ALoopThatTestsLastRejoinsBeforeItsBarrierInAnyLayout) {
  expect_whole_warps_in_any_order({"head: @%p1 bra cold; bra join;", kColdLoop + "bra join;",
                                   "join: " + kNoteLanes + kCountTrip + "@%p3 bra head; bra done;",
                                   "done: st.global.u32 [%rd1+512], %r4; ret;"});
}

TEST(Reconvergence, SoDoesALoopThatEndsItsThreads) {
  expect_whole_warps_in_any_order({"head: @%p1 bra cold; bra join;", kColdLoop + "bra join;",
                                   "join: " + kNoteLanes + kCountTrip + "@!%p3 exit; bra head;"});
}

TEST(Reconvergence, WaysThatMeetOnlyInTheNextTripRejoinAtTheHead) {
  for (const char* leave : {"@!%p3 bra done; ", "@!%p3 exit; "}) {
    expect_whole_warps_in_any_order(
        {fmt::format("head: {}{}{} bra split;", kNoteLanes, kCountTrip, leave),
         "split: @%p1 bra cold; bra head;", kColdLoop + "bra head;",
         "done: st.global.u32 [%rd1+512], %r4; ret;"});
  }
}

TEST(Reconvergence, AWarpThatNoJoinBroughtTogetherLeavesABarrierWhole) {
  // The break that is never taken puts the join after the loop.
  expect_whole_warps_in_any_order(
      {"head: @%p1 bra cold; bra join;",
       kColdLoop + "setp.eq.u32 %p4, %r4, 1000; @%p4 bra done; bra join;",
       "join: bar.sync 0; " + kNoteLanes + kCountTrip + "@%p3 bra head; bra done;",
       "done: st.global.u32 [%rd1+512], %r4; ret;"});
}

}  // namespace
}  // namespace warpsim::test
