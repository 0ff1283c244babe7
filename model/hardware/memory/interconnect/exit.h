#pragma once

#include <systemc>

#include "config/gpu_config.h"
#include "hardware/engine/link.h"
#include "hardware/engine/pacer.h"
#include "hardware/memory/interconnect/routes.h"
#include "hardware/protocol/request_port.h"

namespace warpsim {

/// Where requests leave the interconnect for one partition or shared cache, and
/// where its responses set out. A request that waits here keeps its source's credit.
class InterconnectExit final : public sc_core::sc_module,
                               private Clocked,
                               private Initiator<MemoryRequest> {
 public:
  struct Place {
    /// See Routes. Among responses that reach a source together, the lowest goes first.
    uint32_t number = 0;
    /// How many narrow responses can pass in a cycle.
    uint32_t ports = 1;
    /// Which half of the chip it is in.
    bool in_second_part = false;
  };

  InitiatorSocket<MemoryRequest> target{"target"};
  Inbox<Ticket> requests{*this};

  /// Enters itself in `routes`.
  InterconnectExit(const sc_core::sc_module_name& name, ClockDomain& domain,
                   const InterconnectConfig& config, const Place& place, Routes& routes);

 private:
  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;
  [[nodiscard]] Cycle next_request_cycle() const;
  /// A window's responses set out together, in its last cycle.
  [[nodiscard]] Cycle batch_cycle_for(Cycle cycle) const {
    return cycle < domain().horizon() ? domain().horizon() - 1 : cycle;
  }
  void forward_request(Cycle cycle);
  void forward_response();

  uint32_t latency_cycles_;
  Place place_;
  const Routes& routes_;
  RequestPort target_;
  Pacer response_wire_;
  Inbox<MemoryRequest> responses_{*this};
  Link<MemoryRequest> response_link_;
  Link<Credit, Credits> credit_link_;

  uint64_t request_count_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace warpsim
