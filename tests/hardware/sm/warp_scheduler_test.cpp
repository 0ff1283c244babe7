#include "hardware/sm/scheduler/warp_scheduler.h"

#include <deque>
#include <random>

#include "hardware/sm/block_manager.h"
#include "hardware/sm/registers/register_file.h"
#include "harness/module_bench.h"

namespace warpsim::test {
namespace {

/// A Tesla scheduler whose lanes take 4 cycles a warp and the instruction's latency for a result.
/// Its register file is still to be bound.
class SchedulerBench : public ModuleBench {
 protected:
  static constexpr Cycle kStart = 10;
  /// With one group of lanes, that is the multiplier.
  static constexpr size_t kUnits = kPortCount - 1;

  explicit SchedulerBench(size_t members_before = 0) : others_(idle_members(members_before)) {
    blocks_.socket.bind(scheduler_.blocks);
    scheduler_.instructions.bind(instructions_.socket);
    for (size_t i = 0; i < kUnits; ++i) scheduler_.units.bind(units_[i].socket);
    lanes_.behaviour = [](Execution& execution) {
      compute(execution);
      execution.free_cycle = execution.cycle + 4;
      execution.result_cycle = execution.cycle + execution.instruction->latency_cycles;
      return tlm::TLM_COMPLETED;
    };
  }

  std::deque<Ticker> idle_members(size_t count) {
    std::deque<Ticker> members;
    while (members.size() < count)
      members.emplace_back(domain_, [](Cycle /*cycle*/) { return kNever; });
    return members;
  }

  void start(const StubLaunch& stub) {
    scheduler_.open(kStart);
    for (uint32_t warp = 0; warp < stub.launch.warps_per_block(); ++warp) {
      WarpMessage message{WarpMessage::Kind::kStart,
                          {.index_in_block = static_cast<uint16_t>(warp),
                           .slot = static_cast<uint16_t>(warp),
                           .launch = &stub.launch},
                          kStart};
      begin_request(blocks_.socket, message);
    }
  }

  /// Stalls are counted from then on.
  void finish_at(Cycle cycle) {
    run_until(cycle);
    IssueCountsByGrid issued;
    scheduler_.halt();
    scheduler_.count(cycle, issued);
  }

  [[nodiscard]] std::vector<Cycle> issue_times() const {
    std::vector<Cycle> times;
    times.reserve(lanes_.received.size());
    for (const Execution& execution : lanes_.received) times.push_back(execution.cycle - kStart);
    return times;
  }

  std::deque<Ticker> others_;
  const Instruction exit_ = instruction_of(Opcode::kExit);
  StubInitiator<WarpMessage> blocks_{"blocks"};
  WarpScheduler scheduler_{"scheduler", domain_, 0, 0, tesla_, std::vector<uint32_t>(kUnits)};
  StubTarget<LineLookup> instructions_{"instructions"};
  sc_core::sc_vector<StubTarget<Execution>> units_{"unit", kUnits};
  StubTarget<Execution>& load_store_ = units_[static_cast<size_t>(Port::kLoadStore)];
  StubTarget<Execution>& lanes_ = units_[static_cast<size_t>(Port::kMultiplier)];
};

class SchedulerAlone : public SchedulerBench {
 protected:
  explicit SchedulerAlone(size_t members_before = 0) : SchedulerBench(members_before) {
    scheduler_.registers.bind(registers_.socket);
    elaborate();
  }

  StubTarget<RegisterAccess> registers_{"registers"};
};

TEST_F(SchedulerAlone, WaitsForTheLanesOrForAResultAndChargesEverySlot) {
  StubLaunch stub({instruction_of(Opcode::kAdd, {1}, {0, 0}),
                   instruction_of(Opcode::kAdd, {2}, {0, 0}),
                   instruction_of(Opcode::kAdd, {3}, {2, 0}),
                   instruction_of(Opcode::kAdd, {3}, {0, 0}), exit_});
  start(stub);
  finish_at(kStart + 100);
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 28, 52, 56));
  EXPECT_EQ(counter("stall.dependency"), 2 * 11);
  EXPECT_EQ(counter("stall.warp_interval"), 2);
  EXPECT_EQ(counter("stall.no_warps"), 50 - 5 - 22 - 2);
  EXPECT_EQ(blocks_.calls.back().second.kind, WarpMessage::Kind::kRetired);
}

