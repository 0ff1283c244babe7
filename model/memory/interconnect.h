#pragma once

#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "config/gpu_config.h"
#include "memory/address_map.h"
#include "probe/counters.h"
#include "protocol/request_port.h"
#include "protocol/target_port.h"

namespace warpsim {

/// The crossbar between SMs and memory partitions. Each SM has one queue, served in order, so a
/// busy partition holds up the requests behind it. A partition takes the oldest request first.
///
/// Everything that crosses takes at least the latency, which is what lets SMs run ahead. For the
/// same reason it grants no DMI.
class Interconnect final : public sc_core::sc_module, private Clocked {
 public:
  sc_core::sc_vector<tlm::tlm_target_socket<>> sms;
  sc_core::sc_vector<tlm::tlm_initiator_socket<>> partitions;

  Interconnect(const sc_core::sc_module_name& name, ClockDomain& domain,
               const InterconnectConfig& config, uint32_t sm_count, const DramConfig& dram,
               Counters& counters);

 private:
  struct Source {
    Source(tlm::tlm_target_socket<>& socket, Clocked& owner, const TargetPort::Link& link)
        : port(socket, owner, link) {}
    TargetPort port;
    Cycle request_link_free = 0;
    Cycle response_link_free = 0;
  };

  struct Destination {
    Destination(tlm::tlm_initiator_socket<>& socket, Clocked& owner) : port(socket, owner) {}
    [[nodiscard]] Cycle next_request_cycle() const;
    [[nodiscard]] Cycle next_response_cycle() const;

    RequestPort port;
    /// The sources whose first request is for this partition.
    TimedQueue<uint32_t> bidders;
    Cycle request_link_free = 0;
    Cycle response_link_free = 0;
  };

  Cycle tick(Cycle cycle) override;
  void bid(uint32_t source);
  void forward_request(Destination& destination, Cycle cycle);
  void forward_response(Destination& destination, Cycle cycle);
  [[nodiscard]] uint32_t beats(uint32_t bytes) const;

  InterconnectConfig config_;
  AddressMap map_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::unique_ptr<Destination>> destinations_;

  uint64_t requests_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace warpsim
