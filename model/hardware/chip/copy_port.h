#pragma once

#include "hardware/chip/copy_engine.h"
#include "hardware/protocol/request_port.h"

namespace warpsim {

/// Where the copy engine's lines wait for a DRAM channel.
class CopyPort final : public sc_core::sc_module,
                       private Clocked,
                       private Initiator<MemoryRequest> {
 public:
  InitiatorSocket<MemoryRequest> channel{"channel"};

  /// Partitions must be built in order. An answer takes `link_cycles` to reach the engine.
  CopyPort(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t partition,
           CopyEngine& engine, uint32_t link_cycles)
      : sc_module(name),
        Clocked(domain),
        partition_(partition),
        link_cycles_(link_cycles),
        engine_(engine.answers),
        link_(domain) {
    engine.ports.emplace_back(lines_);
  }

 private:
  Cycle tick(Cycle cycle) override {
    if (next_send_cycle() <= cycle) port_.send(lines_.pop(), cycle);
    return next_send_cycle();
  }

  [[nodiscard]] Cycle next_send_cycle() const {
    return std::max(lines_.next_cycle(), port_.free_cycle());
  }

  tlm::tlm_sync_enum nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& /*delay*/) override {
    if (phase == tlm::END_REQ) {
      wake_at(port_.release(request));
      return tlm::TLM_ACCEPTED;
    }
    link_.send(engine_, request, partition_).cycle += link_cycles_;
    return tlm::TLM_COMPLETED;
  }

  uint32_t partition_;
  uint32_t link_cycles_;
  Inbox<MemoryRequest> lines_{*this};
  RequestPort port_{channel, *this};
  InboxAddress<MemoryRequest> engine_;
  Link<MemoryRequest> link_;
};

}  // namespace warpsim
