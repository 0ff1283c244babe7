#include "report/analysis/bottleneck.h"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

namespace warpsim::report_data {
namespace {

/// Refresh and row changes keep DRAM from its peak, so this much of it is saturation.
constexpr double kSaturatedDram = 0.7;
/// Of lanes, or of bytes moved: with less put to use, the waste matters more than the work.
constexpr double kMostlyWasted = 0.5;
constexpr double kWorthMention = 0.2;
/// Of the time of the tensor cores in SMs that have warps.
constexpr double kSaturatedTensor = 0.6;

/// A stall, and what a finding calls it.
struct Cause {
  const char* stall;
  const char* title;
  const char* subject;
};
constexpr auto kBusyUnits = std::to_array<Cause>({
    {"sp_busy", "SP throughput", "the SPs"},
    {"sfu_busy", "SFU throughput", "the special function units"},
    {"fp64_busy", "Double-precision throughput", "the FP64 unit"},
    {"lsu_busy", "Load/store throughput", "the load/store unit"},
    {"tensor_busy", "Tensor-core throughput", "the tensor cores"},
    {"custom_busy", "Throughput of new instructions", "the unit of new instructions"},
    {"register_conflict", "Register-file throughput", "the register file"},
});
constexpr auto kLatencies = std::to_array<Cause>({
    {"memory", "Memory latency", "global memory"},
    {"async_copy", "Asynchronous copies", "a group of copies"},
    {"tensor", "Tensor-core latency", "a matrix product"},
    {"dependency", "Arithmetic latency", "an earlier result"},
    {"shared_memory", "Shared-memory latency", "shared or constant memory"},
    {"branch", "Branch latency", "a branch"},
    {"fetch", "Instruction fetch", "code"},
    {"barrier", "Barriers", "a barrier"},
    {"sleep", "Sleep", "nanosleep"},
    {"warp_interval", "A warp's issue rate", "a warp that has only just issued"},
    {"policy", "The scheduling policy", "a warp to enter the active set"},
});

double share_of(double part, double whole) { return whole == 0 ? 0 : part / whole; }
std::string as_percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

class Diagnosis {
 public:
  Diagnosis(const GpuConfig& config, const KernelTotals& totals)
      : config_(config),
        totals_(totals),
        running_(totals["cycles"] - totals["launch_overhead_cycles"]),
        slots_(totals["issue.warp_instructions"] - totals["issue.dual_issues"]) {
    const double issued = slots_;
    for (const auto& entry : totals.stalls) slots_ += static_cast<double>(entry.second);
    issued_ = share_of(issued, slots_);
  }

