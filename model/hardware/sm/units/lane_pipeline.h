#pragma once

#include <algorithm>

#include "hardware/sm/units/lane_group.h"
#include "hardware/sm/units/unit_table.h"

namespace warpsim {

/// Pipelined lanes that run one warp after another: a group of SPs, or a unit beside them. A warp
/// holds them for 32 / width cycles a pass, however few of its threads are active; its result comes
/// after the instruction's latency.
class LanePipeline : public LaneGroup {
 public:
  LanePipeline(const sc_core::sc_module_name& name, ClockDomain& domain, const PipelineShape& shape,
               uint32_t group);

  void keep_at_hand(HostCache& host) const override;

 protected:
  /// The cycles for which an instruction holds the lanes.
  struct Turn {
    Cycle start = 0;
    uint32_t held_cycles = 0;
  };

  /// Computes the instruction at once.
  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  /// Queues the instruction behind the last, and sets its free and result cycles.
  Turn take_turn(Execution& execution) {
    const Instruction& instruction = *execution.instruction;
    const bool stands_in = shape_.stand_in_cycles != 0 && instruction.unit == Unit::kSpOrSfu;
    const uint32_t held = stands_in
                              ? shape_.stand_in_cycles
                              : cycles_per_pass_ * instruction.passes + instruction.extra_cycles;
    const Cycle start = std::max(execution.cycle, free_cycle_);
    free_cycle_ = start + held;
    execution.free_cycle = start + held - (stands_in ? shape_.stand_in_lead_cycles : 0);
    execution.result_cycle = start + std::max<uint32_t>(instruction.latency_cycles, held);
    ++instructions_;
    busy_cycles_ += held;
    return {start, held};
  }

  /// For lanes that have taken longer than their turns.
  void hold_until(Cycle cycle) {
    if (cycle <= free_cycle_) return;
    busy_cycles_ += cycle - free_cycle_;
    free_cycle_ = cycle;
  }

  /// For lanes that were held for another time than take_turn said.
  void recount_busy_cycles(Cycle said, Cycle held) { busy_cycles_ += held - said; }

  /// See event::OnLanes.
  void tell_probe(const Execution& execution, Turn turn, Cycle result_cycle) const {
    probe_.tell_detail(execution.warp.sm, [this, &execution, turn, result_cycle] {
      return event::OnLanes{execution.work(), shape_.unit, group_,           &execution.operands,
                            execution.lanes,  turn.start,  turn.held_cycles, result_cycle};
    });
  }

  const Probe& probe_;
  uint32_t group_;

 private:
  [[gnu::noinline]] void finish_rare(Execution& execution, Turn turn) const;

  PipelineShape shape_;
  uint32_t cycles_per_pass_;
  Cycle free_cycle_ = 0;

  uint64_t instructions_ = 0;
  uint64_t busy_cycles_ = 0;
};

}  // namespace warpsim
