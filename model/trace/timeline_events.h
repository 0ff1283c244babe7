#pragma once

#include <string>
#include "support/units.h"

// The events of a trace-event file, each after a comma and on a line of its own.
namespace warpsim {

/// The host is this process, and each SM one of those after it.
inline constexpr uint32_t kTimelineHost = 1;

/// A track is a thread of its process.
struct TimelinePlace {
  uint32_t process = 0;
  uint32_t thread = 0;
};

/// `kind` is "process" or "thread".
std::string timeline_name(const char* kind, TimelinePlace place, const std::string& name);

/// `argument` is a further member of its arguments, as JSON, or empty.
std::string timeline_span(TimelinePlace place, const std::string& name, Cycle from, Cycle to,
                          uint32_t clock_mhz, const std::string& argument);

}  // namespace warpsim
