#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "config/energy.h"
#include "config/loaded_part.h"
#include "config/operation_costs.h"
#include "support/units.h"

// A chip as plain data. *parameters.cpp give each field its key, range and meaning.
namespace warpsim {

struct ChipConfig {
  std::string name;
  uint32_t compute_major = 0;
  uint32_t compute_minor = 0;
  uint32_t sms = 0;
  uint32_t clock_mhz = 0;
  uint32_t memory_mib = 0;

  /// The 90 of sm_90.
  [[nodiscard]] uint32_t capability() const { return 10 * compute_major + compute_minor; }
  [[nodiscard]] uint64_t memory_bytes() const { return uint64_t{memory_mib} << 20; }
};

/// SMs that share caches and a link to memory: a TPC.
struct ClusterConfig {
  uint32_t sms = 0;
  uint32_t link_bytes_per_cycle = 0;
  uint32_t response_bytes_per_cycle = 0;
  bool link_per_sm = false;
};

enum class ThreadModel : uint8_t { kStack, kIndependent };

struct OwnPolicy;

struct SmConfig {
  uint32_t lanes = 0;
  uint32_t lane_group_width = 0;
  uint32_t integer_lanes = 0;
  uint32_t sfu_lanes = 0;
  uint32_t sfu_multiply_cycles = 0;
  uint32_t fp64_lanes = 0;
  uint32_t custom_lanes = 0;
  bool partitioned = false;
  bool fp64_stops_issue = false;
  bool memory_holds_lanes = false;
  bool truncating_arithmetic = false;
  uint32_t schedulers = 0;
  std::string scheduler;
  std::string scheduler_module;
  std::string sp_unit;
  std::string integer_unit;
  std::string sfu_unit;
  std::string fp64_unit;
  std::string custom_unit;
  std::string instructions;
  uint32_t two_level_active_warps = 0;
  uint32_t policy_argument = 0;
  uint32_t issue_width = 0;
  uint32_t issue_interval_cycles = 0;
  uint32_t warp_issue_interval_cycles = 0;
  uint32_t guard_cycles = 0;
  uint32_t bypass_cycles = 0;
  uint32_t untaken_branch_cycles = 0;
  uint32_t barrier_interval_cycles = 0;
  uint32_t prefetch_lines = 0;
  ThreadModel thread_model{};
  uint32_t max_warps = 0;
  uint32_t max_blocks = 0;
  /// Not a parameter: a policy that a platform hands over in code, in place of `scheduler`.
  std::shared_ptr<const OwnPolicy> own_policy;

