#include "sm/register_file.h"

#include <algorithm>

namespace warpsim {

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, const RegisterFileConfig& config,
                           uint32_t scheduler_count, Counters& counters)
    : sc_module(name),
      schedulers("scheduler", scheduler_count),
      config_(config),
      bank_free_cycles_(config.banks) {
  for (auto& socket : schedulers) socket.bind(static_cast<Target<RegisterAccess>&>(*this));
  counters.add("registers.reads", reads_, "warp-wide operands", "Read from the banks");
  counters.add("registers.writes", writes_, "warp-wide operands", "Written to the banks");
  counters.add("registers.conflict_cycles", conflict_cycles_, "cycles",
               "Delay from operands that shared a bank");
}

Row* RegisterFile::partition(const Launch& launch) {
  rows_per_warp_ = launch.program->rows_per_warp();
  banked_rows_ = launch.program->registers;
  uniforms_ = launch.uniforms.data();
  rows_.resize(rows_per_warp_ * launch.blocks_per_sm * launch.warps_per_block());
  return rows_.data();
}

void RegisterFile::b_transport(RegisterAccess& access, sc_core::sc_time& /*delay*/) {
  const Instruction& instruction = *access.instruction;
  if (access.kind == RegisterAccess::Kind::kWriteBack) {
    for (const uint32_t row : instruction.destinations()) writes_ += row < banked_rows_ ? 1 : 0;
    return;
  }
  access.lanes = bind_operands(instruction, &rows_[access.warp_slot * rows_per_warp_], uniforms_,
                               access.lanes, *access.operands);

  Cycle collected = access.cycle + config_.read_window_cycles;
  for (const Operand source : instruction.sources()) {
    if (source.uniform || source.index >= banked_rows_) continue;
    Cycle& free_cycle = bank_free_cycles_[(source.index + access.warp_slot) & (config_.banks - 1)];
    free_cycle = std::max(free_cycle, access.cycle) + 1;
    collected = std::max(collected, free_cycle);
    ++reads_;
  }
  const Cycle delay = collected - config_.read_window_cycles - access.cycle;
  conflict_cycles_ += delay;
  access.cycle += delay;
}

}  // namespace warpsim
