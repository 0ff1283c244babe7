#include "hardware/sm/units/tensor_core.h"

#include <algorithm>

namespace warpsim {

TensorFeed::TensorFeed(const TensorCoreConfig& config, Counters& counters)
    : issue_cycles_(config.group_issue_cycles), queue_(config.queue_entries - 1) {
  counters.add("tensor.multiplies", multiplies_, "multiply-adds",
               "Of the matrix products, without the zeros of a sparse one");
}

void TensorFeed::take_in(Execution& execution) {
  const Instruction& instruction = *execution.instruction;
  const MatrixProduct& product = instruction.product;
  execution.wait = Stall::kTensor;
  if (execution.lanes == 0) return;
  multiplies_ += product.multiplies();
  if (!product.of_warpgroup) return;

  if (!tiles_) tiles_ = std::make_unique<MatrixTiles>();
  SharedAccess read{.warp_slot = execution.warp.slot,
                    .execution = &execution,
                    .cycle = execution.cycle,
                    .kind = SharedAccess::Kind::kTiles,
                    .tiles = tiles_.get()};
  shared.send(read);
  execution.operands.tiles = tiles_.get();
  // It multiplies as the tiles come, and cannot end before the last has.
  execution.cycle =
      std::max(execution.cycle + instruction.passes, read.free_cycle) - instruction.passes;
  if (!read.beyond) return;
  const Launch& launch = *execution.warp.launch;
  execution.fault = std::make_shared<Fault>(as_bad_descriptor(
      launch.fault_of({}, execution.warp, instruction, 0), *read.beyond, launch.shared_bytes()));
  execution.lanes = 0;
}

void TensorFeed::queue(Execution& execution, Cycle issued) {
  execution.free_cycle =
      std::max(issued + issue_cycles_, queue_.push({execution.free_cycle}).cycle);
}

}  // namespace warpsim