  [[nodiscard]] uint32_t lane_groups() const { return lanes / lane_group_width; }
  /// How many an SM has of each unit beside the SPs and the load/store unit.
  [[nodiscard]] uint32_t partitions() const { return partitioned ? schedulers : 1; }
};

enum class RegisterAllocation : uint8_t { kPerBlock, kPerWarp };

struct RegisterFileConfig {
  uint32_t count = 0;
  uint32_t max_per_thread = 0;
  uint32_t predicates = 0;
  uint32_t address_registers = 0;
  RegisterAllocation allocation{};
  uint32_t allocation_unit = 0;
  uint32_t warp_granularity = 0;
  uint32_t banks = 0;
  uint32_t read_ports = 0;
  uint32_t read_window_cycles = 0;
  uint32_t operand_collectors = 0;
  std::string module;
};

enum class BankRule : uint8_t { kHalfWarp, kWarp, kPairs };

struct SharedMemoryConfig {
  uint32_t bytes = 0;
  uint32_t block_bytes = 0;
  bool in_l1 = false;
  uint32_t allocation_unit_bytes = 0;
  uint32_t reserved_bytes = 0;
  bool holds_parameters = false;
  uint32_t banks = 0;
  BankRule bank_rule{};
  uint32_t pass_cycles = 0;
  uint32_t replay_cycles = 0;
  uint32_t operand_cycles = 0;
  uint32_t atomic_cycles = 0;
  uint32_t atomic_loop_cycles = 0;
  uint32_t latency_cycles = 0;
};

enum class CoalescingRule : uint8_t { kInOrder, kSegments, kLines, kSectors };

struct LoadStoreConfig {
  uint32_t lanes = 0;
  uint32_t store_data_cycles = 0;
  CoalescingRule coalescing{};
  uint32_t issue_queue_entries = 0;
  uint32_t issue_interval_cycles = 0;
  uint32_t queue_entries = 0;
  uint32_t max_outstanding = 0;
  uint32_t latency_cycles = 0;
  uint32_t constant_latency_cycles = 0;
  uint32_t constant_replay_cycles = 0;
  uint32_t fence_cycles = 0;
  uint32_t fills_per_cycle = 0;
  uint32_t fence_interval_cycles = 0;
  uint32_t copy_wait_cycles = 0;
  uint32_t phase_wake_cycles = 0;
  uint32_t phase_timeout_cycles = 0;
};

struct TensorCoreConfig {
  uint32_t multiplies_per_cycle = 0;
  uint32_t register_cycles = 0;
  uint32_t latency_cycles = 0;
  uint32_t step_cycles = 0;
  uint32_t fp64_multiplies_per_cycle = 0;
  uint32_t fp64_latency_cycles = 0;
  uint32_t fp64_step_cycles = 0;
  uint32_t group_least_cycles = 0;
  uint32_t group_latency_cycles = 0;
  uint32_t group_fetch_cycles = 0;
  uint32_t group_issue_cycles = 0;
  uint32_t queue_entries = 0;
  std::string unit;
};

/// The tensor memory accelerator, which makes bulk copies.
struct TmaConfig {
  uint32_t queue_entries = 0;
  uint32_t latency_cycles = 0;
  uint32_t load_bytes_per_cycle = 0;
  uint32_t store_bytes_per_cycle = 0;
  uint32_t store_latency_cycles = 0;
  uint32_t max_outstanding = 0;
  std::string unit;
};

inline constexpr uint32_t kMaxClusterBlocks = 16;

/// SMs on which the blocks of a cluster can run together, and the network between them.
struct GpcConfig {
  uint32_t sms = 0;
  uint32_t latency_cycles = 0;
  uint32_t access_cycles = 0;
  uint32_t bytes_per_cycle = 0;
  uint32_t header_bytes = 0;
  uint32_t cpcs = 0;
  uint32_t cpc_bytes_per_cycle = 0;

  /// From an SM to its CPC's uplink, or from there to another SM.
  [[nodiscard]] uint32_t hop_cycles() const { return divide_up(latency_cycles, 2U); }
};

struct CacheConfig {
  uint32_t bytes = 0;
  uint32_t ways = 0;
  uint32_t latency_cycles = 0;
  bool hashed = false;
  uint32_t bytes_per_cycle = 0;
  uint32_t queue_entries = 0;
  uint32_t max_misses = 0;
  uint32_t fetch_bytes = kLineBytes;
  uint32_t lookups_per_cycle = 1;
  uint32_t prefetch_lines = 0;
  /// Not a parameter: a prefetch stays in the page of the access that caused it.
  uint32_t prefetch_page_bytes = 1U << 21;
  // Of L1.
  bool write_through = false;
  uint32_t protected_ways = 0;
  uint32_t lent_parts = 1;
  uint32_t merged_write_lines = 0;
  std::string hash_masks{};
  // Of L2.
  uint32_t far_cycles = 0;
  uint32_t far_bytes_per_cycle = 0;
  uint32_t partial_ways = 0;
  uint32_t write_bytes_per_cycle = 0;
  uint32_t least_write_bytes = 0;
  uint32_t merge_cycles = 0;
  uint32_t atomic_bytes_per_cycle = 0;
  uint32_t float_atomic_cycles = 0;
  uint32_t swap_bytes_per_cycle = 0;
  // Of both.
  std::string policy{};
  std::string prefetcher{};

