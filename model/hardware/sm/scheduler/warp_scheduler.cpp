#include "hardware/sm/scheduler/warp_scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hardware/sm/scheduler/idle_charges.h"
#include "isa/instruction_info.h"

namespace warpsim {
namespace {

/// FP64 takes all operand ports, and a read of the clock has a slot of its own to report.
bool issues_alone(const Instruction& instruction) {
  return instruction.unit == Unit::kFp64 || instruction.cost == CostClass::kClock;
}

/// When one that issues in `cycle` has gone through its pipeline.
Cycle end_of(const Instruction& instruction, Cycle cycle) {
  return cycle + std::max<Cycle>(instruction.latency_cycles, 1);
}

}  // namespace

WarpScheduler::WarpScheduler(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
                             uint32_t index, const GpuConfig& config,
                             const std::vector<uint32_t>& unit_sockets)
    : sc_module(name),
      Clocked(domain),
      probe_(domain.probe),
      issue_width_(config.sm.issue_width),
      warp_interval_cycles_(config.sm.warp_issue_interval_cycles),
      guard_cycles_(config.sm.guard_cycles),
      choice_(
          domain, config, {sm, index},
          [this] {
            planned_slot_ = kNever;
            wake_at(slots_.grid.first_from(this->domain().now() + 1));
          },
          [this](Cycle until) { hold_all(UnitPorts::Holder::kModule, until); }),
      fetch_(instructions, index, config,
             [this](uint32_t warp, Cycle cycle) {
               warps_[warp].fetch = {cycle, Stall::kFetch};
               reschedule(warps_[warp]);
             }),
      path_(registers, unit_sockets, home_, config, sm * config.sm.schedulers + index,
            domain.probe),
      slots_(config.sm.issue_interval_cycles, domain.probe),
      config_(config) {
  blocks.bind(static_cast<Target<WarpMessage>&>(*this));
  registers.bind(static_cast<Initiator<RegisterAccess>&>(*this));
  units.bind(static_cast<Initiator<Execution>&>(*this));
  domain.probe.counters.add("issue.warp_instructions", counted_.warp_instructions,
                            "warp instructions", "Issued, after lowering");
  domain.probe.counters.add("issue.thread_instructions", counted_.thread_instructions,
                            "thread instructions",
                            "Lanes of issued instructions that were active and not predicated off");
  domain.probe.counters.add("issue.dual_issues", dual_issues_, "warp instructions",
                            "Shared the issue slot of the one before");
  domain.host_cache.keep<Clocked>(*this);
  domain.host_cache.keep(home_.activity);
  domain.host_cache.keep_between(running_, slots_);
  domain.host_cache.foresee([this](HostLines& lines) { foresee_window(lines); });
}

void WarpScheduler::end_of_elaboration() {
  int next = 0;
  for (UnitPorts::Socket& socket : path_.ports.sockets) {
    if (socket.number != UnitPorts::kAbsent) socket.unit = units[next++];
  }
}

void WarpScheduler::open(Cycle cycle) {
  running_ = true;
  home_.activity = {};
  live_ = ready_ = blocked_ = path_.blaming = 0;
  choice_.open();
  slots_.open(cycle);
  in_detail_ = has_foreign_policy(config_.sm) || choice_.eligible() != ~WarpMask{0} ||
               choice_.module() != nullptr || names_library(config_.registers.module) ||
               config_.registers.operand_collectors != 0;
  foresight_.open();
  path_.ports.open();
  path_.delays = {};
  wheel_.clear();
}

void WarpScheduler::count(Cycle cycle, IssueCountsByGrid& issued) {
  if (live_ == 0 || !running_) slots_.charge_to_nobody(slots_.grid.first_from(cycle));
  std::erase_if(grids_, [&](GridShare& grid) {
    slots_.count(grid.waits);
    if (GridTally* tally = domain().probe.tallies.find(grid.launch)) tally->waits += grid.waits;
    grid.waits = {};
    if (grid.issued.warp_instructions != 0) issued[grid.launch] += grid.issued;
    counted_ += std::exchange(grid.issued, {});
    bool used = false;
    for (const uint32_t index : Bits(live_)) used = used || warps_[index].grid == &grid;
    return !used;
  });
}

GridShare& WarpScheduler::share_of(const Launch& launch) {
  auto share = std::ranges::find(grids_, &launch, &GridShare::launch);
  if (share == grids_.end()) share = grids_.insert(share, {&launch});
  share->uniforms = launch.uniforms.data();
  share->instructions = domain().probe.tallies.open(launch).instructions.data();
  return *share;
}

void WarpScheduler::halt() {
  running_ = false;
  planned_slot_ = kNever;
}

void WarpScheduler::abort() {
  halt();
  if (PartScheduler* module = choice_.module()) module->abandon_requests();
}

void WarpScheduler::hold_all(UnitPorts::Holder holder, Cycle until) {
  path_.ports.hold_all(holder, until);
  planned_slot_ = kNever;
  if (until != kNever) wake_at(slots_.grid.first_from(until));
}

tlm::tlm_sync_enum WarpScheduler::nb_transport_bw(RegisterAccess& access, tlm::tlm_phase& /*phase*/,
                                                  sc_core::sc_time& /*delay*/) {
  hold_all(UnitPorts::Holder::kRegisterFile, access.free_cycle);
  return tlm::TLM_ACCEPTED;
}

tlm::tlm_sync_enum WarpScheduler::nb_transport_fw(WarpMessage& message, tlm::tlm_phase& /*phase*/,
                                                  sc_core::sc_time& /*delay*/) {
  const uint32_t index = message.warp.slot / config_.sm.schedulers;
  while (warps_.size() <= index) warps_.emplace_back(home_, static_cast<uint8_t>(warps_.size()));
  WarpState& state = warps_[index];
  if (message.kind == WarpMessage::Kind::kStart) {
    start_warp(state, message.warp, message.cycle);
  } else {
    state.warp.leave_barrier(message.barrier);
    state.grid->waits.barrier_cycles += message.cycle - std::min(message.cycle, state.wait.cycle());
    state.gate.include({message.cycle, Stall::kBarrier});
    tell_probe(state, event::WarpChanged::Kind::kLeftBarrier, message.cycle);
  }
  reschedule(state);
  return tlm::TLM_COMPLETED;
}

void WarpScheduler::start_warp(WarpState& state, const WarpId& id, Cycle cycle) {
  WarpForesight::expect_whole(state);
  // The slots before a new warp's first were idle for the sake of those already here, if any.
  Blame blame{Stall::kNoWarps};
  if (live_ != 0) {
    const WarpState& older = warps_[lowest(live_)];
    blame = {older.wait.cause(), older.grid->launch == id.launch ? path_.pc_to_blame(older) : 0};
  }
  path_.blame(state, blame);
  in_detail_ |= probe_.observer != nullptr;
  state.warp.start(id);
  state.grid = &share_of(*id.launch);
  state.scoreboard_rows.resize(id.launch->program->rows_per_warp());
  state.scoreboard.reset(state.scoreboard_rows);
  state.forecasts.clear();
  state.groups.clear();
  state.start_cycle = cycle;
  state.gate = {cycle, blame.cause};
  state.control = state.fetch = {};
  state.line = kNoPc;
  state.long_wait = LongWait::kNone;
  path_.start(state);
  simple_ =
      !in_detail_ && issue_width_ == 1 && state.registers != nullptr && path_.ports.are_single();
  live_ |= state.bit();
  choice_.policy()->on_start(state.index, id.block);
  tell_probe(state, event::WarpChanged::Kind::kStarted, cycle);
}

// The model's hottest path. Its steps are too large for the compiler to inline unasked.
[[gnu::flatten]] Cycle WarpScheduler::tick(Cycle cycle) {
  if (cycle != planned_slot_) {
    if (!running_ || !slots_.is_open(cycle)) [[unlikely]]
      return tick_between_slots(cycle);
    ready_ |= wheel_.take(cycle);
    find_candidates(cycle);
  }
  slots_.visit(cycle);
  if (WarpMask candidates = candidates_) {
    if ((candidates & path_.ports.wanting(Unit::kSpOrSfu)) != 0)
      candidates = without_stand_ins(candidates, cycle);
    const uint32_t picked = choice_.pick(candidates, ready_, cycle);
    if (picked != IssueRequest::kNoWarp) [[likely]] {
      WarpState& state = warps_[picked];
      if (simple_ && path_.is_plain(state)) [[likely]] {
        issue_plain(state, warp_bit(picked), cycle);
      } else {
        issue_any(state, cycle);
      }
    }
  }
  if (!choice_.breach.empty()) [[unlikely]]
    report_breach(cycle);
  return next_busy_slot(cycle + slots_.grid.interval());
}

[[gnu::flatten]] Cycle WarpScheduler::tick_between_slots(Cycle cycle) {
  return running_ ? next_busy_slot(slots_.grid.first_from(cycle + 1)) : kNever;
}

Cycle WarpScheduler::next_busy_slot(Cycle earliest) {
  // No warp issues before then, so those that wake then may as well be ready now.
  ready_ |= wheel_.take(earliest);
  if ((ready_ & choice_.eligible()) == 0) {
    planned_slot_ = kNever;
    return wheel_.next_from(earliest);
  }
  find_candidates(earliest);
  if (candidates_ != 0) return planned_slot_ = earliest;
  planned_slot_ = kNever;
  return std::min(wheel_.next_from(earliest),
                  slots_.grid.first_from_any(path_.ports.first_release(earliest)));
}

void WarpScheduler::find_candidates(Cycle slot) {
  path_.ports.advance_to(slot);
  candidates_ = ready_ & ~path_.ports.held_up(slot) & choice_.eligible();
}

/// A multiply that the SFUs can take in the next slot leaves the lanes to other work.
WarpMask WarpScheduler::without_stand_ins(WarpMask candidates, Cycle cycle) const {
  const UnitPorts& ports = path_.ports;
  const WarpMask others = candidates & ~ports.wanting(Unit::kSpOrSfu);
  const bool steps_aside = others != 0 && ports.can_serve(Unit::kSp, cycle) &&
                           ports.free_cycle(bit_of(Port::kSfu)) <= cycle + slots_.grid.interval();
  return steps_aside ? others : candidates;
}

void WarpScheduler::take_slot(WarpState& state, WarpMask bit, Cycle cycle) {
  slots_.use(cycle);
  ready_ ^= bit;
  path_.ports.stop_wanting(state.next->unit, bit);
  state.gate = {cycle + warp_interval_cycles_, Stall::kWarpInterval};
}

/// What is left of issue_any for most instructions. No earlier branch or fetch can hold up the
/// next.
void WarpScheduler::issue_plain(WarpState& state, WarpMask bit, Cycle cycle) {
  const Instruction& instruction = *state.next;
  charge_simply(slots_, path_, state, bit, cycle);
  take_slot(state, bit, cycle);
  if (!path_.issue_plain(state, instruction, cycle)) [[unlikely]]
    return follow_status(state, Warp::Status::kFaulted, end_of(instruction, cycle));
  const Instruction& next = *++state.next;
  Wait wait = state.scoreboard.wait_of(next, guard_cycles_);
  wait.include(state.gate);
  if (fetch_.starts_line(state.warp.pc())) [[unlikely]] {
    fetch_line(state);
    wait.include(state.fetch);
  }
  if (!wait.known() || path_.unconfirmed(state, next)) return block(state, wait);
  sleep(state, bit, wait, cycle);
}

void WarpScheduler::issue_any(WarpState& state, Cycle cycle) {
  const Instruction& instruction = *state.next;
  if (in_detail_ || route_of(instruction.unit).with_load_store || path_.delays.any()) {
    charge_idle_slots(state, cycle);
  } else {
    charge_simply(slots_, path_, state, state.bit(), cycle);
  }
  take_slot(state, state.bit(), cycle);
  if (issue(state, instruction, cycle) && (issue_width_ == 1 || issue_followers(state, cycle)))
    schedule(state, cycle);
}

/// False if the warp does not simply run on.
bool WarpScheduler::issue(WarpState& state, const Instruction& instruction, Cycle cycle) {
  const Warp::Status status = path_.issue(state, instruction, cycle);
  if (status == Warp::Status::kRunning) [[likely]]
    return true;
  follow_status(state, status, end_of(instruction, cycle));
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
  return !issues_alone(before) && !issues_alone(next) && path_.ports.can_serve(next.unit, cycle) &&
         state.line == fetch_.line_of(state.warp.pc()) && state.control.cycle() <= cycle &&
         state.scoreboard.wait_of(next, guard_cycles_).cycle() <= cycle &&
         !path_.unconfirmed(state, next);
}

void WarpScheduler::charge_idle_slots(const WarpState& state, Cycle cycle) {
  Cycle another_ready = state.wait.cycle();
  for (const uint32_t held_back : Bits(ready_ & ~choice_.eligible()))
    another_ready = std::min(another_ready, warps_[held_back].wait.cycle());
  charge_in_detail(slots_, path_, state, another_ready, cycle);
  if (probe_.observer == nullptr) return;
  ready_waits_.advance_to(cycle, slots_.grid, path_.ports, warps_, ready_);
  path_.held_by = ready_waits_.cause_for(state);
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
    state.gate = {cycle, Stall::kNoWarps};
    WaitTally& waits = state.grid->waits;
    waits.warp_cycles += cycle - state.start_cycle;
    waits.last_warp_end = std::max(waits.last_warp_end, cycle);
    live_ &= ~state.bit();
    choice_.policy()->on_end(state.index);
    tell_probe(state, event::WarpChanged::Kind::kEnded, cycle);
  }
  if (status <= kPassedBarrier) reschedule(state);
  if (status >= kPassedBarrier) {
    ++home_.activity.events;
    WarpMessage message{WarpMessage::Kind::kStatus, state.warp.id(), cycle, status,
                        state.warp.arrival()};
    if (status == kFaulted) message.fault = std::make_shared<Fault>(home_.fault);
    blocks_.call_back(message, tlm::BEGIN_REQ);
  }
  if (status == kEnded && state.in_flight == 0) retire(state, cycle);
}

