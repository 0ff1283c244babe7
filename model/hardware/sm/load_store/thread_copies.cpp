#include "hardware/sm/load_store/thread_copies.h"

#include <algorithm>

#include "execution/shared_operations.h"

namespace warpsim {

ThreadCopies::Deferred& ThreadCopies::defer(PendingAccess& access) {
  Execution& execution = *access.execution;
  Deferred& deferred = pool_.take();
  deferred.access = &access;
  // The warp may change its registers from now on.
  for (size_t slot = kFirstDataSource; slot < access.instruction->source_count; ++slot) {
    const Row*& source = execution.operands.sources[slot];
    source = &(deferred.last_sources.at(slot - kFirstDataSource) = *source);
  }
  for (size_t i = 0; i < deferred.data.size(); ++i)
    execution.operands.destinations[i] = &deferred.data[i];
  waiting_.resize(std::max<size_t>(waiting_.size(), execution.warp.slot + 1));
  waiting_[execution.warp.slot].push_back(&deferred);
  return deferred;
}

bool ThreadCopies::begin(Accessor& accessor, PendingAccess& access) {
  const Execution& execution = *access.execution;
  ResolvedAccess landing;
  if (!resolve_landing(accessor, *access.instruction, execution.operands, execution.lanes, landing))
    return false;
  defer(access).resolved = landing;
  access.lands = true;
  return true;
}

bool ThreadCopies::hold_back(Execution& arrival, const ResolvedAccess& resolved) {
  if (arrival.warp.slot >= waiting_.size() || waiting_[arrival.warp.slot].empty()) return false;
  defer(accesses_.open(arrival)).resolved = resolved;
  return true;
}

/// Returns when the banks are done with it.
Cycle ThreadCopies::perform(Deferred& deferred, Cycle cycle) {
  const Execution& execution = *std::exchange(deferred.access, nullptr)->execution;
  SharedAccess banks{execution.warp.slot, &execution, &deferred.resolved, cycle};
  shared_.send(banks);
  ++changes;
  return banks.free_cycle;
}

void ThreadCopies::land(PendingAccess& access, Cycle cycle) {
  Execution& execution = *access.execution;
  std::vector<Deferred*>& waiting = waiting_[execution.warp.slot];
  Deferred& copy = **std::ranges::find(waiting, &access, &Deferred::access);
  execution.result_cycle = std::max(execution.result_cycle, perform(copy, cycle));

  const auto first_in_flight = std::ranges::find_if(waiting, [](const Deferred* deferred) {
    return deferred->access != nullptr && deferred->access->lands;
  });
  for (Deferred* deferred : std::span(waiting.begin(), first_in_flight)) {
    if (PendingAccess* arrival = deferred->access)
      accesses_.finish(*arrival, perform(*deferred, cycle));
    pool_.give_back(*deferred);
  }
  waiting.erase(waiting.begin(), first_in_flight);
}

}  // namespace warpsim
