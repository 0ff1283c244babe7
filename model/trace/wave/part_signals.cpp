#include "trace/wave/part_signals.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {

void PartSignals::add(const std::string& scope, PartSlot::Place place, uint32_t sm) {
  for (const LoadedPart& part : config_.parts) {
    const PartSlot& slot = *part.slot;
    if (slot.place != place || part.exported.signals.empty()) continue;
    std::string name(slot.key);
    std::ranges::replace(name, '.', '_');
    const uint32_t copies = slot.copies != nullptr ? slot.copies(config_) : 1;
    for (uint32_t copy = 0; copy < copies; ++copy) {
      const std::string instance = slot.copies != nullptr ? fmt::format("{}{}", name, copy) : name;
      book_.enter(fmt::format("{}.parts.{}", scope, instance));
      book_.show_in({5, "Your parts", true}, instance);
      for (const PartSignal& signal : part.exported.signals) {
        const SignalId id = book_.value(std::string(signal.name).c_str(), signal.bits);
        first_signals_.try_emplace({&slot, sm, copy}, id);
      }
    }
  }
}

void PartSignals::on(const event::PartSignalSet& change) {
  const auto first = first_signals_.find({change.slot, change.sm, change.copy});
  if (first != first_signals_.end())
    book_.wave().set(first->second + change.signal, change.cycle, change.value);
}

}  // namespace warpsim
