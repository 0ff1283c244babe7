#include "execution/control_flow.h"

#include <gtest/gtest.h>

namespace warpsim::test {
namespace {

std::pair<uint32_t, LaneMask> position(const ControlFlow& flow) {
  return {flow.pc(), flow.active()};
}
std::pair<uint32_t, LaneMask> at(uint32_t pc, LaneMask lanes) { return {pc, lanes}; }

TEST(ControlFlow, TheTakenPathRunsFirstAndAllRejoin) {
  ControlFlow flow;
  flow.start(0xff);
  flow.branch(0x0f, 3, 4);
  EXPECT_EQ(position(flow), at(3, 0x0f));
  flow.next();
  EXPECT_EQ(position(flow), at(1, 0xf0));
  flow.branch(0xf0, 4, 4);
  EXPECT_EQ(position(flow), at(4, 0xff));
}

TEST(ControlFlow, LanesLeaveALoopOneByOneAndWaitAtItsEnd) {
  ControlFlow flow;
  flow.start(kAllLanes);
  for (LaneMask looping = kAllLanes >> 1; looping != 0; looping >>= 1) {
    flow.branch(looping, 0, 1);
    ASSERT_EQ(position(flow), at(0, looping));
    ASSERT_EQ(flow.paths().size(), 2);
  }
  flow.branch(0, 0, 1);
  EXPECT_EQ(position(flow), at(1, kAllLanes));
}

TEST(ControlFlow, LanesThatExitHoldUpNoJoin) {
  ControlFlow flow;
  flow.start(0xff);
  flow.branch(0x0f, 9, 9);
  flow.exit(0x30);
  EXPECT_EQ(position(flow), at(2, 0xc0));
  flow.exit(0xc0);
  EXPECT_EQ(position(flow), at(9, 0x0f));
  EXPECT_EQ(flow.live(), 0x0f);
}

TEST(ControlFlow, LanesThatReturnEarlyRejoinAtTheCaller) {
  ControlFlow flow;
  flow.start(0xff);
  flow.call(20);
  flow.branch(0x03, 25, 30);
  flow.return_from_call(0x03);
  EXPECT_EQ(position(flow), at(21, 0xfc));
  flow.return_from_call(0xfc);
  EXPECT_EQ(position(flow), at(1, 0xff));
}

TEST(ControlFlow, PassingTheReturnAddressInADeeperCallIsNoReturn) {
  ControlFlow flow;
  flow.start(0xff);
  flow.call(0);
  flow.branch(0x0f, 1, kNoPc);
  EXPECT_EQ(position(flow), at(1, 0x0f));
}

TEST(ControlFlow, LanesReleasedFromAJoinRunWhileTheOthersSpin) {
  ControlFlow flow;
  flow.start(0xff);
  flow.branch(0xfe, 0, 1);
  flow.yield();
  EXPECT_EQ(position(flow), at(0, 0xfe));
  EXPECT_TRUE(flow.release_from_joins(kAllLanes));
  flow.yield();
  EXPECT_EQ(position(flow), at(1, 0x01));
}

TEST(ControlFlow, PathsWokenAtOnePlaceMerge) {
  ControlFlow flow;
  flow.start(0xff);
  flow.branch(0x0f, 5, kNoPc);
  flow.suspend(ControlFlow::Wait::kBarrier, 7);
  flow.suspend(ControlFlow::Wait::kBarrier, 7);
  EXPECT_EQ(flow.active(), 0);
  flow.wake(flow.waiting_for(ControlFlow::Wait::kBarrier));
  EXPECT_EQ(position(flow), at(7, 0xff));
}

TEST(ControlFlow, SoDoPathsOfDifferentJoinsButNotOfDifferentCalls) {
  for (const bool calls : {false, true}) {
    ControlFlow flow;
    flow.start(0xff);
    flow.branch(0x0f, 5, 1);
    if (calls) flow.call(5);
    flow.suspend(ControlFlow::Wait::kBarrier, 7);
    EXPECT_TRUE(flow.release_from_joins(kAllLanes));
    flow.suspend(ControlFlow::Wait::kBarrier, 7);
    flow.wake(kAllLanes);
    EXPECT_EQ(position(flow), at(7, calls ? 0xf0 : 0xff));
    EXPECT_EQ(flow.depth(), calls ? 1 : 0);
  }
}

}  // namespace
}  // namespace warpsim::test
