#include "hardware/sm/load_store/load_store_unit.h"

#include "harness/memory_stubs.h"

namespace warpsim::test {
namespace {

class LoadStoreAlone : public ModuleBench {
 protected:
  enum Pc : uint32_t { kLoad, kStore, kFence, kSharedLoad, kByteStore, kAtomicAdd };
  static constexpr Cycle kMemoryCycles = 100;
  static constexpr Cycle kMemoryInterval = 2;

  LoadStoreAlone() {
    scheduler_.socket.bind(unit_.schedulers);
    unit_.shared.bind(shared_.socket);
    unit_.constants.bind(constants_.socket);
    unit_.textures.bind(textures_.socket);
    unit_.memory.bind(memory_.socket);
    phases_.socket.bind(unit_.phase_ends);
    unit_.cluster.bind(cluster_.socket);
    unit_.bulk_copies.bind(tma_.socket);
    tma_lines_.socket.bind(unit_.bulk_lines);
    elaborate();
  }

  static Instruction byte_store() {
    Instruction instruction = instruction_of(Opcode::kStore, {}, {0, 1, 2}, Space::kGlobal);
    instruction.access.element_bytes = 1;
    return instruction;
  }

  tlm::tlm_sync_enum issue(Pc pc, uint64_t base, uint32_t stride, LaneMask lanes = kAllLanes) {
    stub_.point_at(base, stride);
    return begin_request(scheduler_.socket,
                         executions_.emplace_back(stub_.execution(pc, 0, lanes)));
  }

