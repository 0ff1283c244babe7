#pragma once

#include "config/gpu_config.h"
#include "hardware/sm/units/lane_group.h"
#include "probe/wave_writer.h"
#include "rtl/cosim/lane_library.h"
#include "rtl/cosim/settings.h"
#include "rtl/cosim/tally.h"

namespace warpsim::rtl {

/// Throws InputError if a latency of the chip is too short to hold the stock lane.
void check_latencies(const GpuConfig& config);

/// Supplies one chip with lanes from RTL, and counts what they do. It must outlive the chip.
class CoSimulation {
 public:
  /// Throws InputError as check_latencies and LaneLibrary do.
  CoSimulation(Settings settings, const GpuConfig& config);

  /// For the chip's constructor.
  [[nodiscard]] LaneGroupFactory factory();
  /// For a launch that has ended.
  Tally take_tally(const Launch& launch);
  /// What event::RtlClocked gives of each lane.
  [[nodiscard]] std::vector<SignalDeclaration> lane_signals() const;

 private:
  Settings settings_;
  LaneLibrary library_;
  Tallies tallies_;
};

}  // namespace warpsim::rtl
