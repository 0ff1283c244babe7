#include <fmt/format.h>

#include <map>

#include "config/load.h"
#include "config/presets.h"
#include "hardware/sm/sm.h"
#include "host/timed_gpu.h"
#include "probe/stall.h"
#include "reference/page.h"
#include "support/text_table.h"

namespace warpsim::reference {
namespace {

/// Modules register their counters as they are built, and no one chip has every module.
std::map<std::string, Counters::Counter> counters_of_every_preset() {
  std::map<std::string, Counters::Counter> all;
  const std::vector<std::string> with_every_counter{"gpu.sms=1", "l1.policy=fifo", "l2.policy=fifo",
                                                    "l1.prefetcher=tagged", "l2.prefetcher=tagged"};
  for (const Preset& preset : presets()) {
    const MemoryMap no_memory;
    const TimedGpu chip(load_config(std::string(preset.name), with_every_counter), no_memory, {});
    for (const auto& [name, counter] : chip.counters().all()) all[name] = counter;
  }
  return all;
}

}  // namespace

std::string counter_sections() {
  TextTable stalls({"Cause", "The slot was idle because"});
  for (const auto& [name, meaning] : kStalls)
    stalls.add({fmt::format("`{}`", name), std::string(meaning)});
  TextTable counters({"Counter", "Unit", "Meaning"});
  for (const auto& [name, counter] : counters_of_every_preset()) {
    if (name.starts_with(kStallPrefix)) continue;
    counters.add(
        {fmt::format("`{}`", name), std::string(counter.unit), std::string(counter.meaning)});
  }
  return fmt::format("\n## Stalls\n\nThe unit is issue slots.\n\n{}\n## Counters\n\n{}",
                     stalls.markdown(), counters.markdown());
}

}  // namespace warpsim::reference
