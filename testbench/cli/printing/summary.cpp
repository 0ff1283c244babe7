#include "cli/printing/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/printing/rtl_summary.h"
#include "driver/diagnostics.h"
#include "report/analysis/bottleneck.h"
#include "trace/run_estimate.h"

namespace warpsim::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kStallsShown = 3;
constexpr size_t kLinesShown = 3;

/// The launches of one kernel in one mode.
struct Group {
  /// The one with the most instructions stands for the shape of all.
  Json largest;
  uint64_t launches = 0;
  uint64_t unfinished = 0;
  uint64_t estimated = 0;
  std::map<std::string, uint64_t> totals{};
  std::map<std::string, uint64_t> stalls{};
  report_data::KernelBottleneck bottleneck{};

  [[nodiscard]] uint64_t total(const std::string& name) const {
    return totals.contains(name) ? totals.at(name) : 0;
  }
};

void add_numbers(const Json& object, std::map<std::string, uint64_t>& sums) {
  for (const auto& item : object.items()) {
    if (item.value().is_number_integer()) sums[item.key()] += item.value().get<uint64_t>();
  }
}

std::vector<Group> group_by_kernel(const LaunchLog& log) {
  std::vector<Group> groups;
  log.for_each([&groups](const Json& launch) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Group& other) {
      return other.largest.at("symbol") == launch["symbol"] &&
             other.largest.contains("cycles") == launch.contains("cycles");
    });
    if (group == groups.end()) group = groups.insert(group, Group{launch});
    if (launch["warp_instructions"] > group->largest.at("warp_instructions"))
      group->largest = launch;
    ++group->launches;
    if (launch["status"] != "ok") ++group->unfinished;
    if (launch.contains("estimated")) ++group->estimated;
    add_numbers(launch, group->totals);
    if (launch.contains("counters")) add_numbers(launch["counters"], group->totals);
    if (launch.contains("stalls")) add_numbers(launch["stalls"], group->stalls);
    group->bottleneck.add(launch);
  });
  return groups;
}

std::string percent(uint64_t part, uint64_t whole) {
  return fmt::format("{:.0f}%", 100 * share_of(part, whole));
}
std::string count(uint64_t value) { return fmt::to_string(fmt::group_digits(value)); }

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return bytes < 1000000 ? fmt::format("{:.1f} kB", share_of(bytes, 1000))
                         : fmt::format("{:.2f} MB", share_of(bytes, 1000000));
}

std::string extent_text(const Json& extent) {
  std::vector<uint32_t> sizes = extent;
  while (sizes.size() > 1 && sizes.back() == 1) sizes.pop_back();
  return fmt::format("{}", fmt::join(sizes, "x"));
}

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("  {:<14}{}\n", label, text);
}

std::string heading(const Group& group) {
  const Json& launch = group.largest;
  std::string text = fmt::format("{}<<<{}, {}>>>", short_kernel_name(launch["symbol"]),
                                 extent_text(launch["grid"]), extent_text(launch["block"]));
  if (group.launches > 1)
    text += fmt::format(" (the largest of {} launches; figures are totals)", group.launches);
  if (!launch.contains("cycles")) text += ", functional";
  if (group.estimated != 0) {
    text += group.launches == 1 ? ", estimated from some of its blocks"
                                : fmt::format(", {} of them estimated", count(group.estimated));
  }
  return text + (group.unfinished != 0 ? ", stopped early\n" : "\n");
}

std::string occupancy_text(const GpuConfig& config, const Json& launch) {
  const uint32_t warps = launch["warps_per_sm"];
  return fmt::format(
      "{}: {} of {} warps in {} blocks per SM, limited by {} ({} registers, {} shared)",
      percent(warps, config.sm.max_warps), warps, config.sm.max_warps,
      launch["blocks_per_sm"].get<uint32_t>(), launch["limited_by"].get<std::string>(),
      launch["registers_per_thread"].get<uint32_t>(), size_text(launch["shared_bytes_per_block"]));
}

