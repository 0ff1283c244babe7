#include "rtl/cosim/scout.h"

#include "rtl/cosim/lane_library.h"

namespace warpsim::rtl {

std::optional<uint32_t> Scout::run(LockStep& check, Cycle cycle) {
  // With nothing to compute, one beat still shows the depth.
  const LaneMask threads = check.checked_lanes() != 0 ? check.checked_lanes() : lane_bit(0);
  LaneMask unsent = threads;
  LaneMask unanswered = threads;
  uint32_t depth = 0;
  LaneInputs inputs{.cycle = cycle};
  for (Cycle answered = cycle; unanswered != 0; ++inputs.cycle) {
    inputs.valid = unsent != 0;
    inputs.tag = next_tag_;
    if (inputs.valid) check.drive(lowest(unsent), inputs);
    const LaneOutputs outputs = lane_->clock(inputs);
    if (unanswered == threads && unsent != threads) ++depth;
    if (inputs.valid && outputs.ready) {
      unsent &= unsent - 1;
      ++next_tag_;
    }
    // It may take its time to be ready, and again to answer.
    if (outputs.failed != LaneOutputs::Failed::kNever || (outputs.valid && unanswered == unsent) ||
        inputs.cycle - answered > Cycle{2} * kMostWaitCycles) {
      reset(*lane_, cycle);
      lane_->take_failure();
      return {};
    }
    if (!outputs.valid) continue;
    check.take(lowest(unanswered), outputs);
    unanswered &= unanswered - 1;
    answered = inputs.cycle;
  }
  return depth;
}

}  // namespace warpsim::rtl
