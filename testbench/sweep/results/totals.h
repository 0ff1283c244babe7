#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "trace/untimed_calls.h"

// A statistics file, boiled down to one number for each name.
namespace warpsim::sweep {

using Json = nlohmann::ordered_json;

/// Puts cycles and the other main figures first, and the rest by name.
struct ColumnOrder {
  bool operator()(const std::string& a, const std::string& b) const;
};

/// Counts stay integers, since a double would round a large one.
using Totals = std::map<std::string, Json, ColumnOrder>;

/// Throws InputError unless it is a statistics file of a format that this warpsim reads.
Json read_statistics(const std::filesystem::path& path);

/// Sums over the launches; but occupancy is that of the longest, and storage is the chip's.
Totals totals_of(const Json& statistics);

/// Each once, in the order of their first launches.
std::vector<std::string> kernels_of(const Json& statistics);

/// Empty for a run that made none, and for a file from before they were supported.
UntimedCalls untimed_calls_of(const Json& statistics);

/// Whole, or to ten digits.
std::string number_text(const Json& number);

}  // namespace warpsim::sweep
