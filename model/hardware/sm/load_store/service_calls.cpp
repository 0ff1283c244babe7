#include "hardware/sm/load_store/service_calls.h"

#include <utility>

#include "execution/operands.h"
#include "execution/services.h"

namespace warpsim {

bool ServiceCalls::begin(PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  const auto call = calls_.insert(
      calls_.end(),
      {&access, start, execution.lanes, copy_sources(*access.instruction, execution.operands)});
  const bool done = run(*call);
  if (call->texts.has_missed()) {
    fetch(call, start);
    return true;
  }
  if (!done) execution.fault = std::make_shared<Fault>(accessor_.fault);
  calls_.erase(call);
  return false;
}

void ServiceCalls::abort(Cycle cycle) {
  aborted_ = true;
  for (PendingAccess* access : std::exchange(faulted_, {})) accesses_.finish(*access, cycle + 1);
}

bool ServiceCalls::run(Call& call) {
  const Execution& execution = *call.access->execution;
  accessor_.warp = execution.warp;
  accessor_.cycle = call.start;
  std::vector<uint8_t> peeked;
  const auto read_shared = [&](uint64_t offset, uint32_t bytes) {
    peeked.resize(bytes);
    SharedAccess peek{
        .warp_slot = execution.warp.slot, .peek_offset = low_word(offset), .peeked = peeked};
    shared_->transport_dbg(peek);
    return peeked.data();
  };
  const auto read_global = [&](uint64_t address, uint32_t bytes) {
    return call.texts.read(*execution.warp.launch->memory, address, bytes);
  };
  const ServiceMemory memory{local_of_(execution), read_shared, read_global};
  Operands operands = execution.operands;
  bind_sources(call.sources, operands);
  for (; call.lanes != 0; call.lanes &= call.lanes - 1) {
    if (!call_service(accessor_, *execution.instruction, operands, lane_bit(lowest(call.lanes)),
                      memory))
      return false;
  }
  return true;
}

void ServiceCalls::fetch(Place call, Cycle cycle) {
  queue_.fetch(call->texts.take_requests(), call->access->execution->id, cycle,
               [this, call](Cycle answered) { resume(call, answered); });
}

void ServiceCalls::resume(Place call, Cycle cycle) {
  const bool done = run(*call);
  if (call->texts.has_missed()) {
    fetch(call, cycle);
    return;
  }
  if (done || aborted_) {
    accesses_.finish(*call->access, cycle + 1);
  } else {
    faulted_.push_back(call->access);
    on_fault(accessor_.fault, accessor_.warp.launch, cycle);
  }
  calls_.erase(call);
}

}  // namespace warpsim
