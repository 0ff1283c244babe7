#include "hardware/chip/placement/checked_placement.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {

CheckedPlacement::CheckedPlacement(ClockDomain& domain, const LoadedPart& part,
                                   const GpuConfig& config)
    : site_(domain, part, {}),
      placement_(site_.make<BlockPlacement>(config.gpu.sms, config.cluster.sms)) {}

uint32_t CheckedPlacement::place(const Block& block, std::span<const Room> rooms, uint64_t cycle) {
  uint32_t sm = 0;
  const bool kept = site_.attempt("place", [&] {
    sm = placement_->place(block, rooms, cycle);
    if (sm == kWait && block.must_start) {
      site_.dismiss(fmt::format("held back block {}, which must start", block.index));
    } else if (sm != kWait && std::ranges::count(rooms, sm, &Room::sm) == 0) {
      site_.dismiss(
          fmt::format("put block {} on SM {}, which has no room for it", block.index, sm));
    }
  });
  return kept ? sm : rooms.front().sm;
}

void CheckedPlacement::on_block_end(uint64_t grid, uint32_t sm, uint64_t cycle) {
  site_.attempt("on_block_end", [&] { placement_->on_block_end(grid, sm, cycle); });
}

}  // namespace warpsim
