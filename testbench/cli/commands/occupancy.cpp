#include "cli/commands/occupancy.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace warpsim::cli {

int print_occupancy(const GpuOptions& options, const BlockDemand& demand, bool as_json) {
  const GpuConfig config = options.load();
  const Occupancy fit = occupancy(config, demand);
  const double share = static_cast<double>(fit.warps_per_sm) / config.sm.max_warps;
  if (as_json) {
    const nlohmann::ordered_json json{{"blocks_per_sm", fit.blocks_per_sm},
                                      {"warps_per_sm", fit.warps_per_sm},
                                      {"occupancy", share},
                                      {"limited_by", fit.limited_by}};
    fmt::print("{}\n", json.dump());
  } else if (fit.blocks_per_sm == 0) {
    fmt::print("{}: 0 blocks per SM, so the launch fails; limited by {}\n", config.gpu.name,
               fit.limited_by);
  } else {
    fmt::print("{}: {} blocks per SM, {} of {} warps ({:.0f}%), limited by {}\n", config.gpu.name,
               fit.blocks_per_sm, fit.warps_per_sm, config.sm.max_warps, 100 * share,
               fit.limited_by);
  }
  return 0;
}

}  // namespace warpsim::cli