std::string stall_text(const Group& group) {
  std::vector<std::pair<std::string, uint64_t>> stalls(group.stalls.begin(), group.stalls.end());
  const uint64_t used = group.total("warp_instructions") - group.total("issue.dual_issues");
  uint64_t slots = used;
  for (const auto& stall : stalls) slots += stall.second;
  std::stable_sort(stalls.begin(), stalls.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<std::string> top;
  for (size_t i = 0; i < kStallsShown && stalls[i].second != 0; ++i)
    top.push_back(stalls[i].first + " " + percent(stalls[i].second, slots));
  return fmt::format("{} of the issue slots ({} issued)", fmt::join(top, ", "),
                     percent(used, slots));
}

std::string memory_rows(const GpuConfig& config, const Group& group, Cycle running) {
  const uint64_t dram_bytes = group.total("dram.read_bytes") + group.total("dram.write_bytes");
  const double gigabytes_per_second = share_of(dram_bytes, running) * config.gpu.clock_mhz / 1e3;
  const double peak = static_cast<double>(config.dram.peak_bytes_per_microsecond()) / 1e3;
  std::string traffic =
      fmt::format("{} transactions for {} accesses", count(group.total("lsu.transactions")),
                  count(group.total("lsu.global_accesses") + group.total("lsu.local_accesses")));
  for (const std::string level : {"1", "2"}) {
    const uint64_t hits = group.total("l" + level + ".hits");
    const uint64_t lookups = hits + group.total("l" + level + ".misses");
    if (lookups != 0) traffic += fmt::format(", L{} hits {}", level, percent(hits, lookups));
  }
  if (const uint64_t fetches = group.total("lsu.texture_accesses")) {
    const uint64_t hits = group.total("texture_l1.hits");
    traffic += fmt::format(", {} texture reads with {} hits", count(fetches),
                           percent(hits, hits + group.total("texture_l1.misses")));
  }
  if (group.total("shared.conflict_passes") != 0)
    traffic +=
        fmt::format(", {} shared bank conflicts", count(group.total("shared.conflict_passes")));
  return row("memory", traffic) +
         row("DRAM",
             fmt::format("{} read, {} written, {:.1f} of {:.1f} GB/s",
                         size_text(group.total("dram.read_bytes")),
                         size_text(group.total("dram.write_bytes")), gigabytes_per_second, peak));
}

std::string bottleneck_rows(const report_data::KernelBottleneck& bottleneck) {
  std::string text;
  for (const auto& [title, evidence] : bottleneck.findings())
    text += row(text.empty() ? "bottleneck" : "also", fmt::format("{}: {}.", title, evidence));
  std::vector<std::string> lines;
  for (const auto& [source, share] : bottleneck.lines()) {
    if (lines.size() < kLinesShown) lines.push_back(fmt::format("{} {:.0f}%", source, 100 * share));
  }
  if (lines.empty()) return text;
  return text +
         row("costliest", fmt::format("{} of the warps' issue slots", fmt::join(lines, ", ")));
}

std::string describe(const GpuConfig& config, const Group& group) {
  const Cycle cycles = group.total("cycles");
  const Cycle running = cycles - group.total("launch_overhead_cycles");
  const uint64_t instructions = group.total("warp_instructions");
  std::string text = heading(group);
  std::string issued = fmt::format("{} warp, {} thread", count(instructions),
                                   count(group.total("thread_instructions")));
  std::string lanes =
      fmt::format("{} of a warp's threads active",
                  percent(group.total("thread_instructions"), instructions * kWarpSize));
  if (cycles != 0) {
    const Cycle margin = group.total("margin_cycles");
    text += row("cycles",
                fmt::format("{}{} ({} of launch overhead)", count(cycles),
                            margin != 0 ? " +- " + count(margin) : "", count(cycles - running)));
    text += row("time", fmt::format("{:.2f} us", share_of(cycles, config.gpu.clock_mhz)));
    issued += fmt::format("; IPC {:.2f} ({:.2f} per SM)", share_of(instructions, running),
                          share_of(instructions, running * config.gpu.sms));
    lanes += fmt::format(
        ", SPs busy {} of the time",
        percent(group.total("sp.busy_cycles"), running * config.gpu.sms * config.sm.lane_groups()));
  }
  text += row("instructions", issued) + row("occupancy", occupancy_text(config, group.largest)) +
          row("lane use", lanes);
  return cycles == 0 ? text
                     : text + row("stalls", stall_text(group)) +
                           memory_rows(config, group, running) + bottleneck_rows(group.bottleneck);
}

std::string overlap_text(const LaunchLog& log) {
  uint64_t launches = 0;
  Cycle apart = 0;
  Cycle together = 0;
  log.for_each([&](const Json& launch) {
    if (!launch.contains("charged_cycles")) return;
    ++launches;
    apart += launch["cycles"].get<Cycle>();
    together += launch["charged_cycles"].get<Cycle>();
  });
  return fmt::format("{} launches overlapped: their {} cycles passed in {}\n", count(launches),
                     count(apart), count(together));
}

std::string estimate_text(const LaunchLog& log) {
  const std::optional<RunEstimate> total = estimate_of(log);
  return total ? fmt::format("estimated: {}\n", total->description()) : "";
}

std::string untimed_text(const LaunchLog& log) {
  if (log.untimed_calls().empty()) return "";
  return fmt::format("all totals leave out {}\n", describe_untimed_calls(log.untimed_calls()));
}

std::string processes_text(const LaunchLog& log) {
  uint64_t processes = 0;
  log.for_each(
      [&processes](const Json& launch) { processes = launch["process"].get<uint64_t>() + 1; });
  return fmt::format("{} processes launched these kernels, each on a GPU of its own\n",
                     count(processes));
}

}  // namespace

std::string summarize(const GpuConfig& config, const LaunchLog& log) {
  std::string text = fmt::format("warpsim: {}, {} SMs of {} lanes at {} MHz\n", config.gpu.name,
                                 config.gpu.sms, config.sm.lanes, config.gpu.clock_mhz);
  if (log.launches() == 0) return text + "no kernel ran\n" + untimed_text(log);
  bool used_rtl = false;
  bool overlapped = false;
  bool several_processes = false;
  for (const Group& group : group_by_kernel(log)) {
    text += describe(config, group);
    used_rtl = used_rtl || group.largest.contains("rtl");
    overlapped = overlapped || group.totals.contains("charged_cycles");
    several_processes = group.largest.contains("process");
  }
  if (several_processes) text += processes_text(log);
  if (overlapped) text += overlap_text(log);
  text += estimate_text(log) + untimed_text(log);
  if (log.host_timing()) text += "the host's own timing had a say, so another run may differ\n";
  return used_rtl ? text + summarize_rtl(log) : text;
}

}  // namespace warpsim::cli
