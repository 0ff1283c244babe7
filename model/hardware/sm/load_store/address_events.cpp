#include "hardware/sm/load_store/address_events.h"

#include <utility>

namespace warpsim {

[[gnu::noinline]] void tell_addresses(Observer& observer, const Execution& execution,
                                      const ResolvedAccess& resolved) {
  if (!observer.wants_addresses()) return;
  for (const auto& [space, lanes] : {std::pair{Space::kGlobal, resolved.global},
                                     {Space::kShared, resolved.shared},
                                     {Space::kLocal, resolved.local},
                                     {Space::kConstant, resolved.constant},
                                     {Space::kParameter, resolved.parameter}}) {
    if (lanes == 0) continue;
    event::Addressed event{execution.work(), space, lanes, {}, execution.cycle};
    const bool by_pointer = space == Space::kGlobal || space == Space::kConstant;
    for (const uint32_t lane : Bits(lanes)) {
      event.addresses.push_back(resolved.consecutive ? (*resolved.consecutive)[lane]
                                : by_pointer         ? resolved.addresses[lane]
                                                     : resolved.offsets[lane]);
    }
    observer.observe(std::move(event));
  }
}

}  // namespace warpsim
