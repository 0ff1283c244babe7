#include "hardware/sm/cluster_port.h"

#include <algorithm>

#include "hardware/protocol/memory_request.h"

namespace warpsim {
namespace {

/// The pieces of memory of this size that the lanes touch.
uint32_t count_pieces(const ResolvedAccess& access, uint32_t bytes) {
  uint32_t count = 0;
  for (LaneMask left = access.shared; left != 0; ++count) {
    const uint32_t first = access.offsets[lowest(left)];
    left &= lanes_where([&](uint32_t lane) { return (access.offsets[lane] ^ first) >= bytes; });
  }
  return count;
}

/// A read asks for a line in one packet, and all data goes a sector at a time.
uint32_t packets_of(const ClusterMessage& message) {
  if (message.parcel) return divide_up<uint32_t>(message.parcel->bytes, kSectorBytes);
  if (!message.access) return 1;
  return count_pieces(message.access->resolved, writes_memory(message.instruction->operation.opcode)
                                                    ? kSectorBytes
                                                    : kLineBytes);
}

}  // namespace

ClusterPort::ClusterPort(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
                         const GpcConfig& config)
    : sc_module(name), Clocked(domain), sm_(sm), config_(config), link_(config.bytes_per_cycle) {
  for (TargetSocket<ClusterMessage>* socket : {&load_store, &tma, &blocks})
    socket->bind(static_cast<Target<ClusterMessage>&>(*this));
  domain.probe.counters.add("gpc.packets", packets_, "packets",
                            "Between the blocks of clusters, other than those of multicasts");
}

void ClusterPort::join(const ClusterPlace& place, std::span<const uint16_t> slots) {
  places_.resize(std::max<size_t>(places_.size(), slots.back() + 1));
  for (const uint16_t slot : slots) places_[slot] = place;
  members_[{place.cluster, place.rank}] = slots.front();
}

void ClusterPort::when_answered(const Launch& launch, Cycle cycle,
                                std::function<void(Cycle)> action) {
  // Windows grow when the grid ends, and would then be too long for what the network passes on.
  cycle = std::max(cycle, last_arrival_);
  const auto open = unanswered_.find(&launch);
  if (open == unanswered_.end()) {
    action(cycle);
    return;
  }
  open->second.earliest = cycle;
  open->second.action = std::move(action);
}

/// Moves its cycle on to when the last of it leaves.
void ClusterPort::depart(ClusterMessage& message, uint32_t packets) {
  packets_ += packets;
  message.bytes = packets * (kSectorBytes + config_.header_bytes);
  link_.book(message.cycle, message.bytes);
  message.cycle = link_.free_cycle();
}

void ClusterPort::send(ClusterMessage message) {
  message.sm = sm_;
  message.cycle += config_.hop_cycles();
  if (message.kind == ClusterMessage::Kind::kNews) {
    message.cycle = last_arrival_ = std::max(message.cycle, last_arrival_);
    // It is too small to hold up anything at the uplink.
    message.bytes = 0;
  } else {
    message.cycle += config_.access_cycles;
    if (message.kind != ClusterMessage::Kind::kAnswer)
      last_arrival_ = std::max(last_arrival_, message.cycle);
  }
  network.send(message);
}

void ClusterPort::b_transport(ClusterMessage& message, sc_core::sc_time& /*delay*/) {
  const ClusterPlace& place = places_[message.warp.slot];
  message.cluster = place.cluster;
  if (!message.multicast) depart(message, packets_of(message));
  if (message.kind != ClusterMessage::Kind::kNews) {
    ++unanswered_[message.warp.launch].count;
    message.to_sm = place.sms[message.to_rank];
    send(message);
    return;
  }
  if (message.news == ClusterNews::kExited) members_.erase({place.cluster, place.rank});
  for (message.to_rank = 0; message.to_rank < message.warp.launch->cluster_blocks();
       ++message.to_rank) {
    message.to_sm = place.sms[message.to_rank];
    send(message);
  }
}

Cycle ClusterPort::tick(Cycle cycle) {
  while (arrivals.next_cycle() <= cycle) {
    ClusterMessage message = std::move(arrivals.pop());
    if (message.kind == ClusterMessage::Kind::kPause) {
      link_.hold_until(message.resume_cycle);
    } else {
      message.kind == ClusterMessage::Kind::kAnswer ? take_answer(message) : receive(message);
    }
  }
  return arrivals.next_cycle();
}

void ClusterPort::receive(ClusterMessage& message) {
  const auto member = members_.find({message.cluster, message.to_rank});
  if (message.kind == ClusterMessage::Kind::kNews) {
    if (member == members_.end()) return;
    message.warp.slot = member->second;
    call_back(blocks, message, tlm::BEGIN_RESP);
    return;
  }
  message.bytes = 0;
  if (member != members_.end()) {
    serve(message, member->second);
  } else {
    const Launch& launch = *message.warp.launch;
    on_fault(as_missing_block(launch.fault_of({}, message.warp, *message.instruction, message.lane),
                              message.to_rank),
             &launch, message.cycle);
  }
  message.kind = ClusterMessage::Kind::kAnswer;
  message.to_sm = message.sm;
  message.parcel = nullptr;
  send(std::move(message));
}

/// Moves its cycle on to when the answer leaves.
void ClusterPort::serve(ClusterMessage& message, uint16_t slot) {
  SharedAccess banks{.warp_slot = slot, .cycle = message.cycle};
  if (message.parcel) {
    Parcel parcel = *message.parcel;
    banks.kind = SharedAccess::Kind::kDeliver;
    banks.parcel = &parcel;
    shared.send(banks);
    return;
  }
  banks.kind = SharedAccess::Kind::kRemoteLanes;
  banks.execution = &message.access->execution;
  banks.resolved = &message.access->resolved;
  shared.send(banks);
  if (message.instruction->operation.opcode == Opcode::kStore) return;
  // The banks' latency lies ahead, and must not hold up what the SM itself sends meanwhile.
  const Cycle latency = banks.result_cycle - message.cycle;
  depart(message, count_pieces(message.access->resolved, kSectorBytes));
  message.cycle += latency;
}

void ClusterPort::take_answer(ClusterMessage& answer) {
  const auto open = unanswered_.find(answer.warp.launch);
  if (answer.access && answer.access->note != nullptr)
    call_back(load_store, answer, tlm::BEGIN_RESP);
  if (--open->second.count != 0) return;
  const Unanswered last = std::move(open->second);
  unanswered_.erase(open);
  if (last.action) last.action(std::max(last.earliest, answer.cycle));
}

}  // namespace warpsim
