#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>

#include "host/joining/shift.h"
#include "trace/timeline_events.h"

namespace warpsim {

/// Makes one timeline of several, in which tracks of one name are one track.
class TimelineJoiner {
 public:
  explicit TimelineJoiner(uint32_t clock_mhz) : clock_mhz_(clock_mhz) {}

  /// For a record of the run's first timeline, which is right as it is.
  void note(std::string_view record);
  std::string add(std::string_view record, Shift shift);

 private:
  std::string add_name(const nlohmann::json& event);
  [[nodiscard]] std::string shifted_span(const nlohmann::json& event, Shift shift) const;

  uint32_t clock_mhz_;
  /// The host's tracks by name, and by their numbers in the timeline that is being added.
  std::map<std::string, uint32_t> host_tracks_{{"kernels", 1}, {"copies", 2}};
  std::map<uint32_t, uint32_t> renumbered_;
  std::set<std::string> name_events_;
};

}  // namespace warpsim
