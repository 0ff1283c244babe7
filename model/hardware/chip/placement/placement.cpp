#include "hardware/chip/placement/placement.h"

#include "hardware/chip/placement/built_in.h"
#include "hardware/chip/placement/checked_placement.h"

namespace warpsim {

std::unique_ptr<BlockPlacement> make_placement(ClockDomain& domain, const GpuConfig& config) {
  if (const LoadedPart* part = part_in(config, "launch.placement"))
    return std::make_unique<CheckedPlacement>(domain, *part, config);
  const std::string& name = config.launch.placement;
  if (name == "least_loaded") return std::make_unique<LeastLoaded>();
  if (name == "packed") return std::make_unique<PackedPlacement>();
  if (name == "pairs") return std::make_unique<PairedPlacement>();
  return nullptr;
}

}  // namespace warpsim
