#include "config/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include "config/error.h"

namespace warpsim {
namespace {

constexpr uint32_t kMaxLatency = 60000;
constexpr uint32_t kMaxEntries = 4096;
constexpr uint32_t kMaxExtent = (1U << 31) - 1;

/// Collects the parameters of one table after another.
class ParameterList {
 public:
  void table(std::string name) { table_ = std::move(name); }

  void number(const char* name, uint32_t& field, uint32_t low, uint32_t high, const char* meaning) {
    add_integer(name, field, low, high, false, meaning);
  }

  void power_of_two(const char* name, uint32_t& field, uint32_t low, uint32_t high,
                    const char* meaning) {
    add_integer(name, field, low, high, true, meaning);
  }

  template <class T>
  void plain(const char* name, T& field, const char* meaning) {
    const char* wanted = std::is_same_v<T, bool> ? "true or false" : "text";
    add(
        name, meaning, [&field] { return ParameterValue{field}; },
        [&field, wanted, key = key_of(name)](const ParameterValue& value) {
          if (!std::holds_alternative<T>(value)) refuse(key, wanted, value);
          field = std::get<T>(value);
        });
  }

  /// `words` names the enumerators in order.
  template <class Enum>
  void choice(const char* name, Enum& field, const std::vector<std::string>& words,
              const std::string& meaning) {
    add(
        name, meaning,
        [&field, words] { return ParameterValue{words[static_cast<size_t>(field)]}; },
        [&field, words, key = key_of(name)](const ParameterValue& value) {
          const auto* word = std::get_if<std::string>(&value);
          const auto found = std::find(words.begin(), words.end(), word != nullptr ? *word : "");
          if (found == words.end()) {
            refuse(key, fmt::format("one of {}", fmt::join(words, ", ")), value);
          }
          field = static_cast<Enum>(found - words.begin());
        });
  }

  std::vector<Parameter> take() { return std::move(parameters_); }

 private:
  [[noreturn]] static void refuse(const std::string& key, std::string_view wanted,
                                  const ParameterValue& value) {
    throw InputError(fmt::format("{} must be {}, not {}", key, wanted, to_toml(value)));
  }

  void add_integer(const char* name, uint32_t& field, uint32_t low, uint32_t high, bool binary,
                   const char* meaning) {
    add(
        name, meaning, [&field] { return ParameterValue{int64_t{field}}; },
        [&field, low, high, binary, key = key_of(name)](const ParameterValue& value) {
          const auto* number = std::get_if<int64_t>(&value);
          if (number == nullptr || *number < low || *number > high ||
              (binary && !std::has_single_bit(static_cast<uint32_t>(*number)))) {
            const char* kind = binary ? "a power of two" : "a whole number";
            refuse(key, fmt::format("{} from {} to {}", kind, low, high), value);
          }
          field = static_cast<uint32_t>(*number);
        });
  }

  void add(const char* name, const std::string& meaning, decltype(Parameter::get) get,
           decltype(Parameter::set) set) {
    parameters_.push_back({key_of(name), meaning, std::move(get), std::move(set)});
  }

  [[nodiscard]] std::string key_of(const char* name) const { return table_ + "." + name; }

