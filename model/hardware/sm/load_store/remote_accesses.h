#pragma once

#include "hardware/protocol/cluster_message.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/load_store/access_table.h"

namespace warpsim {

/// The load/store unit's accesses to the shared memory of other blocks of a cluster.
class RemoteAccesses final : private Initiator<ClusterMessage> {
 public:
  RemoteAccesses(InitiatorSocket<ClusterMessage>& cluster, AccessTable& accesses);

  /// Sends a message to each block, and holds the unit until the last has left. Returns how many
  /// answers the access must wait for, each of which finishes it once.
  [[gnu::noinline]] uint32_t send(PendingAccess& access, const ResolvedAccess& resolved,
                                  Cycle start);

 private:
  tlm::tlm_sync_enum nb_transport_bw(ClusterMessage& answer, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  InitiatorSocket<ClusterMessage>& cluster_;
  AccessTable& accesses_;
};

}  // namespace warpsim