  StubLaunch stub_{{instruction_of(Opcode::kLoad, {2}, {0, 1}, Space::kGlobal),
                    instruction_of(Opcode::kStore, {}, {0, 1, 2}, Space::kGlobal),
                    instruction_of(Opcode::kFence),
                    instruction_of(Opcode::kLoad, {2}, {0, 1}, Space::kShared), byte_store(),
                    instruction_of(Opcode::kAtomic, {3}, {0, 1, 2}, Space::kGlobal)}};
  std::deque<Execution> executions_;
  StubInitiator<Execution> scheduler_{"scheduler"};
  LoadStoreUnit unit_{"unit", domain_, tesla_, 0};
  StubTarget<SharedAccess> shared_{"shared"};
  StubInitiator<PhaseEnd> phases_{"phases"};
  StubTarget<ClusterMessage> cluster_{"cluster"};
  StubTarget<Execution> tma_{"tma"};
  StubInitiator<MemoryRequest> tma_lines_{"tma_lines"};
  StubTarget<LineLookup> constants_{"constants"};
  StubTarget<LineLookup> textures_{"textures"};
  StubMemory memory_{"memory", domain_, kMemoryCycles, kMemoryInterval};
};

TEST_F(LoadStoreAlone, ALoadCompletesLateWithTheDataOfItsTransactions) {
  memory_.bytes[124] = 9;
  EXPECT_EQ(issue(kLoad, StubLaunch::kBuffer, 4), tlm::TLM_UPDATED);
  EXPECT_EQ(executions_[0].free_cycle, 4);
  run_until(1000);
  EXPECT_EQ(memory_.seen.size(), 2);
  ASSERT_EQ(scheduler_.calls.size(), 1);
  EXPECT_EQ(scheduler_.calls[0].first, tlm::BEGIN_RESP);
  EXPECT_EQ(executions_[0].result_cycle,
            kMemoryInterval + kMemoryCycles + tesla_.lsu.latency_cycles);
  EXPECT_EQ(stub_.registers[2][31], 9);
}

TEST_F(LoadStoreAlone, AStoreCompletesAtOnceAndChangesOnlyItsOwnBytes) {
  std::fill_n(memory_.bytes.begin(), 32, 1);
  stub_.registers[2].fill(0x05050505);
  EXPECT_EQ(issue(kStore, StubLaunch::kBuffer, 4, 0b10), tlm::TLM_COMPLETED);
  run_until(1000);
  EXPECT_THAT(std::vector(&memory_.bytes[3], &memory_.bytes[9]),
              testing::ElementsAre(1, 5, 5, 5, 5, 1));
}

TEST_F(LoadStoreAlone, AStoreOfBytesTakesItsValuesAlongAndLeavesTheRestOfTheirWords) {
  std::fill_n(memory_.bytes.begin(), 32, 1);
  stub_.registers[2] = {0x105, 0x106, 0x107, 0x108};
  memory_.holds_back_end_req = true;
  // This one keeps the port busy, so the next cannot leave before its registers change.
  issue(kLoad, StubLaunch::kBuffer + 1024, 4, 1U << 31);
  EXPECT_EQ(issue(kByteStore, StubLaunch::kBuffer + 1, 3, 0b1011), tlm::TLM_COMPLETED);
  stub_.registers[2].fill(0);
  run_until(1000);
  EXPECT_THAT(std::vector(memory_.bytes.begin(), memory_.bytes.begin() + 12),
              testing::ElementsAre(1, 5, 1, 1, 6, 1, 1, 1, 1, 1, 8, 1));
}

TEST_F(LoadStoreAlone, AnAtomicTakesItsOperandsAlongAndBringsBackEachLanesOldValue) {
  memory_.bytes[8] = 100;
  stub_.registers[2] = {1, 2, 4, 8};
  stub_.registers[3].fill(55);
  memory_.holds_back_end_req = true;
  issue(kLoad, StubLaunch::kBuffer + 1024, 4, 1U << 31);
  EXPECT_EQ(issue(kAtomicAdd, StubLaunch::kBuffer + 8, 0, 0b1101), tlm::TLM_UPDATED);
  stub_.registers[2].fill(0);
  run_until(1000);
  EXPECT_EQ(memory_.bytes[8], 100 + 1 + 4 + 8);
  EXPECT_THAT(std::span(stub_.registers[3]).first(4), testing::ElementsAre(100, 55, 101, 105));
}

TEST_F(LoadStoreAlone, AScatteredAccessKnowsAtOnceWhenItWillFitIfTheTargetSaysSo) {
  EXPECT_EQ(issue(kStore, StubLaunch::kBuffer, 128), tlm::TLM_COMPLETED);
  EXPECT_EQ(executions_[0].free_cycle, (32 - tesla_.lsu.queue_entries - 1) * kMemoryInterval + 1);
}

TEST_F(LoadStoreAlone, AScatteredAccessKeepsThePortUntilItsTransactionsFitTheQueue) {
  memory_.holds_back_end_req = true;
  EXPECT_EQ(issue(kStore, StubLaunch::kBuffer, 128), tlm::TLM_ACCEPTED);
  run_until(1000);
  ASSERT_EQ(scheduler_.calls.size(), 2);
  EXPECT_EQ(scheduler_.calls[0].first, tlm::END_REQ);
  EXPECT_EQ(executions_[0].free_cycle, (32 - tesla_.lsu.queue_entries - 1) * kMemoryInterval + 1);
}

TEST_F(LoadStoreAlone, AFenceWaitsForEarlierStores) {
  EXPECT_EQ(issue(kFence, 0, 0), tlm::TLM_COMPLETED);
  issue(kStore, StubLaunch::kBuffer, 4);
  EXPECT_EQ(issue(kFence, 0, 0), tlm::TLM_UPDATED);
  run_until(1000);
  EXPECT_EQ(executions_[2].result_cycle,
            memory_.arrivals.back() + kMemoryCycles + tesla_.lsu.latency_cycles);
}

TEST_F(LoadStoreAlone, ASharedAccessTakesTheBanksTimesAndNoTransaction) {
  shared_.behaviour = [](SharedAccess& access) {
    access.free_cycle = 50;
    access.result_cycle = 70;
    return tlm::TLM_COMPLETED;
  };
  EXPECT_EQ(issue(kSharedLoad, 0, 4), tlm::TLM_COMPLETED);
  EXPECT_EQ(std::pair(executions_[0].free_cycle, executions_[0].result_cycle),
            std::pair(Cycle{50}, Cycle{70}));
  EXPECT_EQ(counter("lsu.transactions"), 0);
}

TEST_F(LoadStoreAlone, ABadAddressIsAFaultAndReachesNoMemory) {
  issue(kStore, StubLaunch::kBuffer, 1024);
  run_until(1000);
  ASSERT_TRUE(executions_[0].fault);
  EXPECT_EQ(executions_[0].fault->thread.x, 8);
  EXPECT_THAT(memory_.seen, testing::IsEmpty());
}

}  // namespace
}  // namespace warpsim::test
