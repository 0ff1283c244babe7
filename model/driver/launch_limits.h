#pragma once

#include <optional>
#include <string>

#include "config/gpu_config.h"
#include "config/occupancy.h"
#include "execution/fault.h"

namespace warpsim {

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  uint64_t dynamic_shared_bytes = 0;
  /// Its blocks may wait for each other, so all must be resident at once.
  bool cooperative = false;
  /// A thread's, if the kernel's machine code is known; 0 for what the lowered kernel uses.
  uint32_t registers = 0;
  /// The most shared memory, static and dynamic, that the runtime allows this kernel's blocks.
  uint64_t shared_allowance = kNever;
  /// In blocks, if the launch names one.
  std::optional<Dim3> cluster{};
  /// It may have more blocks than every chip with clusters allows.
  bool large_clusters = false;
};

/// Why a launch did not start.
struct Refusal {
  enum class Kind : uint8_t { kShape, kValue, kResources, kCooperativeSize, kClusterSize };
  Kind kind{};
  std::string reason;
};

/// The most shared memory that a block may ask for.
uint32_t shared_bytes_limit(const GpuConfig& config);

/// The most that it has without asking.
uint32_t default_shared_bytes(const GpuConfig& config);

/// The launch's own, except that a block of one thread stands for the one that .reqntid requires.
Dim3 block_of(const Program& program, const LaunchShape& shape);

/// The launch's own, or else the kernel's, or else one block.
Dim3 cluster_of(const Program& program, const LaunchShape& shape);
/// The most blocks that the launch's clusters could have.
uint32_t largest_cluster(const GpuConfig& config, const Program& program, const LaunchShape& shape);
/// The part of check_launch that is about clusters.
std::optional<Refusal> broken_cluster(const GpuConfig& config, const Program& program,
                                      const LaunchShape& shape);
/// How many of its clusters the chip holds at once.
uint32_t resident_clusters(const GpuConfig& config, const Program& program,
                           const LaunchShape& shape);

/// The registers that each thread of the launch takes from its SM.
uint32_t registers_of(const Program& program, const LaunchShape& shape);

/// Counts what the chip itself keeps in a block's shared memory.
BlockDemand demand_of(const GpuConfig& config, const Program& program, const LaunchShape& shape);

/// Residency of a kernel's blocks.
Occupancy occupancy_of(const GpuConfig& config, const Program& program, const LaunchShape& shape);

/// The first limit that a launch breaks, if any. `relaxer` is how this user would relax the chip.
std::optional<Refusal> check_launch(const GpuConfig& config, const Program& program,
                                    const LaunchShape& shape, const char* relaxer = "--relax");

}  // namespace warpsim
