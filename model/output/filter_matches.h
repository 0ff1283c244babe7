#pragma once

#include <set>
#include <string_view>

#include "output/trace_options.h"
#include "trace/launch_log.h"

// Tells the user of each filter that chose nothing.
namespace warpsim {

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

}  // namespace warpsim
