#include "ip/launch_port.h"

#include <algorithm>
#include <utility>

namespace warpsim {

LaunchPort::LaunchPort(const sc_core::sc_module_name& name, Clock clock, BusMaster& bus,
                       LineTraffic* traffic, Recorder& recorder)
    : sc_module(name), clock_(clock), bus_(bus), traffic_(traffic), recorder_(recorder) {
  chip.bind(static_cast<Initiator<KernelLaunch>&>(*this));
}

void LaunchPort::start(KernelLaunch& request, std::function<void()> on_end) {
  if (running_.empty()) bus_.counters.reset();
  running_[&request] = std::move(on_end);
  recorder_.watch(request);
  // Nothing tells L2 what the host has written since.
  if (traffic_ != nullptr) traffic_->forget_copies();
  if (traffic_ == nullptr || !request.launch->program->talks_to_system) {
    begin_request(chip, request);
    return;
  }
  // It may tell the system of what another kernel has written.
  ++traffic_->talking_kernels;
  traffic_->write_back_all([this, &request] {
    request.cycle = std::max(request.cycle, clock_.now());
    begin_request(chip, request);
  });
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
