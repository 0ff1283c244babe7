#pragma once

#include <functional>
#include <map>
#include <vector>

#include "hardware/engine/inbox.h"
#include "hardware/engine/pacer.h"
#include "hardware/protocol/cluster_message.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// An SM's end of the network between the blocks of clusters. It sends what its modules give it,
/// and makes the accesses of other blocks. Each of those is answered, so that none outlasts its
/// grid.
class ClusterPort final : public sc_core::sc_module,
                          private Clocked,
                          private Target<ClusterMessage> {
 public:
  TargetSocket<ClusterMessage> load_store{"load_store"};
  TargetSocket<ClusterMessage> tma{"tma"};
  TargetSocket<ClusterMessage> blocks{"blocks"};
  OneWaySocket<SharedAccess> shared{"shared"};
  OneWaySocket<ClusterMessage> network{"network"};
  Inbox<ClusterMessage> arrivals{*this};
  std::function<void(const Fault&, const Launch*, Cycle)> on_fault;

  ClusterPort(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
              const GpcConfig& config);

  /// For when its SM has been idle.
  void open() { members_.clear(); }
  /// For a block that starts in these warp slots.
  void join(const ClusterPlace& place, std::span<const uint16_t> slots);
  /// Calls `action` once, as soon as all that it has sent for the grid is answered, its news has
  /// reached the network, and `cycle` has come.
  void when_answered(const Launch& launch, Cycle cycle, std::function<void(Cycle)> action);

 private:
  struct Unanswered {
    uint32_t count = 0;
    Cycle earliest = 0;
    std::function<void(Cycle)> action;
  };

  void b_transport(ClusterMessage& message, sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;
  void depart(ClusterMessage& message, uint32_t packets);
  void send(ClusterMessage message);
  void receive(ClusterMessage& message);
  void serve(ClusterMessage& message, uint16_t slot);
  void take_answer(ClusterMessage& answer);

  uint32_t sm_;
  GpcConfig config_;
  Pacer link_;
  /// When its latest access, parcel or news reaches the uplink. News must not overtake those.
  Cycle last_arrival_ = 0;
  /// By warp slot, of the block that had it last.
  std::vector<ClusterPlace> places_;
  /// By cluster and rank, a slot of each block here that has not exited.
  std::map<std::pair<uint64_t, uint32_t>, uint16_t> members_;
  std::map<const Launch*, Unanswered> unanswered_;
  uint64_t packets_ = 0;
};

}  // namespace warpsim
