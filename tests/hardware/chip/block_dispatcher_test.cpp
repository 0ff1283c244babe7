#include "hardware/chip/block_dispatcher.h"

#include "harness/module_bench.h"

namespace warpsim::test {
namespace {

class DispatcherAlone : public ModuleBench {
 protected:
  static constexpr uint32_t kCommandCycles = 10;

  DispatcherAlone() {
    dispatcher_.commands.bind(sms_.socket);
    elaborate();
    launch_.blocks_per_sm = 2;
  }

  void start(uint32_t blocks) {
    launch_.grid = {blocks};
    dispatcher_.start({&launch_}, [this](Cycle cycle) { end_ = cycle; });
    run_until(100);
  }

  void report(SmReport::Kind kind, uint32_t sm, Cycle cycle) {
    dispatcher_.reports.post({kind, cycle, sm, std::make_shared<Fault>(Fault{Fault::Kind::kTrap})},
                             sm);
  }

  std::vector<SmCommand::Kind> commands_of(size_t sm) {
    std::vector<SmCommand::Kind> kinds;
    for (const SmCommand& command : sms_.received) {
      if (command.sm == sm) kinds.push_back(command.kind);
    }
    return kinds;
  }

  /// Each block sent to an SM, with the cycle that it arrives.
  std::vector<std::pair<uint64_t, Cycle>> blocks_of(size_t sm) {
    std::vector<std::pair<uint64_t, Cycle>> blocks;
    for (const SmCommand& command : sms_.received) {
      if (command.sm == sm && command.kind == SmCommand::Kind::kStartBlock)
        blocks.emplace_back(command.block, command.cycle);
    }
    return blocks;
  }

  Launch launch_;
  Cycle end_ = kNever;
  BlockDispatcher dispatcher_{"dispatcher", domain_, tesla_.launch, 2, 1, kCommandCycles};
  StubTarget<SmCommand> sms_{"sms"};
};

using testing::Pair;

TEST_F(DispatcherAlone, FillsTheSmsInTurnAndThenWaitsForRoom) {
  start(5);
  EXPECT_THAT(blocks_of(0), testing::ElementsAre(Pair(0, 10), Pair(2, 14)));
  report(SmReport::Kind::kBlockEnded, 1, 150);
  run_until(200);
  EXPECT_THAT(blocks_of(1), testing::ElementsAre(Pair(1, 12), Pair(3, 16), Pair(4, 160)));
  EXPECT_EQ(commands_of(0).back(), SmCommand::Kind::kFinish);

  report(SmReport::Kind::kIdle, 0, 300);
  report(SmReport::Kind::kIdle, 1, 250);
  run_until(400);
  EXPECT_EQ(end_, 300);
}

TEST_F(DispatcherAlone, AFaultStopsEverySmAndStartsNoMoreBlocks) {
  start(5);
  report(SmReport::Kind::kFault, 1, 150);
  report(SmReport::Kind::kBlockEnded, 0, 160);
  run_until(200);
  EXPECT_EQ(commands_of(0).back(), SmCommand::Kind::kAbort);
  EXPECT_EQ(blocks_of(0).size(), 2);
  EXPECT_EQ(dispatcher_.fault().value().kind, Fault::Kind::kTrap);
}

TEST_F(DispatcherAlone, AnSmWithoutABlockHearsNothingAndIsNotWaitedFor) {
  using enum SmCommand::Kind;
  start(1);
  EXPECT_THAT(commands_of(0), testing::ElementsAre(kOpen, kStartBlock, kFinish));
  EXPECT_THAT(commands_of(1), testing::IsEmpty());
  report(SmReport::Kind::kIdle, 0, 300);
  run_until(400);
  EXPECT_EQ(end_, 300);
}

}  // namespace
}  // namespace warpsim::test
