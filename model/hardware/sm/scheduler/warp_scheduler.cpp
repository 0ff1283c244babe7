#include "hardware/sm/scheduler/warp_scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

/// FP64 takes all operand ports, and a read of the clock has a slot of its own to report.
bool issues_alone(const Instruction& instruction) {
  return instruction.unit == Unit::kFp64 || instruction.cost == CostClass::kClock;
}

}  // namespace

WarpScheduler::WarpScheduler(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
                             uint32_t index, const GpuConfig& config,
                             const std::vector<uint32_t>& unit_sockets)
    : sc_module(name),
      Clocked(domain),
      units("unit", unit_sockets.size()),
      probe_(domain.probe),
      issue_width_(config.sm.issue_width),
      warp_interval_cycles_(config.sm.warp_issue_interval_cycles),
      guard_cycles_(config.sm.guard_cycles),
      slots_(config.sm.issue_interval_cycles, domain.probe),
      fetch_(instructions, index, config,
             [this](uint32_t warp, Cycle cycle) {
               warps_[warp].await_fetch({cycle, Stall::kFetch});
               reschedule(warps_[warp]);
             }),
      path_(registers, unit_sockets, home_, config, sm * config.sm.schedulers + index,
            domain.probe),
      config_(config.sm) {
  blocks.bind(static_cast<Target<WarpMessage>&>(*this));
  for (auto& unit : units) unit.bind(static_cast<Initiator<Execution>&>(*this));
  domain.probe.counters.add("issue.warp_instructions", counted_.warp_instructions,
                            "warp instructions", "Issued, after lowering");
  domain.probe.counters.add("issue.thread_instructions", counted_.thread_instructions,
                            "thread instructions",
                            "Lanes of issued instructions that were active and not predicated off");
  domain.probe.counters.add("issue.dual_issues", dual_issues_, "warp instructions",
                            "Shared the issue slot of the one before");
  domain.host_cache.keep(static_cast<const Clocked&>(*this));
  domain.host_cache.keep_between(running_, wheel_);
  domain.host_cache.keep_items(path_.ports.sockets);
  domain.host_cache.keep_between(blocks, instructions);
  domain.host_cache.foresee([this](HostLines& lines) { foresee_window(lines); });
}

void WarpScheduler::end_of_elaboration() {
  for (size_t i = 0; i < units.size(); ++i) path_.ports.sockets[i].unit = units[i].operator->();
}

void WarpScheduler::open(Cycle cycle) {
  running_ = true;
  home_.activity = {};
  live_ = ready_ = blocked_ = 0;
  choice_.open(config_);
  slots_.open(cycle);
  in_detail_ = has_foreign_policy(config_) || choice_.eligible() != ~WarpMask{0};
  foresees_ = false;
  path_.ports.open(slots_.grid);
  wheel_.clear();
}

void WarpScheduler::count(Cycle cycle, IssueCountsByGrid& issued) {
  if (live_ == 0 || !running_) slots_.charge_until(slots_.grid.first_from(cycle), Stall::kNoWarps);
  slots_.count();
  for (WarpState& state : warps_) put_counts_aside(state);
  for (const auto& [launch, counts] : uncounted_) {
    issued[launch] += counts;
    counted_ += counts;
  }
  uncounted_.clear();
}

void WarpScheduler::put_counts_aside(WarpState& state) {
  if (state.issued.warp_instructions == 0) return;
  const Launch* launch = state.warp.id().launch;
  auto found = std::ranges::find(uncounted_, launch, [](const auto& entry) { return entry.first; });
  if (found == uncounted_.end()) found = uncounted_.insert(found, {launch, {}});
  found->second += std::exchange(state.issued, {});
}

void WarpScheduler::halt() {
  running_ = false;
  planned_slot_ = kNever;
}

tlm::tlm_sync_enum WarpScheduler::nb_transport_fw(WarpMessage& message, tlm::tlm_phase& /*phase*/,
                                                  sc_core::sc_time& /*delay*/) {
  const uint32_t index = message.warp.slot / config_.schedulers;
  while (warps_.size() <= index) warps_.emplace_back(home_, static_cast<uint8_t>(warps_.size()));
  WarpState& state = warps_[index];
  if (message.kind == WarpMessage::Kind::kStart) {
    start_warp(state, message.warp, message.cycle);
  } else {
    state.warp.leave_barrier(message.barrier);
    state.gate.include({message.cycle, Stall::kBarrier});
    tell_probe(state, event::WarpChanged::Kind::kLeftBarrier, message.cycle);
  }
  reschedule(state);
  return tlm::TLM_COMPLETED;
}