/// Puts the warp to sleep until its next instruction can issue. Returns that slot, or kNever.
Cycle WarpScheduler::schedule(WarpState& state, Cycle now) {
  const Instruction& instruction = state.warp.instruction();
  state.next = &instruction;
  if (state.line != fetch_.line_of(state.warp.pc())) fetch_line(state);
  Wait wait = state.scoreboard.wait_of(instruction, guard_cycles_);
  wait.include(state.gate);
  wait.include(state.control);
  wait.include(state.fetch);
  if (!wait.known() || path_.unconfirmed(state, instruction)) {
    block(state, wait);
    return kNever;
  }
  choice_.set_long_wait(state, LongWait::kNone);
  if (in_detail_) tell_of_wait(state, wait.cause(), wait.cycle());
  return sleep(state, state.bit(), wait, now);
}

/// For a wait that an answer will end.
void WarpScheduler::block(WarpState& state, Wait wait) {
  const bool on_memory = !wait.known() && wait.cause() == Stall::kMemory;
  choice_.set_long_wait(state, on_memory ? LongWait::kMemory : LongWait::kNone);
  blocked_ |= state.bit();
  state.wait = wait;
  if (in_detail_) tell_of_wait(state, wait.cause(), kNever);
}

/// For one whose end is known. Returns its slot.
Cycle WarpScheduler::sleep(WarpState& state, WarpMask bit, Wait wait, Cycle now) {
  foresight_.expect_issue(state);
  path_.ports.want(state.next->unit, bit);
  const Cycle slot = slots_.grid.first_from(wait.cycle());
  state.wait = {slot, wait.cause()};
  wheel_.insert(bit, slot, now);
  return slot;
}

