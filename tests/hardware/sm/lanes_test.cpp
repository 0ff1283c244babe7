#include "hardware/sm/registers/register_file.h"
#include "hardware/sm/units/lane_pipeline.h"
#include "harness/module_bench.h"

namespace warpsim::test {
namespace {

class LanesAlone : public ModuleBench {
 protected:
  /// The unit's free and result cycles for an add sent at `cycle`.
  std::pair<Cycle, Cycle> add_at(Cycle cycle, LaneMask lanes = kAllLanes) {
    Execution execution = stub_.execution(0, cycle, lanes);
    EXPECT_EQ(begin_request(scheduler_.socket, execution), tlm::TLM_COMPLETED);
    return {execution.free_cycle, execution.result_cycle};
  }

  void connect(LanePipeline& unit) {
    scheduler_.socket.bind(unit.schedulers);
    elaborate();
  }

  StubInitiator<Execution> scheduler_{"scheduler"};
  StubLaunch stub_{{instruction_of(Opcode::kAdd, {2}, {0, 1})}};
};

using Times = std::pair<Cycle, Cycle>;

TEST_F(LanesAlone, AWarpHoldsEightLanesForFourCyclesAndItsResultTakes24) {
  LanePipeline lanes("lanes", domain_, {Unit::kSp, 8}, 0);
  connect(lanes);
  EXPECT_EQ(add_at(100), Times(104, 124));
  EXPECT_EQ(add_at(102), Times(108, 128));
}

TEST_F(LanesAlone, IdleLanesKeepTheirValuesAndSaveNoTime) {
  LanePipeline lanes("lanes", domain_, {Unit::kSp, 16}, 0);
  connect(lanes);
  stub_.registers[0].fill(3);
  stub_.registers[1].fill(4);
  EXPECT_EQ(add_at(0, 0b10), Times(2, 24));
  EXPECT_THAT(std::vector(stub_.registers[2].begin(), stub_.registers[2].begin() + 3),
              testing::ElementsAre(0, 7, 0));
}

TEST_F(LanesAlone, TwoSfusTakeSixteenCyclesAWarp) {
  const auto units = side_units_of(tesla_);
  LanePipeline sfu("sfu", domain_, *std::ranges::find(units, Unit::kSfu, &PipelineShape::unit), 0);
  connect(sfu);
  EXPECT_EQ(add_at(0), Times(16, 24));
  EXPECT_EQ(counter("sfu.busy_cycles"), 16);
}

/// Four banks, and no time in hand to hide a conflict.
class RegisterFileAlone : public ModuleBench {
 protected:
  enum Pc : uint32_t { kThreeBanks, kOneBank, kTenRows, kWritesRow4 };

  [[nodiscard]] GpuConfig hasty() const {
    GpuConfig config = tesla_;
    config.registers.banks = 4;
    config.registers.read_window_cycles = 1;
    return config;
  }

  static Instruction ten_rows() {
    return instruction_of(Opcode::kMove, {20}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  }

  RegisterFileAlone() {
    scheduler_.socket.bind(file_.schedulers);
    elaborate();
    for (const uint32_t slot : {0U, 1U}) {
      RegisterAccess clearing{
          .kind = RegisterAccess::Kind::kClear, .warp_slot = slot, .program = &stub_.program};
      scheduler_.send(clearing);
    }
  }

  /// When the operands are there.
  Cycle read(Pc pc, Cycle cycle, uint32_t slot = 1, Row* rows = nullptr) {
    RegisterAccess access{
        RegisterAccess::Kind::kRead, slot, &stub_.program.code[pc], cycle, 0, rows};
    scheduler_.send(access);
    return access.cycle;
  }

  StubLaunch stub_{{instruction_of(Opcode::kMultiplyAdd, {3}, {0, 1, 2}),
                    instruction_of(Opcode::kMultiplyAdd, {3}, {0, 4, 8}), ten_rows(),
                    instruction_of(Opcode::kMove, {4}, {0})},
                   2};
  RegisterFile file_{"file", domain_, 0, hasty(), true};
  StubInitiator<RegisterAccess> scheduler_{"scheduler"};
};

TEST_F(RegisterFileAlone, OperandsInOneBankAreReadOneAfterAnother) {
  EXPECT_EQ(read(kThreeBanks, 10), 10);
  EXPECT_EQ(read(kOneBank, 20), 22);
  EXPECT_EQ(counter("registers.conflict_cycles"), 2);
}

TEST_F(RegisterFileAlone, EachRowOfARangeTakesATurnAtItsBank) {
  // Rows 0, 4 and 8 share a bank.
  EXPECT_EQ(read(kTenRows, 10), 12);
  EXPECT_EQ(counter("registers.reads"), 10);
}

TEST_F(RegisterFileAlone, AWriteReachesOnlyItsLanesOfItsWarpAndDmiShowsTheSameRows) {
  Row values;
  values.fill(7);
  RegisterAccess write{
      RegisterAccess::Kind::kWrite, 1, &stub_.program.code[kWritesRow4], 0, 0, &values, 0b100};
  scheduler_.send(write);
  const Row expected{0, 0, 7};
  std::array<Row, 4> rows{};
  read(kOneBank, 10, 1, rows.data());
  EXPECT_EQ(rows, (std::array<Row, 4>{Row{}, expected}));
  read(kOneBank, 20, 0, rows.data());
  EXPECT_EQ(rows, (std::array<Row, 4>{}));
  tlm::tlm_dmi dmi;
  ASSERT_TRUE(scheduler_.socket->get_direct_mem_ptr(write, dmi));
  EXPECT_EQ(reinterpret_cast<const Row*>(dmi.get_dmi_ptr())[4], expected);
}

}  // namespace
}  // namespace warpsim::test
