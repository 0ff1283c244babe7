#pragma once

#include "hardware/sm/units/lane_pipeline.h"
#include "rtl/cosim/vector_folder.h"

namespace warpsim::rtl {

/// A group of SPs in C++, whose work becomes test vectors.
class RecordedLanes final : public LanePipeline {
 public:
  RecordedLanes(const LaneGroupSite& site, VectorFolder& vectors)
      : LanePipeline(site.name, site.domain, {Unit::kSp, site.width}, site.group),
        vectors_(vectors) {}

 private:
  tlm::tlm_sync_enum nb_transport_fw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    vectors_.add(execution);
    return LanePipeline::nb_transport_fw(execution, phase, delay);
  }

  VectorFolder& vectors_;
};

}  // namespace warpsim::rtl
