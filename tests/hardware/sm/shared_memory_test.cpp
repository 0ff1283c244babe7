#include "hardware/sm/shared/shared_memory.h"

#include <numeric>

#include "hardware/sm/shared/bank_conflicts.h"
#include "harness/module_bench.h"

namespace warpsim::test {
namespace {

uint32_t passes_for(const char* gpu, const std::function<uint32_t(uint32_t)>& offset_of,
                    uint32_t word_bytes = 4, Opcode opcode = Opcode::kLoad) {
  Row offsets{};
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) offsets[lane] = offset_of(lane);
  return count_bank_passes(load_config(gpu).shared, opcode, offsets, kAllLanes, word_bytes).taken;
}

TEST(SharedBanks, AStrideConflictsByItsCommonFactorWithTheBanks) {
  for (uint32_t stride = 1; stride <= 33; ++stride) {
    const auto strided = [stride](uint32_t lane) { return 4 * stride * lane; };
    for (const Opcode opcode : {Opcode::kLoad, Opcode::kStore}) {
      EXPECT_EQ(passes_for("gtx280", strided, 4, opcode), 2 * std::gcd(stride, 16U));
      EXPECT_EQ(passes_for("gtx480", strided, 4, opcode), std::gcd(stride, 32U));
    }
  }
}

TEST(SharedBanks, TeslaBroadcastsOneWordAPassAndFermiAnyNumber) {
  EXPECT_EQ(passes_for("gtx280", [](uint32_t /*lane*/) { return 40; }), 2);
  const auto two_words = [](uint32_t lane) { return lane % 2 * 4; };
  EXPECT_EQ(passes_for("gtx280", two_words), 4);
  EXPECT_EQ(passes_for("gtx480", two_words), 1);
}

TEST(SharedBanks, ConsecutiveBytesAndDoublesConflictOnlyOnTesla) {
  const auto bytes = [](uint32_t lane) { return lane; };
  const auto doubles = [](uint32_t lane) { return 8 * lane; };
  EXPECT_EQ(passes_for("gtx280", bytes, 1), 8);
  EXPECT_EQ(passes_for("gtx480", bytes, 1), 1);
  EXPECT_EQ(passes_for("gtx280", doubles, 8), 8);
  EXPECT_EQ(passes_for("gtx480", doubles, 8), 2);
}

TEST(SharedBanks, AtomicsOnOneWordGoOneByOne) {
  EXPECT_EQ(passes_for(
                "gtx480", [](uint32_t /*lane*/) { return 0; }, 4, Opcode::kAtomic),
            32);
}

using SharedMemoryAlone = ModuleBench;

TEST_F(SharedMemoryAlone, MovesDataAndEachExtraPassHoldsTheBanksTwoCycles) {
  SharedMemory shared("shared", domain_, tesla_.shared);
  StubInitiator<SharedAccess> unit("unit");
  StubInitiator<SharedAccess> blocks("blocks");
  unit.socket.bind(shared.users);
  blocks.socket.bind(shared.users);
  StubTarget<PhaseEnd> phases("phases");
  shared.phase_ends.bind(phases.socket);
  elaborate();
  StubLaunch stub({instruction_of(Opcode::kLoad, {2}, {0, 1}, Space::kShared),
                   instruction_of(Opcode::kStore, {}, {0, 1, 3}, Space::kShared)});
  const std::array<uint16_t, 1> slots{0};
  SharedAccess clearing{.kind = SharedAccess::Kind::kClear,
                        .block_slots = slots,
                        .block_bytes = stub.launch.shared_bytes()};
  blocks.send(clearing);
  Accessor accessor;
  accessor.warp.launch = &stub.launch;
  const auto run = [&](uint32_t pc, uint32_t stride, Cycle cycle) {
    stub.point_at(0, stride);
    const Execution execution = stub.execution(pc, cycle);
    ResolvedAccess resolved;
    EXPECT_TRUE(resolve(accessor, *execution.instruction, execution.operands, kAllLanes, resolved));
    SharedAccess access{0, &execution, &resolved, cycle};
    unit.send(access);
    return std::pair(access.free_cycle, access.result_cycle);
  };
  const auto load = [&](uint32_t stride, Cycle cycle) { return run(0, stride, cycle); };
  stub.registers[3][4] = 77;
  run(1, 4, 0);
  EXPECT_EQ(load(4, 50), std::pair(Cycle{50 + 4}, Cycle{50 + 26}));
  EXPECT_EQ(stub.registers[2][4], 77);
  EXPECT_EQ(load(16, 100), std::pair(Cycle{100 + 16}, Cycle{100 + 26 + 12}));
  blocks.send(clearing);
  EXPECT_EQ(load(4, 104), std::pair(Cycle{116 + 4}, Cycle{116 + 26}));
  EXPECT_EQ(stub.registers[2][4], 0);
  EXPECT_EQ(counter("shared.conflict_passes"), 6);
}

}  // namespace
}  // namespace warpsim::test
