#include "config/occupancy.h"

#include <algorithm>
#include <limits>

namespace warpsim {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t registers_of_block(const RegisterFileConfig& file, uint64_t warps, uint64_t per_thread) {
  const uint64_t unit = file.allocation_unit;
  if (file.allocation != RegisterAllocation::kPerBlock)
    return warps * round_up(kWarpSize * per_thread, unit);
  return round_up(round_up<uint64_t>(warps, file.warp_granularity) * kWarpSize * per_thread, unit);
}

uint64_t shared_bytes_of_block(const SharedMemoryConfig& shared, uint64_t bytes) {
  return round_up<uint64_t>(bytes + system_shared_bytes(shared), shared.allocation_unit_bytes);
}

uint64_t blocks_by_registers(const RegisterFileConfig& file, uint64_t warps, uint64_t per_thread) {
  if (per_thread == 0) return kUnlimited;
  if (per_thread > file.max_per_thread) return 0;
  if (file.allocation == RegisterAllocation::kPerBlock)
    return file.count / registers_of_block(file, warps, per_thread);
  const uint64_t granularity = file.warp_granularity;
  const uint64_t warps_held = file.count / registers_of_block(file, 1, per_thread);
  return warps_held / granularity * granularity / warps;
}

uint64_t blocks_by_shared_memory(const SharedMemoryConfig& shared, uint64_t bytes) {
  if (bytes > shared.bytes) return 0;
  const uint64_t taken = shared_bytes_of_block(shared, bytes);
  return taken == 0 ? kUnlimited : shared.bytes / taken;
}

}  // namespace

uint32_t system_shared_bytes(const SharedMemoryConfig& shared) {
  // Beside parameters the reserve is their header, which compilers count as the kernel's own.
  return shared.holds_parameters ? 0 : shared.reserved_bytes;
}

uint32_t warp_slots_of(const GpuConfig& config) {
  const uint32_t of_block = divide_up(config.launch.max_threads_per_block, kWarpSize);
  return std::max(config.sm.max_warps, config.launch.oversize_blocks ? of_block : 0);
}

BlockFootprint footprint_of(const GpuConfig& config, const BlockDemand& demand) {
  const uint32_t warps = divide_up(demand.threads, kWarpSize);
  return {warps,
          static_cast<uint32_t>(
              registers_of_block(config.registers, warps, demand.registers_per_thread)),
          static_cast<uint32_t>(shared_bytes_of_block(config.shared, demand.shared_bytes))};
}

Occupancy occupancy(const GpuConfig& config, const BlockDemand& demand) {
  if (demand.threads > config.launch.max_threads_per_block) return {0, 0, "threads_per_block"};
  const uint32_t warps = divide_up(demand.threads, kWarpSize);
  Occupancy result{config.sm.max_warps / warps, 0, "warps"};
  const auto limit = [&result](uint64_t blocks, std::string_view name) {
    if (blocks < result.blocks_per_sm) result = {static_cast<uint32_t>(blocks), 0, name};
  };
  limit(config.sm.max_blocks, "blocks");
  limit(blocks_by_registers(config.registers, warps, demand.registers_per_thread), "registers");
  limit(blocks_by_shared_memory(config.shared, demand.shared_bytes), "shared_memory");
  result.warps_per_sm = result.blocks_per_sm * warps;
  return result;
}

}  // namespace warpsim
