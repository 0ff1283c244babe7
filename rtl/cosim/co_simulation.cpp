#include "rtl/cosim/co_simulation.h"

#include <fmt/format.h>

#include <utility>

#include "rtl/cosim/recorded_lanes.h"
#include "rtl/cosim/sp_lanes_rtl.h"

namespace warpsim::rtl {

CoSimulation::CoSimulation(Settings settings, const GpuConfig& config)
    : settings_(std::move(settings)),
      sms_per_tpc_(config.cluster.sms),
      period_picoseconds_(wave_period_picoseconds(config.gpu.clock_mhz)) {
  if (settings_.enabled()) {
    lanes_ = std::make_unique<SharedByLanes>(
        SharedByLanes{LaneLibrary(settings_.library), settings_.count_mismatches});
  }
  if (!settings_.vectors.empty()) vectors_ = std::make_unique<VectorFolder>(settings_.vectors);
}

CoSimulation::~CoSimulation() = default;

LaneGroupFactory CoSimulation::factory() {
  if (!lanes_ && !vectors_) return nullptr;
  return [this](const LaneGroupSite& site) -> std::unique_ptr<LaneGroup> {
    if (!settings_.covers(site.sm)) return nullptr;
    if (!lanes_) return std::make_unique<RecordedLanes>(site, *vectors_);
    // It has the name of its scope in a wave.
    const LaneSetup setup{
        fmt::format("tpc{}.sm{}.rtl.{}", site.sm / sms_per_tpc_, site.sm, site.name),
        period_picoseconds_};
    return std::make_unique<SpLanesRtl>(site, setup, *lanes_, vectors_.get());
  };
}

std::optional<Tally> CoSimulation::end_launch(const Launch& launch) {
  if (vectors_) vectors_->flush();
  if (!lanes_) return {};
  Tally tally = lanes_->tallies.take(launch);
  tally.lane = std::filesystem::path(settings_.library).stem();
  return tally;
}

std::vector<SignalDeclaration> CoSimulation::lane_signals() const {
  if (!lanes_) return {};
  return LaneArray::signals(*lanes_->library.make());
}

void CoSimulation::move_vectors_to(const std::string& folder) { vectors_->move_to(folder); }

bool CoSimulation::lost_vectors() const { return vectors_ && vectors_->failed(); }

}  // namespace warpsim::rtl
