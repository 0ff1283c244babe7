#include "hardware/sm/load_store/transaction_queue.h"

#include <algorithm>

namespace warpsim {
namespace {

/// So many may be past before the queue forgets them.
constexpr size_t kFewDepartures = 16;

void load_results(const MemoryRequest& response, const PendingAccess& access) {
  const uint8_t* line = response.data->bytes.data();
  const Operands& operands = access.execution->operands;
  if (access.consecutive) {
    const uint32_t offset = access.offsets[0] + lowest(response.mask) * kWordBytes;
    load_consecutive(operands, response.mask, line + offset % kLineBytes);
  } else {
    load_lanes(access.instruction->access, operands, response.mask,
               [line, &access](uint32_t lane) { return line + access.offsets[lane]; });
  }
}

}  // namespace

TransactionQueue::TransactionQueue(InitiatorSocket<MemoryRequest>& memory,
                                   TargetSocket<MemoryRequest>& relayed, Clocked& owner,
                                   AccessTable& accesses, const GpuConfig& config, uint32_t sm)
    : owner_(owner),
      probe_(owner.domain().probe),
      accesses_(accesses),
      sm_(sm),
      config_(config.lsu),
      pass_cycles_(config.shared.pass_cycles),
      replay_cycles_(config.shared.replay_cycles),
      memory_(memory, *this),
      relayed_(relayed) {
  relayed.bind(static_cast<Target<MemoryRequest>&>(*this));
  HostCache& host = owner.domain().host_cache;
  host.keep_items(unsent_);
  host.keep_items(departures_);
  host.keep_items(answers_.cycles());
  host.foresee([this](HostLines& lines) {
    lines.add_trails(unsent_);
    lines.add_items(answered_.entries());
    for (const auto& entry : answered_.entries()) lines.add_trail(entry.value);
  });
}

MemoryRequest& TransactionQueue::push(PendingAccess& access, const MemoryRequest& request) {
  ++access.unanswered;
  MemoryRequest& queued = unsent_.push(request);
  queued.note = &access;
  return queued;
}

void TransactionQueue::submit(PendingAccess& access) {
  access.end_sequence = queued();
  access.last_answer = 0;
  ++open_accesses_;
  send_ahead();
  if (awaits_answer()) owner_.wake_at(answers_.next_cycle());
}

void TransactionQueue::fetch(std::span<const MemoryRequest> reads, uint64_t id, Cycle cycle,
                             std::function<void(Cycle)> then) {
  PendingAccess& access = accesses_.open_relayed({});
  for (const MemoryRequest& read : reads) {
    MemoryRequest& request = push(access, read);
    request.cycle = cycle;
    request.id = id;
  }
  fetches_.push_back({&access, std::move(then)});
  submit(access);
}

void TransactionQueue::end_fetch(const PendingAccess& access, Cycle cycle) {
  const auto fetch = std::ranges::find(fetches_, &access, &Fetch::access);
  if (fetch == fetches_.end()) return;
  const std::function<void(Cycle)> then = std::move(fetch->then);
  fetches_.erase(fetch);
  then(cycle);
}

Cycle TransactionQueue::room_for(PendingAccess& access) {
  const Cycle cycle = known_room_for(access);
  if (cycle == kNever) overflowing_.push(&access);
  return cycle;
}

Cycle TransactionQueue::known_room_for(const PendingAccess& access) const {
  const uint64_t admitted = sent_ + config_.queue_entries;
  if (access.room_sequence > admitted) return kNever;
  // So many have been sent after the one that made room.
  const uint64_t later = admitted - access.room_sequence;
  return later < departures_.size() ? *(departures_.end() - 1 - later) + 1 : 0;
}

void TransactionQueue::add_fence(PendingAccess& fence) {
  fence.end_sequence = queued();
  fence.unanswered = open_accesses_;
  if (fence.unanswered != 0) fences_.push_back(&fence);
}

std::shared_ptr<const uint32_t> TransactionQueue::count_down_open_accesses() {
  auto left = std::make_shared<uint32_t>(open_accesses_);
  if (*left != 0) countdowns_.push_back({queued(), left});
  return left;
}

void TransactionQueue::count_down(const PendingAccess& access) {
  std::erase_if(countdowns_, [&access](const Countdown& countdown) {
    return access.end_sequence <= countdown.end_sequence && --*countdown.left == 0;
  });
}

void TransactionQueue::forget_the_past(Cycle now) {
  while (!departures_.empty() && departures_.front() < now) departures_.pop();
  outstanding_ -= answers_.take(now);
}

bool TransactionQueue::may_send(Cycle now) {
  if (unsent_.empty() || memory_.free_cycle() == kNever) return false;
  if (at_limit()) outstanding_ -= answers_.take(now);
  return !at_limit();
}

void TransactionQueue::send_ahead() {
  const Cycle now = owner_.domain().now();
  if (departures_.size() > kFewDepartures && departures_.begin()[kFewDepartures] < now)
    forget_the_past(now);
  while (may_send(now)) {
    MemoryRequest& request = unsent_.pop();
    const Cycle cycle = std::max({request.cycle, memory_.free_cycle(), now});
    tell_probe(request, false, cycle);
    memory_.send(request, cycle);
    departures_.push(cycle);
    ++sent_;
    ++outstanding_;
    while (!overflowing_.empty() && known_room_for(*overflowing_.front()) != kNever) {
      PendingAccess& admitted = *overflowing_.pop();
      admitted.instruction != nullptr ? accesses_.unblock_scheduler(admitted, cycle + 1)
                                      : relay({.cycle = cycle + 1}, admitted, tlm::END_REQ);
    }
  }
}

[[gnu::flatten]] tlm::tlm_sync_enum TransactionQueue::nb_transport_bw(MemoryRequest& request,
                                                                      tlm::tlm_phase& phase,
                                                                      sc_core::sc_time& /*delay*/) {
  if (phase == tlm::END_REQ) {
    // At once, or else a tick with nothing due could send the next ahead of its turn.
    memory_.release(request);
    owner_.wake_at(owner_.domain().now());
    return tlm::TLM_ACCEPTED;
  }
  auto& access = static_cast<PendingAccess&>(*request.note);
  tell_probe(request, true, request.cycle);
  access.instruction != nullptr ? take_data(request, access)
                                : relay(request, access, tlm::BEGIN_RESP);
  if (request.follows_fill && config_.fills_per_cycle != 0) make_room_for_fill();
  answers_.add(request.cycle);
  access.last_answer = std::max(access.last_answer, request.cycle);
  if (--access.unanswered == 0) {
    answered_.push(access.last_answer, &access);
    owner_.wake_at(access.last_answer);
  }
  if (awaits_answer()) owner_.wake_at(request.cycle);
  return tlm::TLM_COMPLETED;
}

tlm::tlm_sync_enum TransactionQueue::nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                     sc_core::sc_time& /*delay*/) {
  PendingAccess& access = accesses_.open_relayed(request);
  push(access, request);
  access.room_sequence = queued();
  submit(access);
  const Cycle room = room_for(access);
  if (room == kNever) return tlm::TLM_ACCEPTED;
  request.cycle = std::max(request.cycle, room);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void TransactionQueue::relay(const MemoryRequest& answer, const PendingAccess& access,
                             tlm::tlm_phase phase) {
  if (access.relayed_note == nullptr) return;
  MemoryRequest message = answer;
  changes += message.changed ? 1 : 0;
  message.note = access.relayed_note;
  relayed_.call_back(message, phase);
}

void TransactionQueue::make_room_for_fill() {
  if (++fills_ != config_.fills_per_cycle) return;
  fills_ = 0;
  banks_free_cycle = std::max(banks_free_cycle, owner_.domain().now()) + 1;
}

/// No instruction can tell that results are in their rows early, since it must wait for their
/// cycle.
void TransactionQueue::take_data(const MemoryRequest& response, const PendingAccess& access) {
  changes += response.changed ? 1 : 0;
  if (response.data == nullptr) return;
  if (!response.is_write() && access.execution != nullptr) load_results(response, access);
  if (response.masked) {
    masked_lines_.give_back(static_cast<MaskedLineData&>(*response.data));
  } else if (!response.lent_by_cache) {
    lines_.give_back(*response.data);
  }
}

Cycle TransactionQueue::tick(Cycle cycle) {
  while (answered_.next_cycle() <= cycle) finish(*answered_.pop(), cycle);
  if (unsent_.empty()) return answered_.next_cycle();
  send_ahead();
  return std::min(answered_.next_cycle(), awaits_answer() ? answers_.next_cycle() : kNever);
}

void TransactionQueue::finish(PendingAccess& access, Cycle cycle) {
  --open_accesses_;
  if (!countdowns_.empty()) count_down(access);
  if (access.atomic != nullptr) {
    if (const Execution* execution = access.execution)
      access.atomic->give_results(*access.instruction, execution->operands);
    atomics_.give_back(*std::exchange(access.atomic, nullptr));
  }
  if (access.lands) [[unlikely]]
    on_copied(access, cycle);
  if (!fetches_.empty()) end_fetch(access, cycle);
  accesses_.finish(access, read_out(access, cycle) + config_.latency_cycles);
  if (!fences_.empty()) pass_fences(access, cycle);
}

/// A load that missed makes its passes over the banks once its last sector is in them.
Cycle TransactionQueue::read_out(const PendingAccess& access, Cycle cycle) {
  if (access.passes == 0 || access.execution == nullptr || cycle <= access.execution->result_cycle)
    return cycle;
  const Cycle start = std::max(cycle, read_out_free_cycle_);
  read_out_free_cycle_ = start + Cycle{access.passes} * pass_cycles_;
  return start + Cycle{access.passes - 1} * replay_cycles_;
}

void TransactionQueue::pass_fences(const PendingAccess& access, Cycle cycle) {
  for (PendingAccess* fence : fences_) {
    if (access.end_sequence <= fence->end_sequence && --fence->unanswered == 0)
      accesses_.finish(*fence, cycle + config_.latency_cycles);
  }
  std::erase_if(fences_, [](const PendingAccess* fence) { return fence->unanswered == 0; });
}

void TransactionQueue::tell_probe(const MemoryRequest& request, bool is_response,
                                  Cycle cycle) const {
  probe_.tell_detail(sm_, [this, &request, is_response, cycle] {
    static_assert(static_cast<int>(MemoryRequest::Command::kInvalidate) ==
                  static_cast<int>(event::Transaction::Kind::kInvalidate));
    const auto kind = static_cast<event::Transaction::Kind>(request.command);
    return event::Transaction{sm_,         request.id, kind, request.address(), request.length(),
                              is_response, cycle};
  });
}

}  // namespace warpsim
