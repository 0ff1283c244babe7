#include "hardware/chip/chip.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hardware/chip/partition.h"

namespace warpsim {
namespace {

constexpr Cycle kCheckCycles = 1U << 13;
/// Far longer than any store takes to land.
constexpr Cycle kLivelockCycles = 1U << 17;

}  // namespace

Chip::Chip(const sc_core::sc_module_name& name, const GpuConfig& config, Setting setting,
           const SmParts& parts, Workers* workers)
    : sc_module(name),
      memory("memory", config.dram.channels),
      to_tap("to_tap", setting == Setting::kAlone ? 0 : config.dram.channels),
      from_tap("from_tap", to_tap.size()),
      config_(config),
      setting_(setting),
      engine_("engine", Clock(config.gpu.clock_mhz),
              {.lookahead_cycles = config.sim.lookahead_cycles,
               .talks_within_sides = config.constant_l3.present(),
               .back_in_step = setting == Setting::kInPlatform,
               .workers = workers}),
      supervisor_(barrier_domain_, [this](Cycle cycle) { return supervise(cycle); }),
      dispatcher_("dispatcher", dispatch_domain_, config.launch, config.gpu.sms, config.cluster.sms,
                  config.interconnect.latency_cycles),
      commands_("commands", dispatch_domain_, 1,
                [this](const SmCommand& command) -> Inbox<SmCommand>& {
                  return sms_[command.sm]->commands;
                }),
      routes_(config),
      crossbar_("crossbar", crossbar_domain_, config, routes_) {
  check_policy(config.sm);
  control.bind(static_cast<Target<KernelLaunch>&>(*this));
  dispatcher_.commands.bind(commands_.senders[0]);
  add_stall_counter(barrier_domain_.probe.counters, Stall::kNoWarps, unused_slots_);
  build_partitions();
  build_tpcs(parts);
  if (config.constant_l3.present()) build_constant_cache();
}

Chip::~Chip() = default;

void Chip::build_partitions() {
  for (uint32_t i = 0; i < config_.dram.channels; ++i) {
    Partition& partition =
        *partitions_.emplace_back(std::make_unique<Partition>(engine_, i, config_, routes_));
    partition.memory().bind(memory[i]);
    if (setting_ == Setting::kAlone) {
      partition.exit().bind(partition.entrance());
    } else {
      partition.exit().bind(to_tap[i]);
      from_tap[i].bind(partition.entrance());
    }
  }
}

void Chip::build_tpcs(const SmParts& parts) {
  for (uint32_t i = 0; i < config_.clusters(); ++i) {
    const Tpc& tpc = *tpcs_.emplace_back(std::make_unique<Tpc>(
        fmt::format("tpc{}", i).c_str(), engine_, i, config_, parts, routes_, dispatcher_.reports));
    for (const auto& sm : tpc.sms()) sms_.push_back(sm.get());
  }
}

/// It fetches through the interconnect again, as if from a TPC of its own.
void Chip::build_constant_cache() {
  constant_exit_ =
      std::make_unique<InterconnectExit>("constant_exit", constant_domain_, config_.interconnect,
                                         InterconnectExit::Place{routes_.constant_exit()}, routes_);
  constant_entry_ = std::make_unique<InterconnectEntry>("constant_entry", constant_domain_,
                                                        config_.clusters(), 1, config_, routes_);
  constant_cache_ = std::make_unique<ReadOnlyCache>("constant_l3", constant_domain_,
                                                    config_.constant_l3, ReadOnlyCache::Place{0, 1},
                                                    CacheSite{CacheSite::Kind::kConstantL3});
  constant_exit_->target.bind(constant_cache_->above[0]);
  constant_cache_->below.bind(constant_entry_->sources[0]);
}

tlm::tlm_sync_enum Chip::nb_transport_fw(KernelLaunch& request, tlm::tlm_phase& /*phase*/,
                                         sc_core::sc_time& /*delay*/) {
  if (request_ != nullptr) SC_REPORT_ERROR(name(), "a launch arrived before the last had ended");
  request_ = &request;
  request.start_cycle =
      request.cycle + std::max<Cycle>(config_.launch.overhead_cycles, round_trip_cycles());
  supervisor_.wake_at(request.start_cycle);
  return tlm::TLM_ACCEPTED;
}

void Chip::interrupt() {
  if (request_ == nullptr || interrupt_cycle_ != kNever) return;
  interrupt_cycle_ = engine_.clock().now() + round_trip_cycles();
  supervisor_.wake_at(interrupt_cycle_);
}

void Chip::settle() const {
  if (running_ && request_->observer != nullptr)
    request_->observer->observe(event::Settled{engine_.clock().now()});
}

Progress Chip::progress() const {
  return {dispatcher_.blocks_ended(), engine_.clock().now(), activity(),
          [this] { return live_lanes(); }};
}

Cycle Chip::supervise(Cycle cycle) {
  if (request_ == nullptr) return kNever;
  if (cycle < request_->start_cycle) return request_->start_cycle;
  if (!running_) begin_grid();
  if (cycle >= end_cycle_) {
    end_grid(cycle);
    return kNever;
  }
  const Cycle deadline =
      request_->cycle + std::min(request_->launch->max_cycles, kNever - request_->cycle);
  if (cycle >= deadline) dispatcher_.abort({Fault::Kind::kCycleLimit}, cycle);
  if (cycle >= interrupt_cycle_) dispatcher_.abort({Fault::Kind::kInterrupted}, cycle);
  if (cycle >= next_check_cycle_) {
    next_check_cycle_ = cycle + kCheckCycles;
    note_events(cycle);
    if (livelocked(cycle)) dispatcher_.abort({Fault::Kind::kDeadlock}, cycle);
  }
  if (dispatcher_.fault()) return end_cycle_;
  return std::min({end_cycle_, deadline, next_check_cycle_, interrupt_cycle_});
}

/// In order of their numbers.
std::vector<Sm*> Chip::open_sms() const {
  std::vector<uint32_t> used(dispatcher_.used_sms().begin(), dispatcher_.used_sms().end());
  std::ranges::sort(used);
  std::vector<Sm*> open;
  for (const uint32_t sm : used) {
    if (sms_[sm]->is_open()) open.push_back(sms_[sm]);
  }
  return open;
}

Activity Chip::activity() const {
  Activity sum;
  for (const Sm* sm : open_sms()) sum += sm->activity();
  return sum;
}

/// A scheduler sees only its own warps' events. Any other's must restart their search for loops
/// too.
void Chip::note_events(Cycle cycle) {
  if (activity().events == known_events_) return;
  for (Sm* sm : open_sms()) sm->note_outside_event();
  known_events_ = activity().events;
  quiet_since_ = cycle;
}

/// Nothing has happened for long, and every warp is going round in circles.
bool Chip::livelocked(Cycle cycle) const {
  if (setting_ != Setting::kAlone || cycle < quiet_since_ + kLivelockCycles ||
      dispatcher_.can_dispatch())
    return false;
  // With no warp left, the last stores are merely slow.
  return std::ranges::all_of(open_sms(), &Sm::livelocked) && !live_lanes().empty();
}

std::vector<StuckLanes> Chip::live_lanes() const {
  std::vector<StuckLanes> lanes;
  for (const Sm* sm : open_sms()) sm->list_stuck_lanes(lanes);
  return lanes;
}

void Chip::begin_grid() {
  const Cycle cycle = request_->start_cycle;
  running_ = true;
  next_check_cycle_ = cycle + kCheckCycles;
  known_events_ = 0;
  quiet_since_ = cycle;
  engine_.collect_counters();
  engine_.counters().reset();
  engine_.set_observer(request_->observer);
  if (request_->observer != nullptr)
    request_->observer->observe(event::LaunchStarted{request_->launch, request_->cycle, cycle});
  const Launch& launch = *request_->launch;
  const bool cold = config_.launch.cold_caches;
  // Kernels are timed on silicon when they have run before, so their code starts out cached.
  const uint64_t code_bytes = uint64_t{launch.program->length} * config_.compiler.instruction_bytes;
  const Grid grid{&launch, cycle, !cold || config_.launch.prefetch_code ? code_bytes : 0};
  if (cold) crossbar_.clear_tlbs();
  for (const auto& partition : partitions_) partition->open_launch(cold);
  if (constant_cache_) constant_cache_->reset(grid.warm_code_bytes);
  dispatcher_.start(grid, [this](Cycle end) { supervisor_.wake_at(end_cycle_ = end); });
}

void Chip::end_grid(Cycle cycle) {
  KernelLaunch& request = *std::exchange(request_, nullptr);
  running_ = false;
  end_cycle_ = interrupt_cycle_ = kNever;
  request.outcome = {dispatcher_.fault(), {}};
  if (request.outcome.fault) {
    note_events(cycle);
    request.outcome.stuck = live_lanes();
  }
  const std::vector<Sm*> open = open_sms();
  for (Sm* sm : open) sm->close_launch(cycle);
  unused_slots_ = divide_up<Cycle>(cycle - request.start_cycle, config_.sm.issue_interval_cycles) *
                  config_.sm.schedulers * (sms_.size() - open.size());
  if (request.observer != nullptr) request.observer->observe(event::LaunchEnded{cycle});
  engine_.set_observer(nullptr);
  engine_.collect_counters();
  request.end_cycle = cycle;
  request.counters = engine_.counters().totals();
  request.outcome.warp_instructions = request.counters["issue.warp_instructions"];
  request.outcome.thread_instructions = request.counters["issue.thread_instructions"];
  call_back(control, request, tlm::BEGIN_RESP);
}

}  // namespace warpsim
