#include "report/analysis/overlap.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace warpsim::report_data {
namespace {

using Json = nlohmann::ordered_json;

/// In memory until the run ends, and on the page.
constexpr size_t kMostCopies = 250000;
constexpr size_t kMostCommands = 1000;

/// `to` is not included.
struct Span {
  Cycle from = kNever;
  Cycle to = 0;

  [[nodiscard]] bool meets(const Span& other) const { return from < other.to && other.from < to; }
  void include(const Span& other) { *this = {std::min(from, other.from), std::max(to, other.to)}; }
};

/// `visit` gets each timed launch's number, statistics and span.
template <class Visit>
void for_each_timed(const LaunchLog& log, Visit visit) {
  uint64_t number = 0;
  log.for_each([&](const Json& launch) {
    if (launch.contains("cycles")) {
      const Cycle from = launch.at("start_cycle");
      visit(number, launch, Span{from, from + launch.at("cycles").get<Cycle>()});
    }
    ++number;
  });
}

/// The least span that holds every command that overlapped another.
Span find_overlap(std::vector<event::Transfer> copies, const LaunchLog& log) {
  std::ranges::sort(copies, {}, &event::Transfer::from);
  Span found;
  // Copies that overlap are joined, so that these are in order of their ends too.
  std::vector<Span> copying;
  for (const event::Transfer& copy : copies) {
    const Span span{copy.from, copy.to};
    if (!copying.empty() && span.from < copying.back().to) {
      copying.back().include(span);
      found.include(copying.back());
    } else if (span.from < span.to) {
      copying.push_back(span);
    }
  }
  for_each_timed(log, [&](uint64_t /*number*/, const Json& launch, const Span& span) {
    if (launch.contains("charged_cycles")) found.include(span);
    for (auto copy = std::ranges::upper_bound(copying, span.from, {}, &Span::to);
         copy != copying.end() && copy->meets(span); ++copy) {
      found.include(span);
      found.include(*copy);
    }
  });
  return found;
}

}  // namespace

void Overlap::add(const event::Transfer& copy) {
  if (copies_.size() < kMostCopies) {
    copies_.push_back(copy);
  } else {
    ++unseen_copies_;
  }
}

Json Overlap::describe(const LaunchLog& log) const {
  const Span window = find_overlap(copies_, log);
  std::multimap<Cycle, Json> earliest;
  uint64_t left_out = 0;
  const auto place = [&](const Span& span, Json command) {
    command["from"] = span.from;
    command["cycles"] = span.to - span.from;
    earliest.emplace(span.from, std::move(command));
    if (earliest.size() <= kMostCommands) return;
    earliest.erase(std::prev(earliest.end()));
    ++left_out;
  };
  // Without overlap, the log need not be read again.
  if (window.from < window.to) {
    for_each_timed(log, [&](uint64_t number, const Json& launch, const Span& span) {
      if (!span.meets(window)) return;
      place(span, {{"number", number},
                   {"kernel", launch.at("kernel")},
                   {"overhead_cycles", launch.at("launch_overhead_cycles")},
                   {"stream", launch.value("stream", uint64_t{0})}});
    });
  }
  for (const event::Transfer& copy : copies_) {
    if (const Span span{copy.from, copy.to}; span.meets(window))
      place(span, {{"way", copy.way}, {"bytes", copy.bytes}, {"stream", copy.stream}});
  }
  Json commands = Json::array();
  for (auto& [from, command] : earliest) commands.push_back(std::move(command));
  return {{"overlap", std::move(commands)},
          {"overlap_left_out", left_out},
          {"overlap_unseen_copies", unseen_copies_}};
}

}  // namespace warpsim::report_data
