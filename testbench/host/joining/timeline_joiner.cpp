#include "host/joining/timeline_joiner.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text.h"

namespace warpsim {
namespace {

constexpr std::string_view kNameEventStart = R"({"ph":"M")";

}  // namespace

void TimelineJoiner::note(std::string_view record) {
  for (size_t at = 0; (at = record.find(kNameEventStart, at)) != std::string_view::npos; ++at)
    add_name(nlohmann::json::parse(trimmed(record.substr(at, record.find('\n', at) - at), ",")));
}

std::string TimelineJoiner::add(std::string_view record, Shift shift) {
  std::string text;
  for (const std::string_view line : split(record, '\n')) {
    if (!line.starts_with('{')) continue;
    const auto event = nlohmann::json::parse(trimmed(line, ","));
    text += line.starts_with(kNameEventStart) ? add_name(event) : shifted_span(event, shift);
  }
  return text;
}

std::string TimelineJoiner::add_name(const nlohmann::json& event) {
  TimelinePlace place{event.at("pid"), event.at("tid")};
  const std::string name = event.at("args").at("name");
  const bool is_track = event.at("name") == "thread_name";
  if (place.process == kTimelineHost) {
    std::set<uint32_t> taken;
    for (const auto& track : host_tracks_) taken.insert(track.second);
    const uint32_t free = taken.contains(place.thread) ? *taken.rbegin() + 1 : place.thread;
    if (is_track) {
      const uint32_t number = host_tracks_.try_emplace(name, free).first->second;
      place.thread = renumbered_[place.thread] = number;
    }
  }
  if (!name_events_.insert(fmt::format("{} {}", place.process, name)).second) return "";
  return timeline_name(is_track ? "thread" : "process", place, name);
}

std::string TimelineJoiner::shifted_span(const nlohmann::json& event, Shift shift) const {
  TimelinePlace place{event.at("pid"), event.at("tid")};
  if (place.process == kTimelineHost) place.thread = renumbered_.at(place.thread);
  const nlohmann::json& arguments = event.at("args");
  std::string further;
  for (const auto& [name, value] : arguments.items()) {
    if (name != "cycle" && name != "cycles") {
      further = fmt::format(R"("{}":{})", name,
                            value.get<uint64_t>() + (name == "launch" ? shift.launches : 0));
    }
  }
  const Cycle from = arguments.at("cycle").get<Cycle>() + shift.cycles;
  return timeline_span(place, event.at("name"), from, from + arguments.at("cycles").get<Cycle>(),
                       clock_mhz_, further);
}

}  // namespace warpsim
