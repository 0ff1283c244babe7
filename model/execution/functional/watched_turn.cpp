#include "execution/functional/block_runner.h"
#include "execution/operands.h"
#include "isa/new_instruction.h"

namespace warpsim {

// The runner's way for a watcher, which is kept apart so that other runs pay nothing for it.

Warp::Status BlockRunner::run_watched_turn(Place& place, Warp& warp) {
  Row* registers = registers_of(place, warp).data();
  Operands operands;
  Warp::Status status = Warp::Status::kRunning;
  for (uint32_t i = 0; i < kTurnInstructions && status == Warp::Status::kRunning; ++i) {
    const Instruction& instruction = warp.instruction();
    if (instruction.record.gathered) {
      gather(instruction, registers, operands);
    } else {
      bind_operands(instruction, registers, launch_.uniforms.data(), operands);
    }
    const LaneMask active = warp.active();
    LaneMask lanes = enabled_lanes(instruction, registers, active);
    status = warp.step(instruction, operands, lanes,
                       instruction.record.needs_warp_state ? first_cycle_ + elapsed() : 0);
    ++outcome.warp_instructions;
    outcome.thread_instructions += count_of(lanes);
    const WarpStep step{place.number,
                        warp,
                        instruction,
                        operands,
                        active,
                        lanes,
                        place.local[warp.id().index_in_block]};
    const bool served = watcher_->before(step);
    if (status == Warp::Status::kFaulted ||
        (!served && !execute(place, warp, instruction, operands, lanes)))
      return Warp::Status::kFaulted;
    if (instruction.record.gathered) scatter_results(instruction, operands, registers, lanes);
    watcher_->after(step);
    // As in any turn, so that the warps stay as nearly in step.
    if (instruction.destination_count != 0 && is_memory(instruction.operation.opcode) &&
        access_.global != 0)
      break;
  }
  return status;
}

bool BlockRunner::execute(Place& place, const Warp& warp, const Instruction& instruction,
                          Operands& operands, LaneMask lanes) {
  const Opcode opcode = instruction.operation.opcode;
  if (instruction.routine != nullptr) {
    instruction.routine(instruction.operation, operands, lanes);
  } else if (is_memory(opcode)) {
    return access_memory(place, warp, instruction, operands, lanes);
  } else if (opcode == Opcode::kNew) {
    compute_new(*launch_.program, instruction, operands, lanes);
  } else if (is_product(opcode) && lanes != 0) {
    accessor_.warp = warp.id();
    return multiply(place, instruction, operands);
  }
  return true;
}

}  // namespace warpsim
