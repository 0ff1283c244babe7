#include "hardware/sm/load_store/load_store_unit.h"

#include <algorithm>
#include <utility>

#include "hardware/sm/load_store/address_events.h"

namespace warpsim {
namespace {

/// A constant that all lanes share has a port of its own.
bool passes_queue(const Execution& execution, const LoadStoreConfig& config) {
  return config.issue_queue_entries != 0 && execution.instruction->access.uniform;
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const sc_core::sc_module_name& name, ClockDomain& domain,
                             const GpuConfig& config, uint32_t sm)
    : sc_module(name),
      Clocked(domain),
      config_(config.lsu),
      has_l1_(config.l1.present()),
      issue_cycles_(kWarpSize / config.lsu.lanes),
      issue_queues_(config.sm.schedulers, IssueQueue(config.lsu.issue_queue_entries)),
      accesses_(schedulers, config.sm.schedulers),
      queue_(memory, bulk_lines, *this, accesses_, config, sm),
      builder_(queue_, config, domain.probe),
      lookups_(constants, textures, accesses_, config, sm, domain.probe.counters),
      copies_(shared, accesses_),
      phase_waits_(phase_ends, shared, accesses_, domain, config.lsu),
      remote_(cluster, accesses_),
      services_(accessor_, queue_, accesses_, shared,
                std::bind_front(&LoadStoreUnit::local_of, this)) {
  bulk_copies.bind(static_cast<Initiator<Execution>&>(*this));
  queue_.on_copied = std::bind_front(&ThreadCopies::land, &copies_);
  schedulers.bind(static_cast<Target<Execution>&>(*this));
  lookups_.on_idle = [this](Cycle cycle) {
    looked_up_ = std::max(looked_up_, cycle);
    if (!watchers_.empty()) wake_at(cycle);
  };
  domain.host_cache.keep<Clocked>(*this);
  domain.host_cache.keep_between(config_, builder_);
  domain.host_cache.keep(watchers_);
  domain.host_cache.keep_items(issue_queues_);
  for (const IssueQueue& queue : issue_queues_) domain.host_cache.keep_items(queue.ends());
  domain.probe.counters.add("lsu.instructions", instructions_, "warp instructions",
                            "Run on the load/store unit");
  domain.probe.counters.meter(Resource::kLoadStore, busy_cycles_);
}

void LoadStoreUnit::open() {
  accessor_.forget_regions();
  events_ = copies_.changes = 0;
  queue_.open();
  services_.open();
  local_.clear();
  next_fence_cycle_ = 0;
}

void LoadStoreUnit::abort() {
  phase_waits_.give_up();
  services_.abort(domain().now());
}

[[gnu::flatten]] tlm::tlm_sync_enum LoadStoreUnit::nb_transport_fw(Execution& execution,
                                                                   tlm::tlm_phase& phase,
                                                                   sc_core::sc_time& /*delay*/) {
  ++instructions_;
  const Cycle start = passes_queue(execution, config_)
                          ? execution.cycle
                          : std::max(execution.cycle, queue_.banks_free_cycle);
  if (!is_memory(execution.instruction->operation.opcode)) {
    run_on_lanes(execution, start);
    book_turn(execution, start);
    return tlm::TLM_COMPLETED;
  }
  execution.result_cycle = execution.free_cycle = start + issue_cycles_;
  execution.wait = Stall::kSharedMemory;
  accessor_.warp = execution.warp;
  accessor_.cycle = start;
  const Instruction& instruction = *execution.instruction;
  if (instruction.access.space != Space::kShared) {
    phase = tlm::END_REQ;
    return instruction.operation.opcode == Opcode::kCopyBulk ? hand_on_bulk_copy(execution, start)
                                                             : begin_pending(execution, start);
  }
  if (instruction.operation.opcode == Opcode::kTestPhase || instruction.access.after_copies)
      [[unlikely]] {
    phase = tlm::END_REQ;
    return use_mbarrier(execution, start);
  }
  if (execution.lanes != 0 && find_lanes(execution)) access_banks(execution, start);
  end_turn(execution, start);
  return tlm::TLM_COMPLETED;
}

/// For a test that may sleep, or an arrival that may wait for copies.
tlm::tlm_sync_enum LoadStoreUnit::use_mbarrier(Execution& execution, Cycle start) {
  const bool tests = !execution.instruction->access.after_copies;
  execution.wait = Stall::kBarrier;
  bool waits = false;
  if (execution.lanes != 0 && find_lanes(execution)) {
    waits = !tests && copies_.hold_back(execution, resolved_);
    if (!waits) access_banks(execution, start);
    if (tests) waits = phase_waits_.put_to_sleep(execution, resolved_);
  }
  book_turn(execution, start);
  return waits ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
}

tlm::tlm_sync_enum LoadStoreUnit::hand_on_bulk_copy(Execution& execution, Cycle start) {
  book_turn(execution, start);
  execution.cycle = start;
  return begin_request(bulk_copies, execution);
}

tlm::tlm_sync_enum LoadStoreUnit::nb_transport_bw(Execution& execution, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& /*delay*/) {
  call_back(schedulers, execution.socket, execution, phase);
  return phase == tlm::END_REQ ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED;
}

/// For an instruction that may have to wait for transactions or lookups.
[[gnu::flatten]] tlm::tlm_sync_enum LoadStoreUnit::begin_pending(Execution& execution,
                                                                 Cycle start) {
  const uint64_t queued_before = queue_.queued();
  PendingAccess& access = accesses_.open(execution);
  if (execution.lanes != 0) begin(access, start);
  access.room_sequence = end_turn(execution, start, access.unanswered == 0);
  if (const uint32_t parts = std::exchange(other_answers_, 0) + (access.unanswered != 0 ? 1 : 0)) {
    access.earlier_parts = static_cast<uint8_t>(parts - 1);
    return await(access, access.unanswered != 0 && queue_.queued() != queued_before);
  }
  accesses_.close(access);
  return tlm::TLM_COMPLETED;
}

/// For a memory instruction. Returns as book_turn does.
uint64_t LoadStoreUnit::end_turn(Execution& execution, Cycle start, bool complete) {
  if (execution.instruction->operation.opcode == Opcode::kStore)
    execution.free_cycle += config_.store_data_cycles;
  if (complete && execution.instruction->feeds_operand)
    execution.result_cycle = std::max(start + issue_cycles_, execution.free_cycle) - issue_cycles_;
  return book_turn(execution, start);
}

/// For an access that is not complete at issue. Returns the answer to its scheduler.
tlm::tlm_sync_enum LoadStoreUnit::await(PendingAccess& access, bool has_transactions) {
  Execution& execution = *access.execution;
  execution.wait = Stall::kMemory;
  if (access.instruction->operation.opcode == Opcode::kFence) return tlm::TLM_UPDATED;
  if (has_transactions) {
    queue_.submit(access);
    const Cycle room = queue_.room_for(access);
    if (room == kNever) return tlm::TLM_ACCEPTED;
    execution.free_cycle = std::max(execution.free_cycle, room);
  }
  if (access.is_awaited()) return tlm::TLM_UPDATED;
  access.detach();
  return tlm::TLM_COMPLETED;
}

/// Holds the unit until the execution's free_cycle, which then becomes when its scheduler may send
/// another. Returns the access's room_sequence.
uint64_t LoadStoreUnit::book_turn(Execution& execution, Cycle start) {
  if (passes_queue(execution, config_)) return 0;
  busy_cycles_ += execution.free_cycle - start;
  queue_.banks_free_cycle = execution.free_cycle;
  const IssueQueue::End room =
      issue_queues_[execution.socket].push({queue_.banks_free_cycle, queue_.queued()});
  execution.free_cycle = std::max(room.cycle, execution.cycle + config_.issue_interval_cycles);
  return room.sequence;
}

void LoadStoreUnit::run_on_lanes(Execution& execution, Cycle start) const {
  const Instruction& instruction = *execution.instruction;
  const uint32_t held = issue_cycles_ * instruction.passes + instruction.extra_cycles;
  execution.free_cycle = start + held;
  execution.result_cycle = start + std::max<uint32_t>(instruction.latency_cycles, held);
  compute(execution);
}

void LoadStoreUnit::begin(PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  const Opcode opcode = access.instruction->operation.opcode;
  if (opcode == Opcode::kCopyAsync) [[unlikely]] {
    begin_copy(access, start);
  } else if (has_address(opcode)) [[likely]] {
    if (find_lanes(execution)) begin_transfer(access, start);
  } else if (opcode == Opcode::kFence) {
    begin_fence(access, start);
  } else if (is_service(opcode)) {
    other_answers_ = services_.begin(access, start) ? 1 : 0;
  } else if (!lookups_.read_texels(accessor_, access, start)) {
    pass_on_fault(execution);
  }
}

void LoadStoreUnit::begin_copy(PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  if (!find_lanes(execution)) return;
  if (!copies_.begin(accessor_, access)) {
    pass_on_fault(execution);
    return;
  }
  begin_transfer(access, start);
  if (access.unanswered == 0) copies_.land(access, start);
}

/// False if an address is bad.
bool LoadStoreUnit::find_lanes(Execution& execution) {
  const Instruction& instruction = *execution.instruction;
  events_ += instruction.operation.opcode == Opcode::kStore ? 1 : 0;
  if (resolve(accessor_, instruction, execution.operands, execution.lanes, resolved_)) {
    if (Observer* observer = domain().probe.observer) [[unlikely]]
      tell_addresses(*observer, execution, resolved_);
    return true;
  }
  pass_on_fault(execution);
  return false;
}

void LoadStoreUnit::pass_on_fault(Execution& execution) const {
  execution.fault = std::make_shared<Fault>(accessor_.fault);
}

void LoadStoreUnit::access_banks(Execution& execution, Cycle start) {
  banks_.warp_slot = execution.warp.slot;
  banks_.execution = &execution;
  banks_.cycle = start;
  shared.send(banks_);
  execution.free_cycle = std::max(execution.free_cycle, banks_.free_cycle);
  execution.result_cycle = banks_.result_cycle;
  events_ += banks_.changed ? 1 : 0;
}

void LoadStoreUnit::begin_transfer(PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  const Launch& launch = accessor_.launch();
  if (resolved_.global != 0) builder_.queue_global(launch, access, resolved_, start);
  if (resolved_.shared != 0) access_banks(execution, start);
  if ((resolved_.global | resolved_.shared) == execution.lanes) return;

  if (resolved_.remote != 0) other_answers_ = remote_.send(access, resolved_, start);
  LocalMemory& local = local_of(execution);
  if (access_private(launch, local, *access.instruction, execution.operands, resolved_)) ++events_;
  if (resolved_.local != 0) builder_.queue_local(launch, access, resolved_, start);
  if ((resolved_.constant | resolved_.parameter) != 0) read_constants(access, start);
}

void LoadStoreUnit::read_constants(PendingAccess& access, Cycle start) {
  const Execution& execution = *access.execution;
  const Cycle one_pass = execution.free_cycle;
  lookups_.read_constants(accessor_.launch(), access, resolved_, start);
  if (execution.free_cycle <= one_pass) return;
  if (GridTally* tally = domain().probe.tallies.find(execution.warp.launch))
    tally->access_at(execution.pc).constant_cycles += execution.free_cycle - one_pass;
}

/// A fence waits for every earlier transaction of the SM, and empties L1 of global lines. One of
/// tensor maps is for the TMA engine alone.
void LoadStoreUnit::begin_fence(PendingAccess& access, Cycle start) {
  Execution& execution = *access.execution;
  const auto scope = access.instruction->operation.variant_as<FenceScope>();
  if (scope == FenceScope::kTensorMaps) {
    begin_request(bulk_copies, execution);
    return;
  }
  if (has_l1_) {
    PendingAccess& emptying = accesses_.open(execution);
    emptying.detach();
    queue_.push(emptying, {.cycle = start,
                           .id = execution.id,
                           .sectors = 1,
                           .command = MemoryRequest::Command::kInvalidate,
                           .timing_only = true});
    queue_.submit(emptying);
  }
  if (scope == FenceScope::kAcquire) return;
  const Cycle turn = std::max(start, next_fence_cycle_);
  next_fence_cycle_ = turn + config_.fence_interval_cycles;
  execution.result_cycle = std::max(execution.result_cycle, turn + config_.fence_cycles);
  queue_.add_fence(access);
}

void LoadStoreUnit::find_origin(const MemoryRequest& request, CacheAccess& access) {
  const Execution* execution = static_cast<const PendingAccess*>(request.note)->execution;
  if (execution == nullptr || request.updates()) return;
  access.source = execution->warp.slot;
  access.pc = execution->pc;
}

LocalMemory& LoadStoreUnit::local_of(const Execution& execution) {
  if (execution.warp.slot >= local_.size()) local_.resize(execution.warp.slot + 1);
  return local_[execution.warp.slot];
}

void LoadStoreUnit::when_answered(Cycle cycle, bool lookups, std::function<void(Cycle)> action) {
  watchers_.push_back({cycle, lookups, queue_.count_down_open_accesses(), std::move(action)});
  wake_at(cycle);
}

[[gnu::flatten]] Cycle LoadStoreUnit::tick(Cycle cycle) {
  const Cycle next = queue_.tick(cycle);
  return watchers_.empty() ? next : std::min(next, tell_watchers(cycle));
}

/// Returns the next cycle for which one waits.
Cycle LoadStoreUnit::tell_watchers(Cycle cycle) {
  Cycle next = kNever;
  std::erase_if(watchers_, [&](const Watcher& watcher) {
    if (*watcher.unanswered != 0 || (watcher.lookups && !(lookups_.idle() && services_.idle())))
      return false;
    const Cycle due = std::max(watcher.earliest, watcher.lookups ? looked_up_ : 0);
    if (cycle < due) {
      next = std::min(next, due);
      return false;
    }
    watcher.action(cycle);
    return true;
  });
  return next;
}

}  // namespace warpsim
