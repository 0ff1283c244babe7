#include "trace/timeline_events.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace warpsim {

std::string timeline_name(const char* kind, TimelinePlace place, const std::string& name) {
  return fmt::format(
      ",\n{{\"ph\":\"M\",\"name\":\"{}_name\",\"pid\":{},\"tid\":{},\"args\":{{\"name\":\"{}\"}}}}",
      kind, place.process, place.thread, name);
}

std::string timeline_span(TimelinePlace place, const std::string& name, Cycle from, Cycle to,
                          uint32_t clock_mhz, const std::string& argument) {
  // In whole nanoseconds, so that one span ends exactly where the next starts.
  const auto nanoseconds = [clock_mhz](Cycle cycle) { return cycle * 1000 / clock_mhz; };
  const auto microseconds = [](uint64_t time) {
    return fmt::format("{}.{:03}", time / 1000, time % 1000);
  };
  return fmt::format(
      ",\n{{\"ph\":\"X\",\"name\":{},\"pid\":{},\"tid\":{},\"ts\":{},\"dur\":{},\"args\":{{"
      "\"cycle\":{},\"cycles\":{}{}{}}}}}",
      nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
      place.process, place.thread, microseconds(nanoseconds(from)),
      microseconds(nanoseconds(to) - nanoseconds(from)), from, to - from,
      argument.empty() ? "" : ",", argument);
}

}  // namespace warpsim
