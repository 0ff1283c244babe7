#pragma once

#include <memory>
#include <optional>

#include "config/gpu_config.h"
#include "hardware/sm/units/lane_group.h"
#include "probe/wave_writer.h"
#include "rtl/cosim/settings.h"
#include "rtl/cosim/tally.h"

namespace warpsim::rtl {

struct SharedByLanes;
class VectorFolder;

/// Supplies one chip with the lanes that the settings ask for, if any, and counts what they do. It
/// must outlive the chip.
class CoSimulation {
 public:
  /// Throws InputError as LaneLibrary does.
  CoSimulation(Settings settings, const GpuConfig& config);
  ~CoSimulation();

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// For the chip's constructor. Null if it is to have its own lanes.
  [[nodiscard]] LaneGroupFactory factory();
  /// Call when a timed launch has ended. Empty if no lanes are from RTL.
  std::optional<Tally> end_launch(const Launch& launch);
  /// What event::RtlClocked gives of each lane.
  [[nodiscard]] std::vector<SignalDeclaration> lane_signals() const;
  /// As VectorFolder::move_to. The settings must ask for vectors.
  void move_vectors_to(const std::string& folder);
  /// Whether vectors could not be written, which has been reported.
  [[nodiscard]] bool lost_vectors() const;

 private:
  Settings settings_;
  uint32_t sms_per_tpc_;
  uint64_t period_picoseconds_;
  std::unique_ptr<SharedByLanes> lanes_;
  std::unique_ptr<VectorFolder> vectors_;
};

}  // namespace warpsim::rtl
