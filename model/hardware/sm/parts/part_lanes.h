#pragma once

#include "hardware/sm/parts/part_bridge.h"
#include "hardware/sm/units/lane_pipeline.h"
#include "support/pool.h"
#include "warpsim/unit_part.h"

namespace warpsim {

/// Lanes that are a user's UnitPart. The stock lanes work beside it, to check it and to finish what
/// it has if it is dismissed.
class PartLanes : public LanePipeline {
 public:
  PartLanes(const sc_core::sc_module_name& name, const LaneGroupSite& site,
            const PipelineShape& shape, const LoadedPart& part, const GpuConfig& config);

  void finish(Cycle cycle) override;

 protected:
  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

 private:
  struct Job final : UnitRequest {
    [[nodiscard]] std::string name() const override;

    /// Null once the scheduler has its result.
    Execution* execution = nullptr;
    /// The stock lanes' answer.
    Turn turn;
    Cycle stock_free_cycle = 0;
    Cycle stock_result_cycle = 0;
    std::vector<Row> source_rows;
    std::vector<Row> result_rows;
    /// What the request's spans show.
    std::vector<LaneValues> values;
  };

  Job& prepare(Execution& execution);
  static void copy_operands(Job& job);
  void take_free_cycle(Job& job, Cycle earliest);
  void take_result(Job& job, Cycle earliest);
  void compare_with_stock(const Job& job);
  void answer_free(Job& job);
  void answer_result(Job& job);

  LockStep lock_step_;
  Pool<Job> jobs_;
  /// The last free_cycle that the part gave.
  Cycle held_until_ = 0;
  /// The requests that it holds are no longer waited for.
  bool finishing_ = false;
  BridgeTo<UnitPart> bridge_;
};

}  // namespace warpsim
