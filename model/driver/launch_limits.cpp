#include "driver/launch_limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "config/load.h"

namespace warpsim {
namespace {

/// What current GPUs let a block have.
constexpr uint32_t kModernSharedBytes = 227 << 10;

struct Limit {
  const char* what;
  uint64_t value;
  uint64_t most;
  Refusal::Kind kind = Refusal::Kind::kShape;
};

uint64_t shared_bytes_of(const Program& program, const LaunchShape& shape) {
  return std::min(shape.dynamic_shared_bytes, kNever / 2) + program.static_shared_bytes;
}

/// How many of the launch's blocks each GPC holds.
std::vector<uint32_t> room_of_gpcs(const GpuConfig& config, const Program& program,
                                   const LaunchShape& shape) {
  const uint32_t blocks_per_sm = occupancy_of(config, program, shape).blocks_per_sm;
  std::vector<uint32_t> room(config.gpcs());
  for (uint32_t sm = 0; sm < config.gpu.sms; ++sm) room[config.gpc_of(sm)] += blocks_per_sm;
  return room;
}

std::optional<Refusal> first_broken(const GpuConfig& config, const Program& program,
                                    const LaunchShape& shape) {
  using Kind = Refusal::Kind;
  const LaunchConfig& launch = config.launch;
  const uint64_t shared = shared_bytes_of(program, shape);
  const auto limits = std::to_array<Limit>({
      {"blockDim.z", shape.block.z, launch.max_block_z},
      {"threads in a block", shape.block.volume(), launch.max_threads_per_block},
      {"blockDim.x", shape.block.x, launch.max_block_xy},
      {"blockDim.y", shape.block.y, launch.max_block_xy},
      {"gridDim.x", shape.grid.x, launch.max_grid_x},
      {"gridDim.y", shape.grid.y, launch.max_grid_y},
      {"gridDim.z", shape.grid.z, launch.max_grid_z},
      {"bytes of shared memory", shared, shared_bytes_limit(config), Kind::kValue},
      {"bytes of parameters", program.parameter_bytes, launch.max_parameter_bytes, Kind::kValue},
      {"bytes of local memory", program.local_bytes, launch.max_local_bytes, Kind::kResources},
  });
  for (const Limit& limit : limits) {
    if (limit.value <= limit.most) continue;
    return Refusal{limit.kind, fmt::format("{}: {}, but the limit on {} is {}", limit.what,
                                           limit.value, config.gpu.name, limit.most)};
  }
  if (shared > shape.shared_allowance) {
    return Refusal{Kind::kValue,
                   fmt::format("bytes of shared memory: {}, but the kernel has {} until "
                               "cudaFuncSetAttribute asks for more",
                               shared, shape.shared_allowance)};
  }
  const Occupancy fit = occupancy_of(config, program, shape);

  const uint64_t together = shape.cooperative ? resident_clusters(config, program, shape) *
                                                    cluster_of(program, shape).volume()
                                              : 0;
  if (together != 0 && shape.grid.volume() > together) {
    return Refusal{Kind::kCooperativeSize,
                   fmt::format("a cooperative launch of {} blocks, but {} holds {} at once",
                               shape.grid.volume(), config.gpu.name, together)};
  }
  if (fit.blocks_per_sm != 0) return broken_cluster(config, program, shape);
  return Refusal{Kind::kResources,
                 fmt::format("a block of {} threads, with {} registers each and {} bytes of shared "
                             "memory, does not fit "
                             "an SM of {}; the limit is {}",
                             shape.block.volume(), registers_of(program, shape), shared,
                             config.gpu.name, fit.limited_by)};
}

/// What the kernel itself says of its blocks.
std::optional<Refusal> broken_bound(const Program& program, const Dim3& block) {
  const std::array extents{block.x, block.y, block.z};
  if (program.required_block && extents != *program.required_block) {
    return Refusal{Refusal::Kind::kValue,
                   fmt::format("the block is {}, but its .reqntid is {}", fmt::join(extents, ","),
                               fmt::join(*program.required_block, ","))};
  }
  if (program.max_threads_per_block == 0 || block.volume() <= program.max_threads_per_block)
    return std::nullopt;
  return Refusal{Refusal::Kind::kValue,
                 fmt::format("threads in a block: {}, but its __launch_bounds__ is {}",
                             block.volume(), program.max_threads_per_block)};
}

}  // namespace

uint32_t shared_bytes_limit(const GpuConfig& config) {
  const SharedMemoryConfig& shared = config.shared;
  return std::max(shared.bytes - std::min(shared.bytes, system_shared_bytes(shared)),
                  config.launch.oversize_blocks ? kModernSharedBytes : 0);
}

uint32_t default_shared_bytes(const GpuConfig& config) {
  const uint32_t limit = shared_bytes_limit(config);
  return config.shared.block_bytes != 0 ? std::min(config.shared.block_bytes, limit) : limit;
}

Dim3 block_of(const Program& program, const LaunchShape& shape) {
  const Dim3& asked = shape.block;
  if (!program.required_block || asked.x != 1 || asked.y != 1 || asked.z != 1) return asked;
  const auto [x, y, z] = *program.required_block;
  return {x, y, z};
}

uint32_t registers_of(const Program& program, const LaunchShape& shape) {
  if (shape.registers != 0) return shape.registers;
  return program.first_registers != 0 ? std::min(program.first_registers, program.registers)
                                      : program.registers;
}

Dim3 cluster_of(const Program& program, const LaunchShape& shape) {
  const auto [x, y, z] = program.required_cluster.value_or(std::array{1U, 1U, 1U});
  return shape.cluster.value_or(Dim3{x, y, z});
}

uint32_t largest_cluster(const GpuConfig& config, const Program& program,
                         const LaunchShape& shape) {
  constexpr uint32_t kPortableBlocks = 8;
  return std::min({shape.large_clusters ? kMaxClusterBlocks : kPortableBlocks,
                   program.max_cluster_blocks != 0 ? program.max_cluster_blocks : kMaxClusterBlocks,
                   std::ranges::max(room_of_gpcs(config, program, shape))});
}

std::optional<Refusal> broken_cluster(const GpuConfig& config, const Program& program,
                                      const LaunchShape& shape) {
  const Dim3 cluster = cluster_of(program, shape);
  const std::array extents{cluster.x, cluster.y, cluster.z};
  const auto refusal = [&extents](const std::string& reason) {
    return Refusal{Refusal::Kind::kClusterSize,
                   fmt::format("the cluster is {}, but {}", fmt::join(extents, ","), reason)};
  };
  if (program.required_cluster && extents != *program.required_cluster)
    return refusal(
        fmt::format("its __cluster_dims__ is {}", fmt::join(*program.required_cluster, ",")));
  if (program.needs_cluster && !program.required_cluster && !shape.cluster)
    return refusal("the kernel wants the launch to name one");
  if (std::ranges::min(extents) == 0 || shape.grid.x % cluster.x != 0 ||
      shape.grid.y % cluster.y != 0 || shape.grid.z % cluster.z != 0)
    return refusal("the grid is no multiple of that");
  if (cluster.volume() == 1) return std::nullopt;
  const uint32_t most = largest_cluster(config, program, shape);
  if (cluster.volume() <= most) return std::nullopt;
  return refusal(
      fmt::format("this kernel's can have at most {} blocks on {}", most, config.gpu.name));
}

uint32_t resident_clusters(const GpuConfig& config, const Program& program,
                           const LaunchShape& shape) {
  uint64_t clusters = 0;
  for (const uint32_t room : room_of_gpcs(config, program, shape))
    clusters += room / std::max<uint64_t>(cluster_of(program, shape).volume(), 1);
  return low_word(clusters);
}

BlockDemand demand_of(const GpuConfig& config, const Program& program, const LaunchShape& shape) {
  const uint64_t parameters =
      config.shared.holds_parameters ? config.shared.reserved_bytes + program.parameter_bytes : 0;
  return {low_word(block_of(program, shape).volume()), registers_of(program, shape),
          shared_bytes_of(program, shape) + parameters};
}

Occupancy occupancy_of(const GpuConfig& config, const Program& program, const LaunchShape& shape) {
  const BlockDemand demand = demand_of(config, program, shape);
  const uint32_t threads = demand.threads;
  const uint64_t shared = shared_bytes_of(program, shape);
  Occupancy fit = occupancy(config, demand);
  if (fit.blocks_per_sm == 0 && config.launch.oversize_blocks &&
      threads <= config.launch.max_threads_per_block && shared <= shared_bytes_limit(config)) {
    fit = {1, divide_up(threads, kWarpSize), fit.limited_by};
  }
  return fit;
}

std::optional<Refusal> check_launch(const GpuConfig& config, const Program& program,
                                    const LaunchShape& shape, const char* relaxer) {
  const auto is_empty = [](const Dim3& size) { return std::min({size.x, size.y, size.z}) == 0; };
  if (is_empty(shape.grid)) return Refusal{Refusal::Kind::kShape, "the grid is empty"};
  if (is_empty(shape.block)) return Refusal{Refusal::Kind::kShape, "the block is empty"};
  LaunchShape actual = shape;
  actual.block = block_of(program, shape);
  if (std::optional<Refusal> bound = broken_bound(program, actual.block)) return bound;
  std::optional<Refusal> refusal = first_broken(config, program, actual);
  if (refusal) {
    GpuConfig relaxed = config;
    relax(relaxed);
    if (!first_broken(relaxed, program, actual))
      refusal->reason += fmt::format(" ({} lifts it)", relaxer);
  }
  return refusal;
}

}  // namespace warpsim
