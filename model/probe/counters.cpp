#include "probe/counters.h"

namespace warpsim {

void Counters::add(const std::string& name, uint64_t& value, std::string_view unit,
                   std::string_view meaning) {
  counters_.try_emplace(name, Counter{unit, meaning, {}}).first->second.instances.push_back(&value);
}

void Counters::reset() {
  for (const auto& entry : counters_) {
    for (uint64_t* instance : entry.second.instances) *instance = 0;
  }
}

CounterValues Counters::totals() const {
  CounterValues totals;
  for (const auto& [name, counter] : counters_) {
    uint64_t& total = totals[name];
    for (const uint64_t* instance : counter.instances) total += *instance;
  }
  return totals;
}

}  // namespace warpsim
