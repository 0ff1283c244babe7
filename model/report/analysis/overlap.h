#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "probe/events.h"
#include "trace/launch_log.h"

namespace warpsim::report_data {

/// Finds the part of a run in which copies and timed launches overlapped.
class Overlap {
 public:
  void add(const event::Transfer& copy);
  /// The members of Run in web/data.d.ts whose names begin with "overlap".
  [[nodiscard]] nlohmann::ordered_json describe(const LaunchLog& log) const;

 private:
  /// The first to end.
  std::vector<event::Transfer> copies_;
  uint64_t unseen_copies_ = 0;
};

}  // namespace warpsim::report_data
