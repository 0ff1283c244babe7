#pragma once

#include <vector>

#include "hardware/sm/parts/part_bridge.h"
#include "hardware/sm/tma/copy_pace.h"
#include "support/pool.h"
#include "warpsim/unit_part.h"

namespace warpsim {

/// A user's UnitPart that paces the TMA engine. A copy begins at its result_cycle, and takes as
/// long as the part is held.
class PartPace final : public CopyPace {
 public:
  PartPace(ClockDomain& domain, uint32_t sm, const LoadedPart& part, const GpuConfig& config);

  void ask(const Execution& execution, Cycle cycles, const Answer& answer) override;
  void abort() override { bridge_.abandon_requests(); }

 private:
  struct Job final : UnitRequest {
    [[nodiscard]] std::string name() const override { return mnemonic; }

    std::string mnemonic;
    std::vector<LaneValues> values;
    Answer answer;
    Cycle stock_start = 0;
    Cycle held_cycles = 0;
  };

  void take_free_cycle(Job& job);
  void finish(Job& job, bool trusted);

  LockStep lock_step_;
  Pool<Job> jobs_;
  /// The last free_cycle that the part gave.
  Cycle held_until_ = 0;
  BridgeTo<UnitPart> bridge_;
};

}  // namespace warpsim
