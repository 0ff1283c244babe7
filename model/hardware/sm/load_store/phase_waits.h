#pragma once

#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/load_store/access_table.h"

namespace warpsim {

/// The warps that sleep in an mbarrier's try_wait, until its phase ends or their time is up.
class PhaseWaits final : private Clocked, private Target<PhaseEnd> {
 public:
  PhaseWaits(TargetSocket<PhaseEnd>& ends, OneWaySocket<SharedAccess>& shared,
             AccessTable& accesses, ClockDomain& domain, const LoadStoreConfig& config);

  /// For a test that has its results. True if the warp sleeps, and is answered later.
  bool put_to_sleep(Execution& test, const ResolvedAccess& resolved);
  /// For a grid that is stopped.
  void give_up();

 private:
  struct Sleeper {
    PendingAccess* access = nullptr;
    uint32_t offset = 0;
    uint32_t parity = 0;
    /// When it has its result, as things stand.
    Cycle end_cycle = 0;
    bool woken = false;
  };

  void b_transport(PhaseEnd& end, sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;

  OneWaySocket<SharedAccess>& shared_;
  AccessTable& accesses_;
  uint32_t wake_cycles_;
  uint32_t timeout_cycles_;
  std::vector<Sleeper> sleepers_;
  uint64_t sleeps_ = 0;
};

}  // namespace warpsim
