#pragma once

#include <functional>
#include <map>

#include "hardware/engine/clock.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/sockets.h"
#include "ip/line_traffic.h"
#include "ip/recorder.h"

namespace warpsim {

/// The way into the chip for the launches of every front end. It has them recorded, and keeps L2
/// true to a platform's memory before and after each.
class LaunchPort final : public sc_core::sc_module, private Initiator<KernelLaunch> {
 public:
  InitiatorSocket<KernelLaunch> chip{"chip"};

  /// `traffic` is null if the chip has its memory to itself.
  LaunchPort(const sc_core::sc_module_name& name, Clock clock, BusMaster& bus, LineTraffic* traffic,
             Recorder& recorder);

  /// `on_end` is called when the request has its results and all its stores are in memory.
  void start(KernelLaunch& request, std::function<void()> on_end);

 private:
  tlm::tlm_sync_enum nb_transport_bw(KernelLaunch& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  Clock clock_;
  BusMaster& bus_;
  LineTraffic* traffic_;
  Recorder& recorder_;
  std::map<const KernelLaunch*, std::function<void()>> running_;
};

}  // namespace warpsim