void WarpScheduler::start_warp(WarpState& state, const WarpId& id, Cycle cycle) {
  // The slots before a new warp's first were idle for the sake of those already here, if any.
  const Stall cause = live_ != 0 ? warps_[lowest(live_)].wait.cause() : Stall::kNoWarps;
  in_detail_ |= probe_.observer != nullptr;
  put_counts_aside(state);
  state.warp.start(id);
  state.scoreboard.reset(id.launch->program->rows_per_warp());
  state.gate = {cycle, cause};
  state.await_control({});
  state.await_fetch({});
  state.line = kNoPc;
  state.long_wait = LongWait::kNone;
  state.ended = false;
  path_.start(state);
  live_ |= state.bit;
  choice_.policy()->on_start(state.index, id.block);
  tell_probe(state, event::WarpChanged::Kind::kStarted, cycle);
}

// The model's hottest path. Its steps are too large for the compiler to inline unasked.
[[gnu::flatten]] Cycle WarpScheduler::tick(Cycle cycle) {
  if (cycle != planned_slot_) {
    if (!running_) return kNever;
    if (!slots_.is_open(cycle)) [[unlikely]]
      return next_busy_slot(slots_.grid.first_from(cycle + 1));
    ready_ |= wheel_.take(cycle);
    find_candidates(cycle);
  }
  slots_.visit(cycle);
  if (WarpMask candidates = candidates_) {
    if ((candidates & path_.ports.wanting(Unit::kSpOrSfu)) != 0)
      candidates = without_stand_ins(candidates, cycle);
    issue_slot(warps_[choice_.pick(candidates, ready_, cycle)], cycle);
  }
  if (!choice_.breach.empty()) [[unlikely]]
    report_breach(cycle);
  return next_busy_slot(cycle + slots_.grid.interval());
}

Cycle WarpScheduler::next_busy_slot(Cycle earliest) {
  // No warp issues before then, so those that wake then may as well be ready now.
  ready_ |= wheel_.take(earliest);
  planned_slot_ = kNever;
  if ((ready_ & choice_.eligible()) == 0) return wheel_.next_from(earliest);
  find_candidates(earliest);
  if (candidates_ != 0) return planned_slot_ = earliest;
  return std::min(wheel_.next_from(earliest), path_.ports.first_release());
}

void WarpScheduler::find_candidates(Cycle slot) {
  path_.ports.advance_to(slot);
  candidates_ = ready_ & ~path_.ports.held_up() & choice_.eligible();
}

/// A multiply that the SFUs can take in the next slot leaves the lanes to other work.
WarpMask WarpScheduler::without_stand_ins(WarpMask candidates, Cycle cycle) const {
  const UnitPorts& ports = path_.ports;
  const WarpMask others = candidates & ~ports.wanting(Unit::kSpOrSfu);
  const bool steps_aside = others != 0 && ports.can_serve(Unit::kSp) &&
                           ports.free_cycle(bit_of(Port::kSfu)) <= cycle + slots_.grid.interval();
  return steps_aside ? others : candidates;
}

void WarpScheduler::issue_slot(WarpState& state, Cycle cycle) {
  const Instruction& instruction = *state.next;
  // The slots since the last issue were idle because this warp, the first to get through, could
  // not.
  if (const Route& route = route_of(instruction.unit); in_detail_ || route.with_load_store) {
    charge_idle_slots(state, route, cycle);
  } else {
    slots_.charge_until(state.ready_cycle, state.wait.cause());
    slots_.charge_until(cycle, route.busy);
  }
  slots_.use(cycle);
  const WarpMask bit = state.bit;
  ready_ &= ~bit;
  choice_.note_issue(bit);
  path_.ports.stop_wanting(instruction.unit, bit);
  state.gate = {cycle + warp_interval_cycles_, Stall::kWarpInterval};
  if (issue(state, instruction, cycle) && (issue_width_ == 1 || issue_followers(state, cycle)))
    schedule(state, cycle);
}

/// False if the warp does not simply run on.
bool WarpScheduler::issue(WarpState& state, const Instruction& instruction, Cycle cycle) {
  const Warp::Status status = path_.issue(state, instruction, cycle);
  if (status == Warp::Status::kRunning) [[likely]]
    return true;
  follow_status(state, status, cycle + std::max<Cycle>(instruction.latency_cycles, 1));
  return false;
}

