#include "sweep/results/totals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "output/statistics.h"
#include "probe/stall.h"
#include "support/error.h"
#include "support/files.h"

namespace warpsim::sweep {
namespace {

constexpr auto kMainColumns = std::to_array<std::string_view>(
    {"cycles", "seconds", "energy_nj", "storage_bits", "launches", "untimed_calls",
     "launch_overhead_cycles", "warp_instructions", "thread_instructions", "registers_per_thread",
     "blocks_per_sm", "warps_per_sm"});

constexpr std::array kSummedFields{"cycles", "seconds", "launch_overhead_cycles",
                                   "warp_instructions", "thread_instructions"};
constexpr std::array kOccupancyFields{"registers_per_thread", "blocks_per_sm", "warps_per_sm"};

void add_number(Totals& totals, const std::string& name, const Json& number) {
  Json& total = totals.try_emplace(name, 0U).first->second;
  if (total.is_number_unsigned() && number.is_number_unsigned()) {
    total = total.get<uint64_t>() + number.get<uint64_t>();
  } else {
    total = total.get<double>() + number.get<double>();
  }
}

void add_group(Totals& totals, const Json& owner, const char* group, std::string_view prefix) {
  if (!owner.contains(group)) return;
  for (const auto& [name, number] : owner[group].items())
    add_number(totals, name == "total" ? group : std::string(prefix) + name, number);
}

/// Of a launch that overlapped others, only the time that it is charged adds to the run's.
Json counted_once(const Json& launch, const std::string& field) {
  if (!launch.contains("charged_cycles") || (field != "cycles" && field != "seconds"))
    return launch[field];
  const Json& charged = launch["charged_cycles"];
  if (field == "cycles") return charged;
  return launch[field].get<double>() * charged.get<double>() / launch.at("cycles").get<double>();
}

/// A launch in functional mode has no cycles, and is shorter than any that has.
std::pair<uint64_t, uint64_t> length_of(const Json& launch) {
  return {launch.value("cycles", uint64_t{0}), launch.value("warp_instructions", uint64_t{0})};
}

}  // namespace

bool ColumnOrder::operator()(const std::string& a, const std::string& b) const {
  const auto* rank_a = std::find(kMainColumns.begin(), kMainColumns.end(), a);
  const auto* rank_b = std::find(kMainColumns.begin(), kMainColumns.end(), b);
  return rank_a != rank_b ? rank_a < rank_b : a < b;
}

Json read_statistics(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    Json statistics = Json::parse(text);
    if (statistics.at("format") != kStatisticsFormat) {
      throw InputError(fmt::format("{} is of format {}; this warpsim reads statistics of format {}",
                                   path.string(), statistics["format"].dump(), kStatisticsFormat));
    }
    // These look at every field that is used later.
    statistics.at("config").get_ref<const Json::object_t&>();
    totals_of(statistics);
    kernels_of(statistics);
    untimed_calls_of(statistics);
    return statistics;
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(fmt::format("{} is not a statistics file: {}", path.string(),
                                 reason.substr(reason.find(' ') + 1)));
  }
}

Totals totals_of(const Json& statistics) {
  const auto& launches = statistics.at("launches").get_ref<const Json::array_t&>();
  Totals totals{{"launches", launches.size()}};
  for (const Json& launch : launches) {
    for (const char* field : kSummedFields) {
      if (launch.contains(field)) add_number(totals, field, counted_once(launch, field));
    }
    add_group(totals, launch, "stalls", kStallPrefix);
    add_group(totals, launch, "counters", "");
    add_group(totals, launch, "energy_nj", "energy_nj.");
  }
  add_group(totals, statistics, "storage_bits", "storage_bits.");
  add_group(totals, statistics, "untimed_calls", "untimed_calls.");
  const auto longest =
      std::max_element(launches.begin(), launches.end(),
                       [](const Json& a, const Json& b) { return length_of(a) < length_of(b); });
  for (const char* field : kOccupancyFields) {
    if (longest != launches.end() && longest->contains(field))
      add_number(totals, field, (*longest)[field]);
  }
  return totals;
}

std::vector<std::string> kernels_of(const Json& statistics) {
  std::vector<std::string> kernels;
  for (const Json& launch : statistics.at("launches")) {
    const std::string kernel = launch.at("kernel");
    if (std::find(kernels.begin(), kernels.end(), kernel) == kernels.end())
      kernels.push_back(kernel);
  }
  return kernels;
}

UntimedCalls untimed_calls_of(const Json& statistics) {
  UntimedCalls calls = statistics.value("untimed_calls", UntimedCalls{});
  calls.erase("total");
  return calls;
}

std::string number_text(const Json& number) {
  return number.is_number_float() ? fmt::format("{:.10g}", number.get<double>()) : number.dump();
}

}  // namespace warpsim::sweep
