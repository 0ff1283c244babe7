#pragma once

#include <memory>

#include "hardware/engine/part_site.h"
#include "warpsim/block_placement.h"

namespace warpsim {

/// Holds a user's placement to its contract. After a breach, blocks go round robin.
class CheckedPlacement final : public BlockPlacement {
 public:
  CheckedPlacement(ClockDomain& domain, const LoadedPart& part, const GpuConfig& config);

  uint32_t place(const Block& block, std::span<const Room> rooms, uint64_t cycle) override;
  void on_block_end(uint64_t grid, uint32_t sm, uint64_t cycle) override;

 private:
  PartSite site_;
  std::unique_ptr<BlockPlacement> placement_;
};

}  // namespace warpsim
