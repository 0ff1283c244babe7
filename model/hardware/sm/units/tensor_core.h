#pragma once

#include <memory>

#include "hardware/protocol/sm_payloads.h"
#include "hardware/sm/load_store/issue_queue.h"
#include "hardware/sm/units/lane_pipeline.h"

namespace warpsim {

/// What a tensor core has besides its pipeline: a way to shared memory, and a queue of wgmma.
class TensorFeed {
 public:
  OneWaySocket<SharedAccess> shared{"shared"};

 protected:
  TensorFeed(const TensorCoreConfig& config, Counters& counters);

  /// Reads the tiles of a wgmma, and moves its cycle on if the banks cannot keep up. If a
  /// descriptor is bad, it sets the fault and clears the lanes.
  void take_in(Execution& execution);
  /// Given the pipeline's free_cycle, lets the scheduler go on while the queue has room.
  void queue(Execution& execution, Cycle issued);

 private:
  uint32_t issue_cycles_;
  IssueQueue queue_;
  std::unique_ptr<MatrixTiles> tiles_;
  uint64_t multiplies_ = 0;
};

/// Runs mma and wgmma, one after another. `Pipeline` is a LanePipeline, or one with a user's part.
template <class Pipeline>
class TensorCore final : public Pipeline, public TensorFeed {
 public:
  template <class... Arguments>
  TensorCore(const sc_core::sc_module_name& name, const TensorCoreConfig& config,
             Counters& counters, Arguments&&... arguments)
      : Pipeline(name, std::forward<Arguments>(arguments)...), TensorFeed(config, counters) {}

 private:
  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    const Cycle issued = execution.cycle;
    take_in(execution);
    const tlm::tlm_sync_enum answer = Pipeline::nb_transport_fw(execution, phase, delay);
    if (answer != tlm::TLM_ACCEPTED && execution.instruction->product.of_warpgroup)
      queue(execution, issued);
    return answer;
  }
};

}  // namespace warpsim