bool WarpScheduler::issue_followers(WarpState& state, Cycle cycle) {
  const Instruction* last = state.next;
  for (uint32_t issued = 1; issued < issue_width_ && can_follow(state, *last, cycle); ++issued) {
    ++dual_issues_;
    last = &state.warp.instruction();
    if (!issue(state, *last, cycle)) return false;
  }
  return true;
}

bool WarpScheduler::can_follow(const WarpState& state, const Instruction& before, Cycle cycle) {
  const Instruction& next = state.warp.instruction();
  path_.ports.advance_to(cycle);
  return !issues_alone(before) && !issues_alone(next) && path_.ports.can_serve(next.unit) &&
         state.line == fetch_.line_of(state.warp.pc()) && state.control_cycle() <= cycle &&
         state.scoreboard.wait_of(next, guard_cycles_).cycle() <= cycle &&
         !state.scoreboard.unconfirmed(next);
}

void WarpScheduler::charge_idle_slots(const WarpState& state, const Route& route, Cycle cycle) {
  Cycle another_ready = state.ready_cycle;
  for (const uint32_t held_back : Bits(ready_ & ~choice_.eligible()))
    another_ready = std::min(another_ready, warps_[held_back].ready_cycle);
  slots_.charge_until(another_ready, state.wait.cause(), state);
  slots_.charge_until(state.ready_cycle, Stall::kPolicy, state);
  slots_.charge_until(path_.ports.free_cycle(route.choices), route.busy, state);
  if (route.with_load_store) {
    slots_.charge_until(path_.ports.free_cycle(bit_of(Port::kLoadStore)), Stall::kLoadStoreBusy,
                        state);
  }
  slots_.charge_until(cycle, Stall::kPolicy, state);
}

/// `cycle` is when the instruction that led to the status has gone through its pipeline.
void WarpScheduler::follow_status(WarpState& state, Warp::Status status, Cycle cycle) {
  using enum Warp::Status;
  if (status == kSleeping) {
    state.gate.include({cycle + state.warp.sleep_cycles(), Stall::kSleep});
  } else if (status == kAtBarrier) {
    state.wait = {cycle, Stall::kBarrier};
    choice_.set_long_wait(state, LongWait::kBarrier);
    tell_probe(state, event::WarpChanged::Kind::kReachedBarrier, cycle);
  } else if (status == kEnded) {
    state.ended = true;
    state.gate = {cycle, Stall::kNoWarps};
    live_ &= ~state.bit;
    choice_.policy()->on_end(state.index);
    tell_probe(state, event::WarpChanged::Kind::kEnded, cycle);
  }
  if (status <= kPassedBarrier) reschedule(state);
  if (status >= kPassedBarrier) {
    ++home_.activity.events;
    WarpMessage message{WarpMessage::Kind::kStatus, state.warp.id(), cycle, status,
                        state.warp.arrival()};
    if (status == kFaulted) message.fault = std::make_shared<Fault>(home_.fault);
    call_back(blocks, message, tlm::BEGIN_REQ);
  }
  if (state.ended && state.in_flight == 0) retire(state, cycle);
}

/// Puts the warp to sleep until its next instruction can issue. Returns that slot, or kNever.
Cycle WarpScheduler::schedule(WarpState& state, Cycle now) {
  const Instruction& instruction = state.warp.instruction();
  state.next = &instruction;
  if (state.line != fetch_.line_of(state.warp.pc())) fetch_line(state);
  Wait wait = state.scoreboard.wait_of(instruction, guard_cycles_);
  wait.include(state.gate);
  wait.include(state.pending);
  state.wait = wait;
  if (!wait.known() || state.scoreboard.unconfirmed(instruction)) {
    const bool on_memory = !wait.known() && wait.cause() == Stall::kMemory;
    choice_.set_long_wait(state, on_memory ? LongWait::kMemory : LongWait::kNone);
    blocked_ |= state.bit;
    if (in_detail_) tell_of_wait(state, false);
    return kNever;
  }
  choice_.set_long_wait(state, LongWait::kNone);
  if (in_detail_) tell_of_wait(state, true);
  if (foresees_) foresee_operands(state);
  path_.ports.want(instruction.unit, state.bit);
  state.ready_cycle = slots_.grid.first_from(wait.cycle());
  wheel_.insert(state.bit, state.ready_cycle, now);
  return state.ready_cycle;
}