  std::string table_;
  std::vector<Parameter> parameters_;
};

void describe(ParameterList& list, ChipConfig& gpu) {
  list.table("gpu");
  list.plain("name", gpu.name, "What the summary and cudaGetDeviceProperties call the card");
  list.number("compute_major", gpu.compute_major, 1, 99, "Compute capability, before the dot");
  list.number("compute_minor", gpu.compute_minor, 0, 9, "Compute capability, after the dot");
  list.number("sms", gpu.sms, 1, 1024, "Streaming multiprocessors");
  list.number("clock_mhz", gpu.clock_mhz, 1, 100000, "Shader clock: every cycle is one of these");
  list.number("memory_mib", gpu.memory_mib, 1, 1U << 20, "Device memory");
}

void describe(ParameterList& list, SmConfig& sm) {
  list.table("sm");
  list.number("lanes", sm.lanes, 1, 1024, "SPs per SM, a whole number of lane groups");
  list.power_of_two("lane_group_width", sm.lane_group_width, 1, kWarpSize,
                    "SPs that run a warp together; it holds them for 32 / width cycles");
  list.power_of_two("sfu_lanes", sm.sfu_lanes, 1, kWarpSize, "Special function units");
  list.number("schedulers", sm.schedulers, 1, 16,
              "Warp schedulers; warp slots alternate over them");
  list.plain("scheduler", sm.scheduler, "Scheduling policy: lrr, gto or two_level");
  list.number("two_level_active_warps", sm.two_level_active_warps, 1, kMaxWarpsPerScheduler,
              "Warps that one two_level scheduler chooses among");
  list.power_of_two("issue_interval_cycles", sm.issue_interval_cycles, 1, 32,
                    "From one issue slot of a scheduler to its next");
  list.number("warp_issue_interval_cycles", sm.warp_issue_interval_cycles, 1, kMaxLatency,
              "Least time between two instructions of one warp");
  list.choice("thread_model", sm.thread_model, {"stack", "independent"},
              "stack: a diverged path runs to its rejoin point; independent: spinning ones yield");
  list.number("max_warps", sm.max_warps, 1, 1024, "Resident warps; threads are 32 times this");
  list.number("max_blocks", sm.max_blocks, 1, 1024, "Resident blocks");
}

void describe(ParameterList& list, RegisterFileConfig& registers) {
  list.table("registers");
  list.number("count", registers.count, kWarpSize, 1U << 24, "32-bit registers per SM");
  list.number("max_per_thread", registers.max_per_thread, 8, 1024,
              "A kernel that needs more spills to local memory");
  list.number("predicates", registers.predicates, 0, 64,
              "Predicate registers per thread; further ones take ordinary registers");
  list.choice("allocation", registers.allocation, {"block", "warp"},
              "Whether registers are granted per block or per warp");
  list.number("allocation_unit", registers.allocation_unit, 1, 65536,
              "A grant is a multiple of this many registers");
  list.number("warp_granularity", registers.warp_granularity, 1, 32,
              "Registers go to warps in groups of this many");
  list.power_of_two("banks", registers.banks, 1, 256, "Each reads one warp-wide operand a cycle");
  list.number("read_window_cycles", registers.read_window_cycles, 1, 64,
              "Time for operand reads that the latencies already include");
}

void describe(ParameterList& list, SharedMemoryConfig& shared) {
  list.table("shared");
  list.number("bytes", shared.bytes, 0, 1U << 24, "Shared memory per SM");
  list.number("allocation_unit_bytes", shared.allocation_unit_bytes, 1, 65536,
              "A block's share is a multiple of this");
  list.number("reserved_bytes", shared.reserved_bytes, 0, 65536,
              "Kept by the system in each block");
  list.plain("holds_parameters", shared.holds_parameters,
             "Kernel parameters count towards each block's shared memory");
  list.power_of_two("banks", shared.banks, 1, 64, "Banks of 4-byte words");
  list.choice("bank_rule", shared.bank_rule, {"half_warp", "warp"},
              "half_warp: 16 threads at a time, one broadcast a pass; warp: 32, any broadcasts");
  list.number("pass_cycles", shared.pass_cycles, 1, 64, "Time for every bank to serve one word");
  list.number("latency_cycles", shared.latency_cycles, 1, kMaxLatency,
              "Issue to dependent issue, without bank conflicts");
}

void describe(ParameterList& list, LoadStoreConfig& lsu) {
  list.table("lsu");
  list.power_of_two("lanes", lsu.lanes, 1, kWarpSize, "Addresses formed per cycle");
  list.choice("coalescing", lsu.coalescing, {"in_order", "segments", "lines"},
              "in_order (capability 1.0, 1.1), segments (1.2, 1.3) or lines (2.x)");
  list.number("queue_entries", lsu.queue_entries, 1, kMaxEntries,
              "Unsent transactions at which the unit stops taking instructions");
  list.number("max_outstanding", lsu.max_outstanding, 1, kMaxEntries,
              "Transactions that may await their response");
  list.number("latency_cycles", lsu.latency_cycles, 1, kMaxLatency,
              "What the unit itself adds to a global or local load");
  list.number("constant_latency_cycles", lsu.constant_latency_cycles, 1, kMaxLatency,
              "A load from constant memory, which always hits");
}

void describe(ParameterList& list, CacheConfig& cache, const char* name, uint32_t max_bytes,
              const char* capacity) {
  list.table(name);
  list.number("bytes", cache.bytes, 0, max_bytes, capacity);
  list.number("ways", cache.ways, 1, 256, "128-byte lines per set, replaced least recent first");
  list.number("latency_cycles", cache.latency_cycles, 1, kMaxLatency, "From lookup to response");
  list.number("bytes_per_cycle", cache.bytes_per_cycle, 1, kLineBytes, "Width of the data array");
  list.number("queue_entries", cache.queue_entries, 1, kMaxEntries,
              "Depth of the request queues in and out");
  list.number("max_misses", cache.max_misses, 1, kMaxEntries, "Lines being fetched at once");
}

void describe(ParameterList& list, InterconnectConfig& interconnect) {
  list.table("interconnect");
  list.number("latency_cycles", interconnect.latency_cycles, 1, kMaxLatency,
              "One way, between an SM and a memory partition or the block dispatcher");
  list.number("bytes_per_cycle", interconnect.bytes_per_cycle, 1, kLineBytes, "Width of each link");
  list.number("queue_entries", interconnect.queue_entries, 1, kMaxEntries,
              "Requests of one SM that may be on their way");
}

void describe(ParameterList& list, DramConfig& dram) {
  list.table("dram");
  list.number("channels", dram.channels, 1, 256, "Memory partitions");
  list.power_of_two("interleave_bytes", dram.interleave_bytes, kLineBytes, 1U << 20,
                    "Consecutive bytes that go to one partition");
  list.plain("hashed", dram.hashed, "Scramble the partition order, so that strides do not camp");
  list.number("data_rate_mts", dram.data_rate_mts, 1, 100000, "Million transfers a second");
  list.power_of_two("bus_bytes", dram.bus_bytes, 1, kLineBytes, "Bytes per transfer and channel");
  list.power_of_two("transfers_per_clock", dram.transfers_per_clock, 1, 16,
                    "Per command clock, the unit of the t_ values");
  list.power_of_two("burst_bytes", dram.burst_bytes, kSectorBytes, kLineBytes, "Smallest access");
  list.number("banks", dram.banks, 1, 64, "Banks per channel");
  list.power_of_two("row_bytes", dram.row_bytes, kLineBytes, 1U << 20, "Size of a row");
  list.number("queue_entries", dram.queue_entries, 1, kMaxEntries,
              "Requests that the controller chooses among");
  list.number("latency_cycles", dram.latency_cycles, 1, kMaxLatency,
              "Controller and pins, beyond the t_ values");
  list.number("t_rrd", dram.t_rrd, 0, 1000, "Activate to activate, different banks");
  list.number("t_rcd", dram.t_rcd, 0, 1000, "Activate to read or write");
  list.number("t_ras", dram.t_ras, 0, 1000, "Activate to precharge");
  list.number("t_rp", dram.t_rp, 0, 1000, "Precharge to activate");
  list.number("t_cl", dram.t_cl, 0, 1000, "Read to data");
  list.number("t_wl", dram.t_wl, 0, 1000, "Write to data");
  list.number("t_wtr", dram.t_wtr, 0, 1000, "End of write data to read");
  list.number("t_wr", dram.t_wr, 0, 1000, "End of write data to precharge");
}

void describe(ParameterList& list, LaunchConfig& launch) {
  list.table("launch");
  list.number("overhead_cycles", launch.overhead_cycles, 0, 100000000, "Fixed cost of a launch");
  list.number("block_interval_cycles", launch.block_interval_cycles, 1, kMaxLatency,
              "The dispatcher starts one block in this time");
  list.plain("cold_caches", launch.cold_caches, "Empty L2 before each launch, as L1 always is");
  list.plain("oversize_blocks", launch.oversize_blocks,
             "A block too large for an SM runs alone on one, and does not fail");
  list.number("max_threads_per_block", launch.max_threads_per_block, 1,
              kMaxWarpsPerScheduler * kWarpSize, "Limit on a block");
  list.number("max_block_xy", launch.max_block_xy, 1, 32768, "Limit on blockDim.x and .y");
  list.number("max_block_z", launch.max_block_z, 1, 32768, "Limit on blockDim.z");
  list.number("max_grid_x", launch.max_grid_x, 1, kMaxExtent, "Limit on gridDim.x");
  list.number("max_grid_y", launch.max_grid_y, 1, 65535, "Limit on gridDim.y");
  list.number("max_grid_z", launch.max_grid_z, 1, 65535, "Limit on gridDim.z");
  list.number("max_parameter_bytes", launch.max_parameter_bytes, 0, 65536,
              "Limit on a kernel's parameters");
  list.number("max_local_bytes", launch.max_local_bytes, 0, 1U << 24,
              "Limit on a thread's local memory");
}

void describe(ParameterList& list, std::array<OperationCost, kCostClassCount>& ops) {
  static constexpr std::array<std::pair<const char*, const char*>, kCostClassCount> kClasses{{
      {"simple", "moves, integer add, logic, select, min and max"},
      {"shift", "shifts and bit fields"},
      {"compare", "comparisons"},
      {"convert", "conversions"},
      {"multiply24", "24- and 16-bit multiply"},
      {"multiply", "32-bit multiply"},
      {"multiply_high", "the high half of a multiply"},
      {"divide", "integer divide and remainder"},
      {"int64", "64-bit shift, compare, min and max"},
      {"divide64", "64-bit integer divide and remainder"},
      {"fp32", "FP32 add, multiply and multiply-add"},
      {"fp32_divide", "FP32 divide"},
      {"fp32_sqrt", "FP32 square root"},
      {"transcendental", "fast reciprocal, rsqrt, sin, cos, log2 and exp2"},
      {"fp64", "FP64 add, multiply and multiply-add"},
      {"fp64_divide", "FP64 divide and square root"},
      {"branch", "branches and exit"},
      {"barrier", "barriers"},
  }};
  for (size_t i = 0; i < kCostClassCount; ++i) {
    list.table(fmt::format("ops.{}", kClasses[i].first));
    list.choice("unit", ops[i].unit, {"sp", "sfu"}, fmt::format("Runs {}", kClasses[i].second));
    list.number("passes", ops[i].passes, 1, 255, "Times that a warp goes over the unit's lanes");
    list.number("latency_cycles", ops[i].latency_cycles, 1, kMaxLatency,
                "Issue to dependent issue");
    const bool expands = static_cast<CostClass>(i) < CostClass::kBranch;
    list.number("steps", ops[i].steps, 1, expands ? 255 : 1,
                "Dependent instructions that it becomes");
  }
}

}  // namespace

std::vector<Parameter> parameters_of(GpuConfig& config) {
  ParameterList list;
  describe(list, config.gpu);
  describe(list, config.sm);
  describe(list, config.registers);
  describe(list, config.shared);
  describe(list, config.lsu);
  describe(list, config.l1, "l1", 1U << 24, "Per SM; 0 for none");
  describe(list, config.l2, "l2", 1U << 30, "Over all partitions; 0 for none");
  describe(list, config.interconnect);
  describe(list, config.dram);
  describe(list, config.launch);
  describe(list, config.ops);
  list.table("host");
  list.number("megabytes_per_second", config.host.megabytes_per_second, 1, 10000000,
              "Copies to and from the host, which show only in event times");
  list.number("latency_cycles", config.host.latency_cycles, 1, 100000000, "Fixed cost of a copy");
  list.table("sim");
  list.number("lookahead_cycles", config.sim.lookahead_cycles, 1, kMaxLatency,
              "How far an SM may run ahead of SystemC time; changes speed, never results");
  return list.take();
}

std::string to_toml(const ParameterValue& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) return std::to_string(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  std::string quoted = "\"";
  for (const char c : std::get<std::string>(value)) {
    const bool special = c == '"' || c == '\\' || c == '\x7f' || (c >= 0 && c < ' ');
    quoted += special ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return quoted + "\"";
}

}  // namespace warpsim
