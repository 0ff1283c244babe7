#include "ip/launch_port.h"

#include <utility>

namespace warpsim {

LaunchPort::LaunchPort(const sc_core::sc_module_name& name, BusMaster& bus, LineTraffic* traffic,
                       Recorder& recorder)
    : sc_module(name), bus_(bus), traffic_(traffic), recorder_(recorder) {
  chip.bind(static_cast<Initiator<KernelLaunch>&>(*this));
}

void LaunchPort::start(KernelLaunch& request, std::function<void()> on_end) {
  if (traffic_ != nullptr) {
    // Nothing tells L2 what the host has written since.
    traffic_->forget_copies();
    if (request.launch->program->talks_to_system) ++traffic_->talking_kernels;
    if (running_.empty()) bus_.counters.reset();
  }
  running_[&request] = std::move(on_end);
  recorder_.watch(request);
  begin_request(chip, request);
}

tlm::tlm_sync_enum LaunchPort::nb_transport_bw(KernelLaunch& request, tlm::tlm_phase& /*phase*/,
                                               sc_core::sc_time& /*delay*/) {
  const auto end = [this, &request] { running_.extract(&request).mapped()(); };
  if (traffic_ == nullptr) {
    end();
    return tlm::TLM_COMPLETED;
  }
  if (request.launch->program->talks_to_system) --traffic_->talking_kernels;
  traffic_->write_back_all([this, &request, end] {
    request.counters.merge(bus_.counters.totals());
    bus_.counters.reset();
    end();
  });
  return tlm::TLM_COMPLETED;
}

}  // namespace warpsim