void WarpScheduler::tell_of_wait(const WarpState& state, bool known) const {
  const Warp& warp = state.warp;
  probe_.tell_detail(warp.id().sm, [&] {
    return event::WarpWaits{warp.id(), state.wait.cause(), known ? state.wait.cycle() : kNever,
                            warp.pc(), warp.active(),      warp.divergence_depth()};
  });
}

/// For a warp that has been away.
void WarpScheduler::reschedule(WarpState& state) {
  blocked_ &= ~state.bit;
  planned_slot_ = kNever;
  wake_at(schedule(state, domain().now()));
}

void WarpScheduler::fetch_line(WarpState& state) {
  state.line = fetch_.line_of(state.warp.pc());
  const Cycle arrival =
      fetch_.fetch(state.index, *state.warp.id().launch, state.warp.pc(), state.gate.cycle());
  if (arrival != state.gate.cycle())
    state.await_fetch({std::min(arrival, Wait::kUnknown), Stall::kFetch});
}

[[gnu::flatten]] tlm::tlm_sync_enum WarpScheduler::nb_transport_bw(Execution& execution,
                                                                   tlm::tlm_phase& phase,
                                                                   sc_core::sc_time& /*delay*/) {
  if (phase == tlm::END_REQ) {
    planned_slot_ = kNever;
    wake_at(path_.ports.set_free_cycle(execution.port, execution.free_cycle));
    return tlm::TLM_ACCEPTED;
  }
  WarpState& state = warps_[execution.warp_index];
  const bool own = execution.id >= state.first_id;
  const bool awaited = !execution.forecast;
  const Cycle cycle = execution.result_cycle;
  path_.take_late_result(execution, state);
  if (own && (blocked_ & state.bit) != 0) {
    reschedule(state);
  } else if (awaited && state.ended && state.in_flight == 0) {
    retire(state, std::max(cycle, state.gate.cycle()));
  }
  return tlm::TLM_COMPLETED;
}

void WarpScheduler::retire(const WarpState& state, Cycle cycle) {
  tell_probe(state, event::WarpChanged::Kind::kRetired, cycle);
  WarpMessage message{WarpMessage::Kind::kRetired, state.warp.id(), cycle};
  call_back(blocks, message, tlm::BEGIN_REQ);
}

void WarpScheduler::report_breach(Cycle cycle) {
  WarpMessage message{WarpMessage::Kind::kStatus, {}, cycle, Warp::Status::kFaulted};
  message.fault = std::make_shared<Fault>(
      Fault{.kind = Fault::Kind::kPolicy, .detail = std::exchange(choice_.breach, {})});
  call_back(blocks, message, tlm::BEGIN_REQ);
}

bool WarpScheduler::livelocked() const {
  bool all = true;
  for (const uint32_t index : Bits(live_)) all = all && warps_[index].warp.is_stuck();
  return all;
}

void WarpScheduler::list_stuck_lanes(const Launch& launch, uint32_t slot,
                                     std::vector<StuckLanes>& list) const {
  const uint32_t index = slot / config_.schedulers;
  if ((live_ & warp_bit(index)) == 0 || warps_[index].warp.id().launch != &launch) return;
  const WarpState& state = warps_[index];
  state.warp.list_stuck_lanes(
      fmt::format("runs (last stall: {})", name_of(state.wait.cause())).c_str(), list);
}

void WarpScheduler::foresee_window(HostLines& lines) {
  if (!running_) return;
  constexpr size_t kBusyBytes = 4 * kHostLineBytes;
  lines.add(choice_.policy(), kBusyBytes);
  for (const uint32_t index : Bits(live_)) lines.add(&warps_[index], kBusyBytes);
  for (const uint32_t index : Bits(live_)) lines.add_items(warps_[index].scoreboard.rows());
  for (const uint32_t index : Bits(live_ & ~blocked_)) {
    const WarpState& state = warps_[index];
    if (state.registers == nullptr) return;
    foresees_ = true;
    const auto add = [&](uint32_t row) { lines.add_whole(state.registers[row]); };
    for_each_row(*state.next, add);
    if (state.next + 1 == std::to_address(state.warp.id().launch->program->code.end())) continue;
    for (const uint32_t row : state.next[1].record.fresh_rows) add(row);
  }
}

void WarpScheduler::foresee_operands(const WarpState& state) {
  for (const uint32_t row : state.next->record.fresh_rows)
    prefetch_all(state.registers + row, sizeof(Row));
}

}  // namespace warpsim