  [[nodiscard]] bool present() const { return bytes != 0; }
  /// Without an L2, what takes a partition's writes may still have a rate of its own.
  [[nodiscard]] bool limits_work() const { return present() || write_bytes_per_cycle != 0; }
  [[nodiscard]] uint32_t work_bytes_per_cycle() const {
    return limits_work() && !present() ? write_bytes_per_cycle : bytes_per_cycle;
  }
};

/// For constants, instructions or textures.
struct ReadOnlyCacheConfig {
  uint32_t bytes = 0;
  uint32_t line_bytes = 0;
  uint32_t ways = 0;
  uint32_t interval_cycles = 0;
  uint32_t latency_cycles = 0;
  uint32_t miss_latency_cycles = 0;

  [[nodiscard]] bool present() const { return bytes != 0; }
};

struct TlbConfig {
  uint32_t entries = 0;
  uint32_t ways = 0;
  uint32_t page_bytes = 0;
  uint32_t miss_cycles = 0;
};

struct InterconnectConfig {
  uint32_t latency_cycles = 0;
  uint32_t bytes_per_cycle = 0;
  uint32_t header_bytes = 0;
  uint32_t queue_entries = 0;
};

struct DramConfig {
  uint32_t channels = 0;
  uint32_t group_channels = 0;
  uint32_t dealt_pages = 1;
  uint32_t interleave_bytes = 0;
  uint32_t alternate_bytes = 0;
  bool hashed = false;
  uint32_t data_rate_mts = 0;
  uint32_t bus_bytes = 0;
  uint32_t transfers_per_clock = 0;
  uint32_t burst_bytes = 0;
  uint32_t banks = 0;
  uint32_t row_bytes = 0;
  uint32_t queue_entries = 0;
  std::string scheduler;
  uint32_t latency_cycles = 0;
  uint32_t t_rrd = 0;
  uint32_t t_rcd = 0;
  uint32_t t_ras = 0;
  uint32_t t_rp = 0;
  uint32_t t_cl = 0;
  uint32_t t_wl = 0;
  uint32_t t_wtr = 0;
  uint32_t t_rtw = 0;
  uint32_t t_wr = 0;
  uint32_t t_refi = 0;
  uint32_t t_rfc = 0;
  uint32_t refresh_groups = 1;
  bool timed = true;

