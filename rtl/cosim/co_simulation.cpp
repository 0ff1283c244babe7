#include "rtl/cosim/co_simulation.h"

#include <fmt/format.h>

#include <utility>

#include "rtl/cosim/sp_lanes_rtl.h"
#include "support/error.h"

namespace warpsim::rtl {

void check_latencies(const GpuConfig& config) {
  const uint32_t beats = kWarpSize / config.sm.lane_group_width;
  for (size_t i = 0; i < kCostClassCount; ++i) {
    const OperationCost& cost = config.cost(static_cast<CostClass>(i));
    const Unit unit = config.unit_of(static_cast<CostClass>(i));
    const bool elsewhere = unit != Unit::kSp && unit <= Unit::kControl;
    if (elsewhere || cost.latency_cycles >= beats + kStockDepth) continue;
    throw InputError(fmt::format(
        "with --rtl, ops.{}.latency_cycles ({}) must be at least {}: the RTL lane is {} deep, and "
        "with sm.lane_group_width {} a warp takes {} beats",
        kCostClasses[i].name, cost.latency_cycles, beats + kStockDepth, kStockDepth,
        config.sm.lane_group_width, beats));
  }
}

CoSimulation::CoSimulation(Settings settings, const GpuConfig& config)
    : settings_(std::move(settings)), library_(settings_.library) {
  check_latencies(config);
}

LaneGroupFactory CoSimulation::factory() {
  return [this](const LaneGroupSite& site) -> std::unique_ptr<LaneGroup> {
    if (!settings_.covers(site.sm)) return nullptr;
    return std::make_unique<SpLanesRtl>(site, library_, settings_.count_mismatches, tallies_);
  };
}

Tally CoSimulation::take_tally(const Launch& launch) {
  Tally tally = tallies_.take(launch);
  tally.lane = std::filesystem::path(settings_.library).stem();
  return tally;
}

std::vector<SignalDeclaration> CoSimulation::lane_signals() const {
  std::vector<SignalDeclaration> all;
  for (const auto& [scope, name, bits] : library_.make()->signals())
    all.push_back({scope, name, bits});
  return all;
}

}  // namespace warpsim::rtl
