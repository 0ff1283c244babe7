#pragma once

#include <cstdint>
#include <string_view>

#include "config/gpu_config.h"

namespace warpsim {

/// What one block asks of an SM.
struct BlockDemand {
  uint32_t threads = 0;
  uint32_t registers_per_thread = 0;
  /// Everything that it keeps in shared memory, the chip's own share included.
  uint64_t shared_bytes = 0;
};

struct Occupancy {
  /// 0 if the block does not fit, and a launch fails.
  uint32_t blocks_per_sm = 0;
  uint32_t warps_per_sm = 0;
  /// The tightest limit: warps, blocks, registers, shared_memory or threads_per_block. On a tie
  /// the earlier one, since lowering the kernel's demands would then gain nothing.
  std::string_view limited_by;
};

/// `demand.threads` must be at least 1.
Occupancy occupancy(const GpuConfig& config, const BlockDemand& demand);

}  // namespace warpsim