  [[nodiscard]] uint64_t peak_bytes_per_microsecond() const {
    return uint64_t{channels} * bus_bytes * data_rate_mts;
  }
};

struct LaunchConfig {
  uint32_t overhead_cycles = 0;
  uint32_t graph_overhead_percent = 0;
  uint32_t concurrent_grids = 0;
  uint32_t priorities = 0;
  std::string placement;
  uint32_t block_interval_cycles = 0;
  uint32_t blocks_per_interval = 0;
  uint32_t warp_interval_cycles = 0;
  uint32_t turnaround_cycles = 0;
  bool cold_caches = false;
  bool prefetch_code = false;
  bool oversize_blocks = false;
  uint32_t max_threads_per_block = 0;
  uint32_t max_block_xy = 0;
  uint32_t max_block_z = 0;
  uint32_t max_grid_x = 0;
  uint32_t max_grid_y = 0;
  uint32_t max_grid_z = 0;
  uint32_t max_parameter_bytes = 0;
  uint32_t max_local_bytes = 0;
};

/// How the chip's compiler, and the instruction set behind it, shape a kernel.
struct CompilerConfig {
  uint32_t address_bits = 0;
  uint32_t instruction_bytes = 0;
  bool global_offsets = false;
  bool scaled_add = false;
  bool parameter_loads = false;
  uint32_t prologue_instructions = 0;
  uint32_t shared_base_instructions = 0;
  bool wide_multiply = false;
  bool fused_operations = false;
  bool contracts_products = false;
  bool vector_shared_loads = false;
  bool merged_atomics = false;
  bool rejoin_instructions = false;
  bool scales_denormals = false;
  uint32_t unrolled_instructions = 0;
  bool memory_operands = false;
  bool condition_codes = false;
  uint32_t uniform_operands = 0;
  uint32_t predicated_divergent = 0;
  uint32_t predicated_uniform = 0;
  uint32_t predicated_loading = 0;
  bool predicated_by_side = false;
  uint32_t register_target = 0;
  uint32_t reserved_registers = 0;
  uint32_t load_counters = 0;
  bool cubin_registers = false;
  uint32_t registers = 0;
  std::string kernel_registers;
};

struct HostLinkConfig {
  uint32_t megabytes_per_second = 0;
  uint32_t inbound_percent = 0;
  uint32_t pageable_percent = 0;
  uint32_t duplex_percent = 0;
  uint32_t latency_cycles = 0;
  uint32_t copy_engines = 0;
  uint32_t switch_cycles = 0;
  uint32_t event_cycles = 0;
  uint32_t graph_cycles = 0;
  uint32_t callback_cycles = 0;
  uint32_t launch_call_cycles = 0;
  uint32_t call_cycles = 0;
  uint32_t wake_cycles = 0;
};

/// What of a user's module is compared with the stock one.
enum class LockStep : uint8_t { kOff, kValues, kCycles };

struct SimulationConfig {
  uint32_t lookahead_cycles = 0;
  std::string observer;
  LockStep lock_step{};
};

struct GpuConfig {
  /// The preset that supplied every value not stated otherwise.
  std::string base;
  ChipConfig gpu;
  ClusterConfig cluster;
  SmConfig sm;
  RegisterFileConfig registers;
  SharedMemoryConfig shared;
  LoadStoreConfig lsu;
  TensorCoreConfig tensor;
  TmaConfig tma;
  GpcConfig gpc;
  CacheConfig l1;
  CacheConfig l2;
  ReadOnlyCacheConfig instruction_l1;
  ReadOnlyCacheConfig constant_l1;
  ReadOnlyCacheConfig constant_l2;
  ReadOnlyCacheConfig constant_l3;
  ReadOnlyCacheConfig texture_l1;
  ReadOnlyCacheConfig texture_l2;
  TlbConfig tlb_l1;
  TlbConfig tlb_l2;
  InterconnectConfig interconnect;
  DramConfig dram;
  LaunchConfig launch;
  CompilerConfig compiler;
  std::array<OperationCost, kCostClassCount> ops{};
  HostLinkConfig host;
  EnergyConfig energy;
  SimulationConfig sim;
  /// What the parameters of config/part_slots.h name, where that is a library.
  std::vector<LoadedPart> parts;

  [[nodiscard]] uint32_t clusters() const { return divide_up(gpu.sms, cluster.sms); }
  [[nodiscard]] uint32_t gpcs() const { return std::min(divide_up(gpu.sms, gpc.sms), clusters()); }
  /// TPCs are dealt out to the GPCs in turn.
  [[nodiscard]] uint32_t gpc_of(uint32_t sm_number) const {
    return sm_number / cluster.sms % gpcs();
  }
  [[nodiscard]] uint32_t cpcs() const { return gpcs() * gpc.cpcs; }
  /// A GPC's TPCs are dealt out likewise.
  [[nodiscard]] uint32_t cpc_of(uint32_t sm_number) const {
    return sm_number / cluster.sms % cpcs();
  }
  /// A multiply of 32 bits takes several of 24.
  [[nodiscard]] bool has_narrow_multiplier() const {
    return cost(CostClass::kMultiply24).steps < cost(CostClass::kMultiply).steps;
  }
  [[nodiscard]] const OperationCost& cost(CostClass cost_class) const {
    return ops[static_cast<size_t>(cost_class)];
  }
  /// The SPs stand in for integer lanes that the chip lacks.
  [[nodiscard]] Unit unit_of(CostClass cost_class) const {
    const Unit unit = cost(cost_class).unit;
    const bool integer = unit == Unit::kInteger || unit == Unit::kIntegerOrMultiplier;
    return integer && sm.integer_lanes == 0 ? Unit::kSp : unit;
  }
};

}  // namespace warpsim
