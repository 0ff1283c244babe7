#pragma once

#include <cstdint>
#include <string_view>

#include "config/gpu_config.h"

namespace warpsim {

/// What one block asks of an SM.
struct BlockDemand {
  uint32_t threads = 0;
  uint32_t registers_per_thread = 0;
  /// Static and dynamic, with its parameters and their header where shared memory holds those.
  uint64_t shared_bytes = 0;
};

/// What it takes of the SM, in the units that are handed out.
struct BlockFootprint {
  uint32_t warps = 0;
  uint32_t registers = 0;
  uint32_t shared_bytes = 0;
};

struct Occupancy {
  /// 0 if the block does not fit, and a launch fails.
  uint32_t blocks_per_sm = 0;
  uint32_t warps_per_sm = 0;
  /// The tightest limit: warps, blocks, registers, shared_memory or threads_per_block. On a tie
  /// the earlier one, since lowering the kernel's demands would then gain nothing.
  std::string_view limited_by;
};

/// The shared memory that the system takes for each block, on top of what the block asks for.
uint32_t system_shared_bytes(const SharedMemoryConfig& shared);

/// A block may be larger than an SM, if the configuration lets it run alone.
uint32_t warp_slots_of(const GpuConfig& config);

// For these two, `demand.threads` must be at least 1.
BlockFootprint footprint_of(const GpuConfig& config, const BlockDemand& demand);
Occupancy occupancy(const GpuConfig& config, const BlockDemand& demand);

}  // namespace warpsim
