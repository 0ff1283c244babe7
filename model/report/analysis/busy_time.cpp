#include "report/analysis/busy_time.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpsim::report_data {

void BusyTime::add(const nlohmann::ordered_json& launch) {
  const Cycle from = launch.at("start_cycle");
  const Cycle cycles = launch.at("cycles");
  const Cycle overhead = std::min(cycles, launch.at("launch_overhead_cycles").get<Cycle>());
  if (launch.contains("charged_cycles")) {
    all_.merge(from, from + cycles);
    running_.merge(from + overhead, from + cycles);
  } else {
    // It ran alone, so it needs no span, and there may be millions like it.
    all_.cycles += cycles;
    running_.cycles += cycles - overhead;
  }
}

void BusyTime::Cover::merge(Cycle from, Cycle to) {
  auto span = spans.upper_bound(from);
  if (span != spans.begin() && std::prev(span)->second >= from) --span;
  while (span != spans.end() && span->first <= to) {
    from = std::min(from, span->first);
    to = std::max(to, span->second);
    cycles -= span->second - span->first;
    span = spans.erase(span);
  }
  spans.emplace(from, to);
  cycles += to - from;
}

}  // namespace warpsim::report_data
