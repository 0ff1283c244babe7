#include "output/statistics.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "config/parameters.h"
#include "driver/diagnostics.h"
#include "driver/kernels.h"
#include "output/fault_statistics.h"
#include "probe/cost/energy_estimate.h"
#include "probe/cost/storage_estimate.h"
#include "probe/stall.h"
#include "report/diagnosis/diagnosis.h"
#include "support/output_files.h"
#include "trace/run_estimate.h"

namespace warpsim {
namespace {

using Json = nlohmann::ordered_json;

const char* status_of(const std::optional<Fault>& fault) {
  if (!fault) return "ok";
  if (fault->kind == Fault::Kind::kDeadlock) return "deadlock";
  if (fault->kind == Fault::Kind::kInterrupted) return "interrupted";
  if (fault->kind == Fault::Kind::kCoSimulation) return "rtl_mismatch";
  if (fault->kind == Fault::Kind::kCancelled) return "cancelled";
  if (fault->kind == Fault::Kind::kPolicy) return "bad_policy";
  return fault->kind == Fault::Kind::kCycleLimit ? "max_cycles" : "fault";
}

uint64_t sum_of(const std::map<std::string, uint64_t>& counts) {
  uint64_t sum = 0;
  for (const auto& entry : counts) sum += entry.second;
  return sum;
}

/// An ordered object is a vector, which is searched for each new key and copied whole as it grows.
Json::object_t object_with_room(size_t members) {
  Json::object_t object;
  object.reserve(members);
  return object;
}

template <class Amount>
Json cost_statistics(const Breakdown<Amount>& cost) {
  Json::object_t object = object_with_room(cost.parts.size() + 1);
  object.emplace_back("total", cost.total());
  for (const auto& part : cost.parts) object.emplace_back(part.name, part.amount);
  return object;
}

void add_counters(Json::object_t& launch, const CounterValues& values) {
  Json::object_t stalls = object_with_room(values.size());
  Json::object_t counters = object_with_room(values.size());
  for (const auto& [name, value] : values) {
    if (name.starts_with(kStallPrefix)) {
      stalls.emplace_back(name.substr(kStallPrefix.size()), value);
    } else {
      counters.emplace_back(name, value);
    }
  }
  launch.emplace_back("counters", std::move(counters));
  launch.emplace_back("stalls", std::move(stalls));
}

Json rtl_statistics(const rtl::Tally& tally, const Program& program, uint64_t sp_instructions) {
  const auto left = tally.left_in_cpp.by_mnemonic(program);
  const auto mismatched = tally.mismatches.by_mnemonic(program);
  // A launch that overlapped has only a share of the counter.
  const uint64_t seen = tally.computed + tally.timed_only + sum_of(left);
  return {{"lane", tally.lane},
          {"computed", tally.computed},
          {"timed_only", tally.timed_only},
          {"control", tally.control},
          {"left_in_cpp", left},
          {"on_other_sms", sp_instructions - std::min(seen, sp_instructions)},
          {"results", tally.results},
          {"mismatches", sum_of(mismatched)},
          {"mismatched", mismatched}};
}

Json bottleneck_of(const GpuConfig& config, const Program& program, const LaunchShape& shape,
                   const LaunchResult& result) {
  const auto count = [&result](const char* name) {
    return static_cast<double>(result.counters.at(name));
  };
  const double dual_issues = share_of(count("issue.dual_issues"), count("issue.warp_instructions"));
  return diagnosis::diagnose({config, program, result.profile, shape.grid.volume(),
                              low_word(block_of(program, shape).volume()), result.occupancy,
                              result.cycles, result.overhead_cycles, dual_issues});
}

/// The text of a value that lies `depth` levels down in the file.
std::string indented(const Json& value, size_t depth) {
  std::string text;
  for (const char c : value.dump(1, ' ', false, Json::error_handler_t::replace)) {
    text += c;
    if (c == '\n') text.append(depth, ' ');
  }
  return text;
}

}  // namespace

Json launch_statistics(const GpuConfig& config, const Program& program, const LaunchShape& shape,
                       const LaunchResult& result, uint64_t stream) {
  const Dim3 block = block_of(program, shape);
  Json launch{
      {"kernel", kernel_name(program.name)},
      {"symbol", program.name},
      {"status", status_of(result.outcome.fault)},
      {"stream", stream},
      {"grid", {shape.grid.x, shape.grid.y, shape.grid.z}},
      {"block", {block.x, block.y, block.z}},
      {"warp_instructions", result.outcome.warp_instructions},
      {"thread_instructions", result.outcome.thread_instructions},
      {"registers_per_thread", registers_of(program, shape)},
      {"shared_bytes_per_block", program.static_shared_bytes + shape.dynamic_shared_bytes},
      {"local_bytes_per_thread", program.local_bytes},
      {"blocks_per_sm", result.occupancy.blocks_per_sm},
      {"warps_per_sm", result.occupancy.warps_per_sm},
      {"limited_by", result.occupancy.limited_by},
  };
  if (result.outcome.fault) launch["fault"] = fault_statistics(result.outcome, program.as_run());
  if (result.cycles == 0) return launch;
  auto& members = launch.get_ref<Json::object_t&>();
  members.reserve(2 * members.size());
  launch["start_cycle"] = result.start_cycle;
  launch["cycles"] = result.cycles;
  if (result.estimated) launch["estimated"] = true;
  if (result.margin_cycles != 0) launch["margin_cycles"] = result.margin_cycles;
  if (result.overlapped) launch["charged_cycles"] = result.charged_cycles;
  launch["launch_overhead_cycles"] = result.overhead_cycles;
  launch["seconds"] = static_cast<double>(result.cycles) / (config.gpu.clock_mhz * 1e6);
  launch["bottleneck"] = bottleneck_of(config, program, shape, result);
  add_counters(members, result.counters);
  launch["energy_nj"] =
      cost_statistics(estimate_energy_nj(config, result.counters, result.charged_cycles));
  if (result.rtl)
    launch["rtl"] = rtl_statistics(*result.rtl, program, result.counters.at("sp.instructions"));
  return launch;
}

void write_run_statistics(GpuConfig config, Mode mode, const LaunchLog& log,
                          const std::function<void(std::string_view)>& write) {
  Json tables;
  for (const Parameter& parameter : parameters_of(config)) {
    std::string path = "/" + parameter.key;
    std::replace(path.begin(), path.end(), '.', '/');
    std::visit([&](const auto& value) { tables[Json::json_pointer(path)] = value; },
               parameter.get());
  }
  Json head{{"format", kStatisticsFormat},
            {"mode", mode == Mode::kTimed ? "timed" : "functional"},
            {"config", tables},
            {"storage_bits", cost_statistics(estimate_storage_bits(config))}};
  if (log.cut_short()) head["cut_short"] = true;
  if (log.host_timing()) head["host_timing"] = true;
  for (const auto& [name, count] : log.untimed_calls()) {
    head["untimed_calls"]["total"] = sum_of(log.untimed_calls());
    head["untimed_calls"][name] = count;
  }
  if (const std::optional<RunEstimate> estimate = estimate_of(log)) {
    head["estimate"] = {{"cycles", estimate->cycles},
                        {"low", estimate->low()},
                        {"high", estimate->high()},
                        {"timed_launches", estimate->timed_launches}};
  }
  if (log.checked()) head["findings"] = log.findings();
  head["launches"] = Json::array();
  const std::string outline = indented(head, 0);
  write(std::string_view(outline).substr(0, outline.rfind(']')));
  std::string separator;
  log.for_each([&](const Json& launch) {
    write(std::exchange(separator, ",") + "\n  " + indented(launch, 2));
  });
  write(separator.empty() ? "]\n}\n" : "\n ]\n}\n");
}

void write_statistics_file(const std::string& path, const GpuConfig& config, Mode mode,
                           const LaunchLog& log) {
  DraftFile file(path);
  write_run_statistics(config, mode, log, [&file](std::string_view text) { file.append(text); });
  file.commit();
}

}  // namespace warpsim