TEST_F(SchedulerAlone, OtherWarpsFillAWarpsLatency) {
  StubLaunch stub(
      {instruction_of(Opcode::kAdd, {1}, {1, 1}), instruction_of(Opcode::kAdd, {1}, {1, 1}), exit_},
      2);
  start(stub);
  finish_at(1000);
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 24, 28, 32, 36));
  // At 2, 30 and 34 a warp is ready and the lanes are not.
  EXPECT_EQ(counter("stall.sp_busy"), 3);
}

TEST_F(SchedulerAlone, LanesMayCompleteLateAndOutOfOrder) {
  std::vector<Execution*> in_flight;
  lanes_.behaviour = [&](Execution& execution) {
    execution.free_cycle = execution.cycle + 4;
    in_flight.push_back(&execution);
    return tlm::TLM_UPDATED;
  };
  const auto complete = [&](size_t index, Cycle cycle) {
    in_flight[index]->result_cycle = kStart + cycle;
    call_back(lanes_.socket, *in_flight[index], tlm::BEGIN_RESP);
  };
  StubLaunch stub({instruction_of(Opcode::kAdd, {1}, {0, 0}),
                   instruction_of(Opcode::kAdd, {2}, {0, 0}),
                   instruction_of(Opcode::kAdd, {3}, {2, 0}), exit_});
  start(stub);
  run_until(kStart + 500);
  complete(1, 900);
  run_until(kStart + 1000);
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 900, 904));

  complete(3, 1001);
  complete(2, 1002);
  EXPECT_EQ(blocks_.calls.back().second.kind, WarpMessage::Kind::kStatus);
  complete(0, 1003);
  EXPECT_EQ(blocks_.calls.back().second.kind, WarpMessage::Kind::kRetired);
}

TEST_F(SchedulerAlone, AUnitThatHasNotTakenAnInstructionGetsNoOther) {
  Execution* held = nullptr;
  load_store_.behaviour = [&](Execution& execution) {
    held = &execution;
    return tlm::TLM_ACCEPTED;
  };
  StubLaunch stub({instruction_of(Opcode::kStore), exit_}, 2);
  start(stub);
  run_until(kStart + 200);
  held->free_cycle = kStart + 300;
  call_back(load_store_.socket, *held, tlm::END_REQ);
  finish_at(1000);
  ASSERT_EQ(load_store_.received.size(), 2);
  EXPECT_EQ(load_store_.received[1].cycle, kStart + 300);
  EXPECT_EQ(counter("stall.lsu_busy"), 300 / 2 - 3);
}

TEST_F(SchedulerAlone, IssuesInTheFirstSlotWithAReadyWarpHoweverNearOrFarItsResult) {
  constexpr uint32_t kWarps = 6;
  constexpr uint32_t kAdds = 400;
  constexpr Cycle kSlot = 2;
  constexpr Cycle kWarpInterval = 4;
  std::seed_seq seed{9};
  std::mt19937 random(seed);
  lanes_.behaviour = [&random](Execution& execution) {
    execution.free_cycle = execution.cycle + 1;
    const uint64_t scale = uint64_t{1} << random() % 12;
    execution.result_cycle = execution.cycle + 1 + random() % scale;
    return tlm::TLM_COMPLETED;
  };
  std::vector<Instruction> code(kAdds, instruction_of(Opcode::kAdd, {1}, {1, 1}));
  code.push_back(exit_);
  const StubLaunch stub(code, kWarps);
  start(stub);
  run_until(1000000);

  ASSERT_EQ(lanes_.received.size(), kWarps * (kAdds + 1));
  std::vector<Cycle> ready(kWarps, kStart);
  Cycle free_slot = kStart;
  for (const Execution& issued : lanes_.received) {
    Cycle& own = ready[issued.warp.slot];
    ASSERT_EQ(issued.cycle, std::max(free_slot, round_up(std::ranges::min(ready), kSlot)));
    ASSERT_LE(own, issued.cycle);
    free_slot = issued.cycle + kSlot;
    own = issued.pc == kAdds ? kNever : issued.cycle + kWarpInterval;
    if (issued.pc + 1 < kAdds) own = std::max(own, issued.result_cycle);
  }
}

/// Members of a domain beyond its 64th are all ticked whenever one of them is woken.
class SchedulerInACrowd : public SchedulerAlone {
 protected:
  SchedulerInACrowd() : SchedulerAlone(64) {}
};

