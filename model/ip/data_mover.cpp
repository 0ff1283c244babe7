#include "ip/data_mover.h"

namespace warpsim {

DataMover::DataMover(const sc_core::sc_module_name& name, size_t taps, size_t partitions,
                     Clock clock, LineTraffic& traffic)
    : sc_module(name),
      above("above", taps),
      below("below", taps),
      clock_(clock),
      partitions_(partitions),
      traffic_(traffic) {
  for (size_t i = 0; i < taps; ++i) {
    Tap& tap = taps_.emplace_back(*this, i);
    above[i].bind(tap);
    below[i].bind(tap);
  }
}

tlm::tlm_sync_enum DataMover::Tap::nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  mover_.admit(request, partition_);
  return mover_.below[partition_]->nb_transport_fw(request, phase, delay);
}

tlm::tlm_sync_enum DataMover::Tap::nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_RESP)
    return mover_.above[partition_]->nb_transport_bw(request, phase, delay);
  auto& access = static_cast<Access&>(*request.note);
  access.answered = request.cycle;
  mover_.respond_if_ready(access);
  return tlm::TLM_COMPLETED;
}

void DataMover::admit(MemoryRequest& request, size_t partition) {
  Access& access = accesses_.take() = {};
  access.partition = partition;
  access.request = request;
  request.note = &access;
  if (request.timing_only) {
    access.moved = request.cycle;
    return;
  }
  request.timing_only = true;
  traffic_.move(access.request, partition < partitions_, [this, &access] {
    access.moved = clock_.now();
    respond_if_ready(access);
  });
}

void DataMover::respond_if_ready(Access& access) {
  if (access.moved == kNever || access.answered == kNever) return;
  MemoryRequest& response = access.request;
  response.cycle = access.answered + (access.moved - response.cycle);
  call_back(above[access.partition], response, tlm::BEGIN_RESP);
  accesses_.give_back(access);
}

}  // namespace warpsim