void WarpScheduler::tell_of_wait(const WarpState& state, Stall cause, Cycle end) const {
  const Warp& warp = state.warp;
  if (WarpPolicyPart* part = choice_.part())
    part->note_next(state.index, info_of(*state.next, warp.pc()));
  if (PartScheduler* module = choice_.module())
    module->note_next(state.index, info_of(*state.next, warp.pc()));
  probe_.tell_detail(warp.id().sm, [&] {
    return event::WarpWaits{warp.id(), cause,         end,
                            warp.pc(), warp.active(), warp.divergence_depth()};
  });
}

/// For a warp that has been away.
void WarpScheduler::reschedule(WarpState& state) {
  blocked_ &= ~state.bit();
  planned_slot_ = kNever;
  wake_at(schedule(state, domain().now()));
}

void WarpScheduler::fetch_line(WarpState& state) {
  state.line = fetch_.line_of(state.warp.pc());
  const Cycle arrival =
      fetch_.fetch(state.index, *state.warp.id().launch, state.warp.pc(), state.gate.cycle());
  if (arrival != state.gate.cycle())
    state.fetch = {std::min(arrival, Wait::kUnknown), Stall::kFetch};
}

[[gnu::flatten]] tlm::tlm_sync_enum WarpScheduler::nb_transport_bw(Execution& execution,
                                                                   tlm::tlm_phase& phase,
                                                                   sc_core::sc_time& /*delay*/) {
  if (phase == tlm::END_REQ) {
    planned_slot_ = kNever;
    path_.ports.set_free_cycle(execution.port, execution.free_cycle);
    wake_at(slots_.grid.first_from(execution.free_cycle));
    return tlm::TLM_ACCEPTED;
  }
  WarpState& state = warps_[execution.warp_index];
  const bool awaited = !execution.forecast;
  const bool own = awaited || execution.id >= state.first_id;
  const Cycle cycle = execution.result_cycle;
  path_.take_late_result(execution, state);
  if (own && (blocked_ & state.bit()) != 0) {
    reschedule(state);
  } else if (awaited && (live_ & state.bit()) == 0 && state.in_flight == 0) {
    retire(state, std::max(cycle, state.gate.cycle()));
  }
  return tlm::TLM_COMPLETED;
}