TEST_F(SchedulerInACrowd, IssuesNoSoonerForBeingTickedTwiceInEveryCycle) {
  Ticker restless(domain_, [calls = 0](Cycle cycle) mutable {
    return cycle >= 100 ? kNever : ++calls % 2 == 1 ? cycle : cycle + 1;
  });
  restless.wake_at(kStart);
  StubLaunch stub({instruction_of(Opcode::kAdd, {1}, {1, 1}), exit_}, 2);
  start(stub);
  finish_at(1000);
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 8, 12));
}

/// With a real register file, which grants DMI or not.
class RegisterRanges : public SchedulerBench, public testing::WithParamInterface<bool> {
 protected:
  static constexpr uint32_t kThreads = 20;

  [[nodiscard]] GpuConfig without_bank_conflicts() const {
    GpuConfig config = tesla_;
    config.registers.read_window_cycles = 16;
    return config;
  }

  RegisterRanges() {
    scheduler_.registers.bind(file_.schedulers);
    elaborate();
  }

  /// Sets each lane of register r to 100 r and the lane's number.
  template <uint32_t kFirst, uint8_t kRows>
  static Instruction numbering(uint16_t latency_cycles) {
    Instruction instruction = instruction_of(Opcode::kMove);
    for (uint32_t row = kFirst; row < kFirst + kRows; ++row)
      instruction.destination_slots.put(instruction.destination_count++, row);
    instruction.latency_cycles = latency_cycles;
    instruction.routine = [](const Operation& /*operation*/, const Operands& operands,
                             LaneMask lanes) {
      for (uint32_t row = 0; row < kRows; ++row) {
        for (const uint32_t lane : Bits(lanes))
          operands.destinations[0][row][lane] = 100 * (kFirst + row) + lane;
      }
    };
    return instruction;
  }

  /// Registers 16 to 21 are the sums of 0 to 5 and 6 to 11, and 24 to 29 their products.
  static Instruction sums_and_products() {
    Instruction instruction =
        instruction_of(Opcode::kMove, {16, 17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29},
                       {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    instruction.routine = [](const Operation& /*operation*/, const Operands& operands,
                             LaneMask lanes) {
      for (uint32_t row = 0; row < 6; ++row) {
        for (const uint32_t lane : Bits(lanes)) {
          const uint32_t a = operands.sources[0][row][lane];
          const uint32_t b = operands.sources[0][6 + row][lane];
          operands.destinations[0][row][lane] = a + b;
          operands.destinations[0][6 + row][lane] = a * b;
        }
      }
    };
    return instruction;
  }

  /// Returns the warp's registers at the end.
  std::vector<Row> run(std::vector<Instruction> code) {
    code.push_back(exit_);
    StubLaunch stub(std::move(code));
    stub.launch.block = {kThreads};
    stub.launch.prepare();
    start(stub);
    finish_at(1000);
    RegisterAccess all{.rows = stub.registers.data()};
    scheduler_.registers->transport_dbg(all);
    return {stub.registers.begin(), stub.registers.begin() + StubLaunch::kRegisters};
  }

  RegisterFile file_{"file", domain_, 0, without_bank_conflicts(), GetParam()};
};

TEST_P(RegisterRanges, AnInstructionAwaitsItsLastSourceRowAndIsAwaitedForItsLastResultRow) {
  const std::vector<Row> registers =
      run({numbering<0, 11>(24), numbering<11, 1>(100), sums_and_products(),
           instruction_of(Opcode::kAdd, {31}, {29, 21})});
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 104, 128, 132));
  std::vector<Row> expected(StubLaunch::kRegisters);
  for (uint32_t lane = 0; lane < kThreads; ++lane) {
    for (uint32_t row = 0; row < 12; ++row) expected[row][lane] = 100 * row + lane;
    for (uint32_t row = 0; row < 6; ++row) {
      expected[16 + row][lane] = expected[row][lane] + expected[6 + row][lane];
      expected[24 + row][lane] = expected[row][lane] * expected[6 + row][lane];
    }
    expected[31][lane] = expected[29][lane] + expected[21][lane];
  }
  EXPECT_EQ(registers, expected);
  EXPECT_EQ(counter("registers.reads"), 12 + 2);
  EXPECT_EQ(counter("registers.writes"), 12 + 12 + 1);
}