  [[nodiscard]] std::vector<Finding> findings() const {
    std::vector<std::pair<double, Finding>> parts = parts_of_time();
    std::stable_sort(parts.begin(), parts.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    std::vector<Finding> found;
    const auto mention = [&found](bool matters, const Finding& finding) {
      const auto same = [&finding](const Finding& other) { return other.title == finding.title; };
      if (matters && std::none_of(found.begin(), found.end(), same)) found.push_back(finding);
    };
    for (const auto& [share, finding] : parts)
      mention(found.empty() || share >= kWorthMention, finding);
    mention(wastes_bytes() && stall("memory") + stall("lsu_busy") >= kWorthMention, uncoalesced());
    mention(conflict_share() >= kWorthMention / 2, conflicts());
    mention(totals_.share_on_path <= 1 - kWorthMention, idle_lanes());
    return found;
  }

 private:
  /// They add up to the kernel's cycles.
  [[nodiscard]] std::vector<std::pair<double, Finding>> parts_of_time() const {
    const double after = share_of(running_, totals_["cycles"]);
    const Finding overhead{"Launch overhead",
                           fmt::format("{} of the time passes before a launch's first block starts",
                                       as_percent(1 - after))};
    // Whatever the SMs seem to wait for, behind a saturated DRAM they wait for that.
    if (dram_use() >= kSaturatedDram)
      return {{1 - after, overhead}, {after, wastes_bytes() ? uncoalesced() : dram()}};
    // A wgmma takes one issue slot for all of its time, so the slots say little of such a kernel.
    if (tensor_use() >= kSaturatedTensor * (1 - stall("no_warps")) && tensor_use() != 0)
      return {{1 - after, overhead},
              {after * (1 - stall("no_warps")), tensor()},
              {after * stall("no_warps"), empty_sms()}};
    return {{1 - after, overhead},
            {after * (issued_ + stalls(kBusyUnits)), throughput()},
            {after * stalls(kLatencies), latency()},
            {after * stall("no_warps"), empty_sms()}};
  }

  [[nodiscard]] Finding dram() const {
    return {"DRAM bandwidth",
            fmt::format("the kernel draws {} of the peak of {:.0f} GB/s", as_percent(dram_use()),
                        peak_dram_bytes_per_cycle(config_) * config_.gpu.clock_mhz / 1e3)};
  }

  [[nodiscard]] Finding tensor() const {
    return {"Tensor-core throughput",
            fmt::format("the tensor cores are busy for {} of the time", as_percent(tensor_use()))};
  }

  [[nodiscard]] Finding uncoalesced() const {
    return {"Uncoalesced accesses",
            fmt::format("threads asked for only {} of the bytes that their transactions moved",
                        as_percent(useful_bytes()))};
  }

  [[nodiscard]] Finding conflicts() const {
    return {"Bank conflicts",
            fmt::format("shared memory spends {} of the time on extra passes, {:.1f} an access",
                        as_percent(conflict_share()),
                        share_of(totals_["shared.conflict_passes"], totals_["shared.accesses"]))};
  }

  [[nodiscard]] Finding idle_lanes() const {
    const uint64_t threads = volume("block");
    const double filled =
        share_of(static_cast<double>(threads), static_cast<double>(warps_per_block() * kWarpSize));
    return {
        filled <= totals_.share_on_path / filled ? "Partly filled warps" : "Divergence",
        fmt::format("on average only {:.0f} of a warp's {} threads are on the path that it runs",
                    totals_.share_on_path * kWarpSize, kWarpSize)};
  }

  [[nodiscard]] Finding throughput() const {
    const double busy = issued_ + stalls(kBusyUnits);
    const Cause& unit = largest(kBusyUnits);
    const bool on_memory = unit.stall == std::string_view("lsu_busy");
    if (conflict_share() >= kMostlyWasted * busy) return conflicts();
    if (on_memory && wastes_bytes()) return uncoalesced();
    if (!on_memory && totals_.share_on_path < kMostlyWasted) return idle_lanes();
    if (stall(unit.stall) < issued_ / 10) {
      return {"Instruction issue",
              fmt::format("the schedulers issue in {} of their slots", as_percent(issued_))};
    }
    return {unit.title, fmt::format("{} of the issue slots either issue or wait for {}",
                                    as_percent(issued_ + stall(unit.stall)), unit.subject)};
  }

  [[nodiscard]] Finding latency() const {
    const Cause& cause = largest(kLatencies);
    std::string evidence = fmt::format("{} of the issue slots wait for {}",
                                       as_percent(stall(cause.stall)), cause.subject);
    // A warp's cycles are counted when it ends.
    if (totals_.all_finished()) {
      evidence += fmt::format(", and an SM has on average {:.1f} of its {} warps to hide that",
                              share_of(totals_["sm.warp_cycles"], running_ * config_.gpu.sms),
                              config_.sm.max_warps);
    }
    return {cause.title, evidence + why_few_warps()};
  }

  [[nodiscard]] std::string why_few_warps() const {
    const nlohmann::ordered_json& launch = totals_.longest;
    const uint64_t room = launch.at("blocks_per_sm").get<uint64_t>() * config_.gpu.sms;
    if (volume("grid") < room)
      return fmt::format("; the grid has {} of the {} blocks that would fill the chip",
                         volume("grid"), room);
    if (2 * launch.at("warps_per_sm").get<uint32_t>() > config_.sm.max_warps) return "";
    std::string limit = launch.at("limited_by");
    std::replace(limit.begin(), limit.end(), '_', ' ');
    return "; occupancy is limited by " + limit;
  }

  [[nodiscard]] Finding empty_sms() const {
    const std::string idle = as_percent(stall("no_warps")) + " of the issue slots have no warp";
    const uint64_t blocks = volume("grid");
    if (blocks < config_.gpu.sms) {
      return {"Too few blocks",
              fmt::format("the grid has {} for {} SMs, so {}", blocks, config_.gpu.sms, idle)};
    }
    const uint64_t schedulers = uint64_t{config_.gpu.sms} * config_.sm.schedulers;
    if (blocks * warps_per_block() < schedulers) {
      return {"Too few warps", fmt::format("the grid has {} for {} schedulers, so {}",
                                           blocks * warps_per_block(), schedulers, idle)};
    }
    return {"Idle SMs", idle + ", because blocks end unevenly or faster than new ones arrive"};
  }

  [[nodiscard]] double stall(const char* name) const {
    return share_of(static_cast<double>(totals_.stalls.at(name)), slots_);
  }
  [[nodiscard]] double stalls(std::span<const Cause> causes) const {
    double sum = 0;
    for (const Cause& cause : causes) sum += stall(cause.stall);
    return sum;
  }
  [[nodiscard]] const Cause& largest(std::span<const Cause> causes) const {
    return *std::max_element(causes.begin(), causes.end(), [this](const Cause& a, const Cause& b) {
      return stall(a.stall) < stall(b.stall);
    });
  }

  [[nodiscard]] double dram_use() const {
    return share_of(totals_["dram.read_bytes"] + totals_["dram.write_bytes"],
                    running_ * peak_dram_bytes_per_cycle(config_));
  }
  [[nodiscard]] double tensor_use() const {
    return share_of(totals_["tensor.busy_cycles"],
                    running_ * config_.gpu.sms * config_.sm.partitions());
  }

  [[nodiscard]] double useful_bytes() const {
    return share_of(totals_["lsu.requested_bytes"],
                    totals_["lsu.read_bytes"] + totals_["lsu.write_bytes"]);
  }
  [[nodiscard]] bool wastes_bytes() const {
    return totals_["lsu.transactions"] != 0 && useful_bytes() <= kMostlyWasted;
  }
  [[nodiscard]] double conflict_share() const {
    return share_of(totals_["shared.conflict_passes"] * config_.shared.pass_cycles,
                    running_ * config_.gpu.sms);
  }
  [[nodiscard]] uint64_t volume(const char* extent) const {
    const std::array<uint64_t, 3> sizes = totals_.longest.at(extent);
    return sizes[0] * sizes[1] * sizes[2];
  }
  [[nodiscard]] uint64_t warps_per_block() const {
    return divide_up(volume("block"), uint64_t{kWarpSize});
  }

  const GpuConfig& config_;
  const KernelTotals& totals_;
  /// Cycles after the overhead.
  double running_;
  double slots_;
  /// The share of the slots that issued.
  double issued_ = 0;
};

}  // namespace

std::vector<Finding> find_bottlenecks(const GpuConfig& config, const KernelTotals& totals) {
  return Diagnosis(config, totals).findings();
}

double peak_dram_bytes_per_cycle(const GpuConfig& config) {
  const DramConfig& dram = config.dram;
  return 1.0 * dram.channels * dram.bus_bytes * dram.data_rate_mts / config.gpu.clock_mhz;
}

}  // namespace warpsim::report_data
