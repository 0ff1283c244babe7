#include "hardware/chip/cluster_network.h"

#include <algorithm>

namespace warpsim {

ClusterNetwork::ClusterNetwork(const sc_core::sc_module_name& name, ClockDomain& domain,
                               const GpuConfig& config, const std::vector<Sm*>& sms)
    : sc_module(name),
      Clocked(domain),
      config_(config),
      sms_(sms),
      uplinks_(config.cpcs(), Pacer(config.gpc.cpc_bytes_per_cycle)),
      link_(domain) {}

Cycle ClusterNetwork::tick(Cycle cycle) {
  while (arrivals.next_cycle() <= cycle) pass(arrivals.pop());
  return arrivals.next_cycle();
}

void ClusterNetwork::pass(ClusterMessage& message) {
  const Cycle hop = config_.gpc.hop_cycles();
  Pacer& uplink = uplinks_[config_.cpc_of(message.sm)];
  const Cycle start = std::max(message.cycle, uplink.free_cycle());
  if (message.bytes != 0) {
    uplink.book(start, message.bytes);
    // A pause would leave the uplink idle if its queue were shorter than the way there and back.
    if (start > message.cycle + 2 * hop) {
      const ClusterMessage pause{.kind = ClusterMessage::Kind::kPause,
                                 .cycle = message.cycle + hop,
                                 .resume_cycle = start - hop};
      link_.send(sms_[message.sm]->cluster_inbox(), pause, message.sm);
    }
  }
  message.cycle = start + hop;
  link_.send(sms_[message.to_sm]->cluster_inbox(), message, message.sm);
}

}  // namespace warpsim