TEST_P(RegisterRanges, AnInstructionAwaitsAnEarlierWriteInsideItsResultsButNoneBesideThem) {
  const std::vector<Row> registers = run(
      {numbering<22, 2>(400), numbering<12, 4>(400), numbering<27, 1>(100), sums_and_products()});
  EXPECT_THAT(issue_times(), testing::ElementsAre(0, 4, 8, 108, 112));
  EXPECT_EQ(registers[27][1], 0);
  EXPECT_EQ(registers[22][1], 2201);
}

INSTANTIATE_TEST_SUITE_P(Either, RegisterRanges, testing::Bool(),
                         [](const auto& granted) { return granted.param ? "by_dmi" : "by_copy"; });

std::vector<uint32_t> picks(SchedulingPolicy& policy, std::initializer_list<WarpMask> offers) {
  std::vector<uint32_t> chosen;
  for (const WarpMask ready : offers) chosen.push_back(policy.pick(ready & policy.eligible(), 0));
  return chosen;
}

std::unique_ptr<SchedulingPolicy> policy_with_warps(const char* name,
                                                    std::initializer_list<uint32_t> oldest_first) {
  static std::string breach;
  auto policy = make_policy(
      load_config("gtx280", {std::string("sm.scheduler=") + name, "sm.two_level_active_warps=2"}),
      breach);
  for (const uint32_t warp : oldest_first) policy->on_start(warp, 0);
  return policy;
}

TEST(Policies, LrrTakesReadyWarpsInTurn) {
  EXPECT_THAT(picks(*policy_with_warps("lrr", {0, 1, 2}), {7, 7, 3, 7, 7}),
              testing::ElementsAre(0, 1, 0, 1, 2));
}

TEST(Policies, GtoStaysWithAWarpAndThenTakesTheOldest) {
  EXPECT_THAT(picks(*policy_with_warps("gto", {2, 0, 1}), {7, 7, 3, 7, 6}),
              testing::ElementsAre(2, 2, 0, 0, 2));
}

TEST(Policies, TwoLevelSwapsAWarpOutAtALongWait) {
  const auto policy = policy_with_warps("two_level", {0, 1, 2});
  EXPECT_THAT(picks(*policy, {7, 7, 7}), testing::ElementsAre(0, 1, 0));
  policy->on_long_wait(0, SchedulingPolicy::LongWait::kMemory);
  policy->on_long_wait(0, SchedulingPolicy::LongWait::kNone);
  EXPECT_THAT(picks(*policy, {7, 7, 7}), testing::ElementsAre(1, 2, 1));
}

using BlockManagerAlone = ModuleBench;

TEST_F(BlockManagerAlone, DealsWarpsToAlternateSchedulersAndReportsTheBlocksEnd) {
  GpuConfig config = tesla_;
  config.sm.schedulers = 2;
  config.interconnect.latency_cycles = 50;
  BlockManager manager("manager", domain_, 3, config);
  StubTarget<WarpMessage> even("even");
  StubTarget<WarpMessage> odd("odd");
  StubTarget<SmReport> dispatcher("dispatcher");
  StubTarget<SharedAccess> shared("shared");
  StubTarget<ClusterMessage> cluster("cluster");
  manager.cluster.bind(cluster.socket);
  manager.shared.bind(shared.socket);
  manager.schedulers.bind(even.socket);
  manager.schedulers.bind(odd.socket);
  manager.reports.bind(dispatcher.socket);
  elaborate();
  StubLaunch stub({instruction_of(Opcode::kExit)}, 3);
  manager.start_block(stub.launch, 0, 0, 10);
  ASSERT_EQ(std::pair(even.received.size(), odd.received.size()), std::pair(size_t{2}, size_t{1}));

  const auto retire = [&](const WarpId& warp, Cycle cycle) {
    EXPECT_THAT(dispatcher.received, testing::IsEmpty());
    WarpMessage message{WarpMessage::Kind::kRetired, warp, cycle};
    call_back(even.socket, message, tlm::BEGIN_REQ);
  };
  retire(even.received[0].warp, 20);
  retire(even.received[1].warp, 40);
  retire(odd.received[0].warp, 30);
  ASSERT_EQ(dispatcher.received.size(), 1);
  EXPECT_EQ(dispatcher.received[0].cycle, 40 + 50);
  EXPECT_EQ(dispatcher.received[0].sm, 3);
}

}  // namespace
}  // namespace warpsim::test
