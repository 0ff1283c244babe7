#pragma once

#include <array>
#include <vector>

#include "execution/accessor.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/load_store/access_table.h"
#include "support/pool.h"

namespace warpsim {

/// The load/store unit's side of cp.async: a global load into rows of its own, which land in shared
/// memory when they are all there. An arrival at an mbarrier may wait for a warp's earlier copies.
class ThreadCopies {
 public:
  ThreadCopies(OneWaySocket<SharedAccess>& shared, AccessTable& accesses)
      : shared_(shared), accesses_(accesses) {}

  /// For before the load. False if it raised a fault.
  [[gnu::noinline]] bool begin(Accessor& accessor, PendingAccess& access);
  [[gnu::noinline]] void land(PendingAccess& access, Cycle cycle);
  /// Keeps an arrival until the warp's copies so far have landed. False if it has none.
  bool hold_back(Execution& arrival, const ResolvedAccess& resolved);

  /// How often it has changed shared memory.
  uint64_t changes = 0;

 private:
  /// An access to shared memory that is yet to be made.
  struct Deferred {
    /// Null once it has been.
    PendingAccess* access = nullptr;
    ResolvedAccess resolved;
    std::array<Row, kMaxDestinations> data;
    std::array<Row, 2> last_sources;
  };

  Deferred& defer(PendingAccess& access);
  Cycle perform(Deferred& deferred, Cycle cycle);

  OneWaySocket<SharedAccess>& shared_;
  AccessTable& accesses_;
  Pool<Deferred> pool_;
  /// By warp slot, oldest first.
  std::vector<std::vector<Deferred*>> waiting_;
};

}  // namespace warpsim
