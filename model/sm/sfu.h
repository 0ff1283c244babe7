#pragma once

#include "sm/lane_pipeline.h"

namespace warpsim {

/// The special function units of an SM.
class Sfu final : public LanePipeline {
 public:
  Sfu(const sc_core::sc_module_name& name, uint32_t width, uint32_t scheduler_count,
      Counters& counters)
      : LanePipeline(name, width, scheduler_count, "sfu.", counters) {}
};

}  // namespace warpsim
