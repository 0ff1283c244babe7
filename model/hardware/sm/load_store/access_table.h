#pragma once

#include <algorithm>
#include <vector>

#include "hardware/protocol/memory_request.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/load_store/pending_access.h"
#include "support/pool.h"

namespace warpsim {

/// The load/store unit's pending accesses, and its late answers to their schedulers.
class AccessTable {
 public:
  AccessTable(CommonTargetSocket<Execution>& socket, uint32_t schedulers) {
    for (uint32_t index = 0; index < schedulers; ++index) schedulers_.emplace_back(socket, index);
  }

  PendingAccess& open(Execution& execution) {
    PendingAccess& access = pool_.take();
    access.instruction = execution.instruction;
    access.leads[0] = access.execution = &execution;
    access.leads[1] = Trail::Lead::to_data(execution.operands.destinations[0]);
    access.unanswered = access.passes = 0;
    access.lands = false;
    access.earlier_parts = 0;
    return access;
  }

  /// For a request that is of no scheduler.
  PendingAccess& open_relayed(const MemoryRequest& request) {
    PendingAccess& access = pool_.take() = {};
    access.relayed_note = request.note;
    return access;
  }

  /// For one that was complete at issue.
  void close(PendingAccess& access) { pool_.give_back(access); }

  /// Its scheduler may send another instruction. One without results is then complete.
  void unblock_scheduler(PendingAccess& access, Cycle earliest) {
    Execution& execution = *access.execution;
    execution.free_cycle = std::max(execution.free_cycle, earliest);
    schedulers_[execution.socket].call_back(execution, tlm::END_REQ);
    if (access.is_awaited()) return;
    execution.result_cycle = execution.free_cycle;
    access.detach();
    schedulers_[execution.socket].call_back(execution, tlm::BEGIN_RESP);
  }

  /// Its result is at `earliest`, unless it is already known to be later.
  void finish(PendingAccess& access, Cycle earliest) {
    if (Execution* execution = access.execution) {
      execution->result_cycle = std::max(execution->result_cycle, earliest);
      if (access.earlier_parts != 0) [[unlikely]] {
        --access.earlier_parts;
        return;
      }
      schedulers_[execution->socket].call_back(*execution, tlm::BEGIN_RESP);
    }
    close(access);
  }

 private:
  std::vector<BackwardPath<Execution>> schedulers_;
  Pool<PendingAccess> pool_;
};

}  // namespace warpsim
