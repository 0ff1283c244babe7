#pragma once

#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// The initiator's side of the memory protocol: it knows when the target can take another request.
class RequestPort {
 public:
  RequestPort(InitiatorSocket<MemoryRequest>& socket, Initiator<MemoryRequest>& owner)
      : target_(socket) {
    socket.bind(owner);
  }

  /// kNever while the target has not taken the last.
  [[nodiscard]] Cycle free_cycle() const { return free_cycle_; }

  /// The request is spent afterwards.
  void send(MemoryRequest& request, Cycle cycle) {
    request.cycle = cycle;
    free_cycle_ = target_.begin_request(request) == tlm::TLM_ACCEPTED ? kNever : request.cycle;
  }

  /// For the target's END_REQ. Returns the new free cycle.
  Cycle release(const MemoryRequest& taken) { return free_cycle_ = taken.cycle; }

 private:
  ForwardPath<MemoryRequest> target_;
  Cycle free_cycle_ = 0;
};

}  // namespace warpsim
