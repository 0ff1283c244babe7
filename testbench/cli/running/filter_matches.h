#pragma once

#include <set>
#include <string_view>

#include "cli/options/trace_options.h"
#include "host/run_folder.h"

// Tells the user of each filter that chose nothing.
namespace warpsim::cli {

/// What the filters of the traces have chosen of a run.
class FilterMatches {
 public:
  /// Takes a record of the kind kMatches.
  void add(std::string_view record);
  void warn_of_misses(const TraceOptions& options, const TraceSettings& settings,
                      const LaunchLog& log) const;

 private:
  bool any_launch_ = false;
  bool any_kernel_ = false;
  bool any_issue_ = false;
  std::set<uint64_t> busy_sms_;
};

/// The same for --fast-forward and --rtl-sm.
void warn_of_idle_options(const RunSettings& settings, const LaunchLog& log);

}  // namespace warpsim::cli
