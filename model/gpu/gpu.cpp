#include "gpu/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sm/sm.h"

namespace warpsim {
namespace {

/// Far longer than any store takes to land.
constexpr Cycle kLivelockCheckCycles = 1U << 17;

}  // namespace

Gpu::Gpu(const sc_core::sc_module_name& name, const GpuConfig& config)
    : sc_module(name),
      config_(config),
      domain_("clock", Clock(config.gpu.clock_mhz), config.sim.lookahead_cycles),
      supervisor_(domain_, [this](Cycle cycle) { return supervise(cycle); }),
      dispatcher_("dispatcher", domain_, config.launch, config.gpu.sms,
                  config.interconnect.latency_cycles),
      interconnect_("interconnect", domain_, config.interconnect, config.gpu.sms, config.dram,
                    counters_),
      junction_("junction", config.dram.channels) {
  control.bind(static_cast<Target<KernelLaunch>&>(*this));
  junction_.memory.bind(memory);
  build_partitions();
  for (uint32_t i = 0; i < config.gpu.sms; ++i) {
    Sm& sm = *sms_.emplace_back(
        std::make_unique<Sm>(fmt::format("sm{}", i).c_str(), i, config, counters_));
    dispatcher_.commands[i].bind(sm.commands);
    sm.reports.bind(dispatcher_.reports[i]);
    sm.memory.bind(interconnect_.sms[i]);
  }
}

Gpu::~Gpu() = default;

void Gpu::build_partitions() {
  CacheConfig slice = config_.l2;
  slice.bytes /= config_.dram.channels;
  for (uint32_t i = 0; i < config_.dram.channels; ++i) {
    tlm::tlm_initiator_socket<>* above = &interconnect_.partitions[i];
    if (slice.present()) {
      Cache& l2 = *l2_slices_.emplace_back(
          std::make_unique<Cache>(fmt::format("l2_{}", i).c_str(), domain_, Cache::Level::kShared,
                                  slice, AddressMap(config_.dram), counters_));
      above->bind(l2.above);
      above = &l2.below;
    }
    DramChannel& channel = *channels_.emplace_back(std::make_unique<DramChannel>(
        fmt::format("dram{}", i).c_str(), domain_, config_.dram, config_.gpu.clock_mhz, counters_));
    above->bind(channel.requests);
    channel.memory.bind(junction_.channels[i]);
  }
}

tlm::tlm_sync_enum Gpu::nb_transport_fw(KernelLaunch& request, tlm::tlm_phase& /*phase*/,
                                        sc_core::sc_time& /*delay*/) {
  if (request_ != nullptr) SC_REPORT_ERROR(name(), "a launch arrived before the last had ended");
  request_ = &request;
  // The request crosses to the dispatcher like any other, so it cannot take less than that.
  request.start_cycle =
      request.cycle + std::max(config_.launch.overhead_cycles, config_.interconnect.latency_cycles);
  supervisor_.wake_at(request.start_cycle);
  return tlm::TLM_ACCEPTED;
}

Cycle Gpu::supervise(Cycle cycle) {
  if (request_ == nullptr) return kNever;
  if (cycle < request_->start_cycle) return request_->start_cycle;
  if (!running_) begin_grid();
  const Cycle deadline =
      request_->cycle + std::min(request_->launch->max_cycles, kNever - request_->cycle);
  if (cycle >= deadline) dispatcher_.abort({Fault::Kind::kCycleLimit}, cycle);
  if (cycle >= next_check_cycle_) {
    next_check_cycle_ = cycle + kLivelockCheckCycles;
    if (livelocked()) dispatcher_.abort({Fault::Kind::kDeadlock}, cycle);
  }
  return dispatcher_.fault() ? kNever : std::min(deadline, next_check_cycle_);
}

/// Nothing has happened since the last check, and every warp is going round in circles.
bool Gpu::livelocked() {
  const uint64_t events = request_->launch->services->events;
  if (std::exchange(events_at_last_check_, events) != events || dispatcher_.can_dispatch())
    return false;
  std::vector<StuckLanes> live;
  for (const auto& sm : sms_) {
    if (!sm->livelocked()) return false;
    sm->list_stuck_lanes(live);
  }
  // With no warp left, the last stores are merely slow.
  return !live.empty();
}

void Gpu::begin_grid() {
  const Cycle cycle = request_->start_cycle;
  running_ = true;
  next_check_cycle_ = cycle + kLivelockCheckCycles;
  counters_.reset();
  if (config_.launch.cold_caches) {
    for (const auto& slice : l2_slices_) slice->clear();
  }
  for (const auto& sm : sms_) sm->open_launch(*request_->launch, cycle);
  dispatcher_.start(*request_->launch, cycle, [this](Cycle end) { end_grid(end); });
}

void Gpu::end_grid(Cycle cycle) {
  KernelLaunch& request = *std::exchange(request_, nullptr);
  running_ = false;
  request.outcome = {dispatcher_.fault(), {}};
  for (const auto& sm : sms_) {
    if (request.outcome.fault) sm->list_stuck_lanes(request.outcome.stuck);
    sm->close_launch(cycle);
  }
  request.end_cycle = cycle;
  request.counters = counters_.totals();
  request.outcome.warp_instructions = request.counters["issue.warp_instructions"];
  request.outcome.thread_instructions = request.counters["issue.thread_instructions"];
  call_back(control, request, tlm::BEGIN_RESP);
}

}  // namespace warpsim
