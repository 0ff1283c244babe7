#include "hardware/sm/load_store/remote_accesses.h"

#include <algorithm>

#include "execution/operands.h"
#include "execution/shared_operations.h"

namespace warpsim {
namespace {

/// With copies of its sources, and room for its results.
std::shared_ptr<RemoteAccess> pack(const Execution& execution) {
  const Instruction& instruction = *execution.instruction;
  auto remote = std::make_shared<RemoteAccess>();
  remote->execution = execution;
  remote->rows = copy_sources(instruction, execution.operands);
  remote->rows.resize(instruction.source_count + instruction.destination_count);
  remote->execution.operands = {};
  bind_gathered(instruction, remote->rows.data(), remote->execution.operands);
  return remote;
}

}  // namespace

RemoteAccesses::RemoteAccesses(InitiatorSocket<ClusterMessage>& cluster, AccessTable& accesses)
    : cluster_(cluster), accesses_(accesses) {
  cluster.bind(static_cast<Initiator<ClusterMessage>&>(*this));
}

uint32_t RemoteAccesses::send(PendingAccess& access, const ResolvedAccess& resolved, Cycle start) {
  Execution& execution = *access.execution;
  const bool awaited = access.is_awaited();
  uint32_t answers = 0;
  for (LaneMask left = resolved.remote; left != 0; answers += awaited ? 1 : 0) {
    ClusterMessage message{.kind = ClusterMessage::Kind::kAccess,
                           .cycle = start,
                           .warp = execution.warp,
                           .instruction = access.instruction,
                           .lane = lowest(left),
                           .access = pack(execution)};
    message.to_rank = narrow_to_one_block(resolved, left, message.access->resolved);
    message.access->note = awaited ? &access : nullptr;
    left &= ~message.access->resolved.shared;
    sc_core::sc_time delay;
    cluster_->b_transport(message, delay);
    execution.free_cycle = std::max(execution.free_cycle, message.cycle);
  }
  return answers;
}

tlm::tlm_sync_enum RemoteAccesses::nb_transport_bw(ClusterMessage& answer,
                                                   tlm::tlm_phase& /*phase*/,
                                                   sc_core::sc_time& /*delay*/) {
  const RemoteAccess& remote = *answer.access;
  auto& access = static_cast<PendingAccess&>(*remote.note);
  for (size_t i = 0; i < access.instruction->destination_count; ++i)
    write_lanes(*access.execution->operands.destinations[i],
                *remote.execution.operands.destinations[i], remote.resolved.shared);
  accesses_.finish(access, answer.cycle + 1);
  return tlm::TLM_COMPLETED;
}

}  // namespace warpsim
