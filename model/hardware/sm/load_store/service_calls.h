#pragma once

#include <functional>
#include <list>
#include <vector>

#include "execution/accessor.h"
#include "execution/local_memory.h"
#include "hardware/sm/fetched_memory.h"
#include "hardware/sm/load_store/transaction_queue.h"

namespace warpsim {

/// The load/store unit's calls of printf and assert. A warp waits while the texts that one needs
/// are fetched from global memory.
class ServiceCalls {
 public:
  /// `local_of` gives the local memory of an execution's warp.
  ServiceCalls(Accessor& accessor, TransactionQueue& queue, AccessTable& accesses,
               OneWaySocket<SharedAccess>& shared,
               std::function<LocalMemory&(const Execution&)> local_of)
      : accessor_(accessor),
        queue_(queue),
        accesses_(accesses),
        shared_(shared),
        local_of_(std::move(local_of)) {}

  /// False if it is over at once, perhaps with the execution's fault set. Else it finishes the
  /// access later.
  bool begin(PendingAccess& access, Cycle start);
  /// For an idle SM.
  void open() { aborted_ = false; }
  /// For when its grids are stopped. A printf that has issued still prints.
  void abort(Cycle cycle);

  [[nodiscard]] bool idle() const { return calls_.empty(); }

  /// For a fault that is found after the first call.
  std::function<void(const Fault&, const Launch*, Cycle)> on_fault;

 private:
  struct Call {
    PendingAccess* access = nullptr;
    Cycle start = 0;
    /// Those that have yet to print.
    LaneMask lanes = 0;
    std::vector<Row> sources;
    FetchedMemory texts{};
  };
  using Place = std::list<Call>::iterator;

  /// False if a lane stopped, for a fault or for a text that must be fetched.
  bool run(Call& call);
  void fetch(Place call, Cycle cycle);
  void resume(Place call, Cycle cycle);

  Accessor& accessor_;
  TransactionQueue& queue_;
  AccessTable& accesses_;
  OneWaySocket<SharedAccess>& shared_;
  std::function<LocalMemory&(const Execution&)> local_of_;
  std::list<Call> calls_;
  /// Their warps go no further.
  std::vector<PendingAccess*> faulted_;
  bool aborted_ = false;
};

}  // namespace warpsim
