#pragma once

#include <vector>

#include "hardware/engine/link.h"
#include "hardware/engine/pacer.h"
#include "hardware/sm/sm.h"

namespace warpsim {

/// What lies between the SMs' cluster ports. A message takes one hop to the uplink that its SM
/// shares with the others of its CPC, waits its turn there, and takes another hop to its receiver.
/// An uplink keeps its messages in order, and tells a sender that finds a long queue to pause.
class ClusterNetwork final : public sc_core::sc_module, private Clocked {
 public:
  Inbox<ClusterMessage> arrivals{*this};

  /// `domain` is of the front stage. `config` and `sms` must outlive it.
  ClusterNetwork(const sc_core::sc_module_name& name, ClockDomain& domain, const GpuConfig& config,
                 const std::vector<Sm*>& sms);

 private:
  Cycle tick(Cycle cycle) override;
  void pass(ClusterMessage& message);

  const GpuConfig& config_;
  const std::vector<Sm*>& sms_;
  /// By CPC.
  std::vector<Pacer> uplinks_;
  Link<ClusterMessage> link_;
};

}  // namespace warpsim