void WarpScheduler::retire(const WarpState& state, Cycle cycle) {
  tell_probe(state, event::WarpChanged::Kind::kRetired, cycle);
  WarpMessage message{WarpMessage::Kind::kRetired, state.warp.id(), cycle};
  blocks_.call_back(message, tlm::BEGIN_REQ);
}

void WarpScheduler::report_breach(Cycle cycle) {
  WarpMessage message{WarpMessage::Kind::kStatus, {}, cycle, Warp::Status::kFaulted};
  message.fault = std::make_shared<Fault>(
      Fault{.kind = Fault::Kind::kPolicy, .detail = std::exchange(choice_.breach, {})});
  blocks_.call_back(message, tlm::BEGIN_REQ);
}

bool WarpScheduler::livelocked() const {
  bool all = true;
  for (const uint32_t index : Bits(live_)) all = all && warps_[index].warp.is_stuck();
  return all;
}

void WarpScheduler::list_stuck_lanes(const Launch& launch, uint32_t slot,
                                     std::vector<StuckLanes>& list) const {
  const uint32_t index = slot / config_.sm.schedulers;
  if ((live_ & warp_bit(index)) == 0 || warps_[index].warp.id().launch != &launch) return;
  const WarpState& state = warps_[index];
  state.warp.list_stuck_lanes(
      fmt::format("runs (last stall: {})", name_of(state.wait.cause())).c_str(), list);
}

void WarpScheduler::foresee_window(HostLines& lines) {
  if (!running_ || live_ == 0) return;
  constexpr size_t kPolicyLines = 6;
  lines.add_lines(choice_.policy(), kPolicyLines);
  lines.add_items(path_.ports.sockets);
  lines.add_whole(path_.spare_flight());
  lines.add(&grids_.back(), sizeof(GridShare));
  foresight_.list(
      warps_, {live_ & ~blocked_, ready_, path_.blaming, grids_.back().issued.warp_instructions},
      lines);
}

}  // namespace warpsim
