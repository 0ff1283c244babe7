#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "config/new_instructions.h"
#include "probe/stall.h"

// The units of an SM, and which of them an instruction can go to. The SM builds from these tables,
// and a scheduler knows no more of a unit than they say.
namespace warpsim {

/// What a scheduler issues to. Its socket is bound to them in this order, and any more SP groups
/// share kLanes.
enum class Port : uint8_t {
  kLoadStore,
  kControl,
  kFp64,
  kSfu,
  kCustom,
  kTensor,
  kMultiplier,
  kInteger,
  kLanes
};
inline constexpr size_t kPortCount = static_cast<size_t>(Port::kLanes) + 1;

using PortMask = uint32_t;
constexpr PortMask bit_of(Port port) { return 1U << static_cast<uint32_t>(port); }

/// How a pipeline takes instructions.
struct PipelineShape {
  Unit unit{};
  uint32_t width = kWarpSize;
  /// How long an instruction holds it that the SPs were too busy for.
  uint32_t stand_in_cycles = 0;
  /// The next may be sent this much early, since the SPs can have the slot in which they are free.
  uint32_t stand_in_lead_cycles = 0;
  /// If not 0, the latency of a branch that no lane takes.
  uint32_t untaken_cycles = 0;
};

/// The parameter that may name a module to stand for such a pipeline. Empty if none can.
constexpr std::string_view slot_key_of(Unit unit) {
  switch (unit) {
    case Unit::kSp:
      return "sm.sp_unit";
    case Unit::kInteger:
      return "sm.integer_unit";
    case Unit::kSfu:
      return "sm.sfu_unit";
    case Unit::kFp64:
      return "sm.fp64_unit";
    case Unit::kCustom:
      return "sm.custom_unit";
    case Unit::kTensor:
      return "tensor.unit";
    default:
      return "";
  }
}

/// The pipelines beside the SPs, each of which is its Unit's only choice. An SM has one of each, or
/// one for each of its partitions.
inline std::vector<PipelineShape> side_units_of(const GpuConfig& config) {
  const SmConfig& sm = config.sm;
  std::vector<PipelineShape> shapes{
      {.unit = Unit::kSfu,
       .width = sm.sfu_lanes,
       .stand_in_cycles = sm.sfu_multiply_cycles,
       .stand_in_lead_cycles = std::min(sm.issue_interval_cycles, sm.sfu_multiply_cycles)},
      {.unit = Unit::kFp64, .width = sm.fp64_lanes},
      // On a chip without integer lanes, lowering sends it nothing.
      {.unit = Unit::kInteger, .width = std::max(sm.integer_lanes, 1U)},
      {.unit = Unit::kControl, .untaken_cycles = sm.untaken_branch_cycles},
      {.unit = Unit::kTensor},
  };
  if (has_new_instructions(config))
    shapes.push_back({.unit = Unit::kCustom, .width = sm.custom_lanes});
  return shapes;
}

struct Route {
  /// The instruction goes to the last of these that is free.
  PortMask choices = 0;
  /// What a wait for those is charged to.
  Stall busy{};
  /// It needs the load/store unit to be free as well.
  bool with_load_store = false;
};

/// By Unit.
inline constexpr std::array<Route, kUnitCount> kRoutes = [] {
  using enum Port;
  constexpr PortMask kSp = bit_of(kLanes) | bit_of(kMultiplier);
  return std::to_array<Route>({
      {kSp, Stall::kSpBusy},
      {bit_of(kSfu), Stall::kSfuBusy},
      {bit_of(kFp64), Stall::kFp64Busy},
      {bit_of(kLoadStore), Stall::kLoadStoreBusy},
      {bit_of(kInteger), Stall::kSpBusy},
      {bit_of(kControl), Stall::kBranch},
      {bit_of(kMultiplier), Stall::kSpBusy},
      {bit_of(kInteger) | bit_of(kMultiplier), Stall::kSpBusy},
      {kSp | bit_of(kSfu), Stall::kSpBusy},
      {kSp, Stall::kSpBusy, true},
      {bit_of(kCustom), Stall::kCustomBusy},
      {bit_of(kTensor), Stall::kTensorBusy},
  });
}();

constexpr const Route& route_of(Unit unit) { return kRoutes[static_cast<size_t>(unit)]; }

/// For each set of busy ports, a bit for each Unit that must then wait.
inline constexpr auto kUnitsHeldBy = [] {
  std::array<uint16_t, size_t{1} << kPortCount> table{};
  for (PortMask busy = 0; busy < table.size(); ++busy) {
    for (uint32_t unit = 0; unit < kUnitCount; ++unit) {
      const Route& route = kRoutes[unit];
      if ((route.choices & ~busy) == 0 ||
          (route.with_load_store && (busy & bit_of(Port::kLoadStore)) != 0))
        table[busy] |= static_cast<uint16_t>(1U << unit);
    }
  }
  return table;
}();

}  // namespace warpsim
