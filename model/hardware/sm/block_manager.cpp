#include "hardware/sm/block_manager.h"

#include <algorithm>

namespace warpsim {

BlockManager::BlockManager(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
                           const GpuConfig& config)
    : sc_module(name),
      probe_(domain.probe),
      sm_(sm),
      report_cycles_(config.interconnect.latency_cycles),
      turnaround_cycles_(config.launch.turnaround_cycles),
      warp_interval_cycles_(config.launch.warp_interval_cycles),
      barrier_interval_cycles_(config.sm.barrier_interval_cycles) {
  schedulers.bind(static_cast<Initiator<WarpMessage>&>(*this));
  for (uint32_t index = 0; index < config.sm.schedulers; ++index)
    schedulers_.emplace_back(schedulers, index);
  cluster.bind(static_cast<Initiator<ClusterMessage>&>(*this));
  domain.host_cache.keep_between(sm_, warp_cycles_);
  domain.host_cache.keep_items(slots_);
  domain.probe.counters.add("sm.blocks", blocks_, "blocks", "Run to their end");
  domain.probe.counters.add("sm.warp_cycles", warp_cycles_, "cycles",
                            "From start to end, summed over warps");
}

void BlockManager::open() {
  places_.clear();
  slots_.clear();
  next_warp_cycle_ = barrier_free_cycle_ = 0;
  faulted_ = false;
}

/// The lowest that are free.
void BlockManager::take_slots(Place& place, Cycle cycle) {
  place.slots.clear();
  for (uint16_t slot = 0; place.slots.size() < place.launch->warps_per_block(); ++slot) {
    if (slot == slots_.size()) slots_.emplace_back();
    if (slots_[slot].free_cycle > cycle) continue;
    slots_[slot] = {number_of(place), kNever};
    place.slots.push_back(slot);
  }
}

std::span<const uint16_t> BlockManager::start_block(const Launch& launch, uint64_t index_in_grid,
                                                    uint16_t rank, Cycle cycle) {
  // Warps retire ahead of time, so a block without any may still be running in this cycle.
  auto place = std::ranges::find_if(
      places_, [cycle](const Place& p) { return p.unretired_warps == 0 && p.end_cycle <= cycle; });
  if (place == places_.end()) place = places_.emplace(place);
  const uint32_t warps = launch.warps_per_block();
  place->launch = &launch;
  take_slots(*place, cycle);
  SharedAccess clearing{.kind = SharedAccess::Kind::kClear,
                        .block_slots = place->slots,
                        .block_bytes = launch.shared_bytes()};
  shared.send(clearing);
  const bool in_cluster = launch.program->uses_clusters;
  place->barriers.start(warps, in_cluster ? launch.cluster_blocks() : 0);
  place->rank = in_cluster ? rank : 0;
  place->unretired_warps = warps;
  place->start_cycle = cycle;
  place->index_in_grid = index_in_grid;
  tell_probe(*place, true, cycle);
  cycle += turnaround_cycles_;
  for (uint32_t warp = 0; warp < warps; ++warp) {
    cycle = std::max(cycle, next_warp_cycle_);
    next_warp_cycle_ = cycle + warp_interval_cycles_;
    tell_scheduler(WarpMessage::Kind::kStart, *place, warp, cycle);
  }
  return place->slots;
}

tlm::tlm_sync_enum BlockManager::nb_transport_bw(WarpMessage& message, tlm::tlm_phase& /*phase*/,
                                                 sc_core::sc_time& /*delay*/) {
  if (message.fault) {
    raise(*message.fault, message.warp.launch, message.cycle);
    return tlm::TLM_COMPLETED;
  }
  Place& place = places_[slots_[message.warp.slot].place];
  if (message.kind == WarpMessage::Kind::kRetired) {
    retire_warp(place, message.cycle);
    return tlm::TLM_COMPLETED;
  }
  const Cycle counted = count_in(message);
  for (const auto& [warp, totals] :
       place.barriers.notify(message.warp.index_in_block, message.status, message.barrier))
    tell_scheduler(WarpMessage::Kind::kLeaveBarrier, place, warp, counted, totals);
  if (const std::optional<ClusterNews> news = place.barriers.take_news()) {
    ClusterMessage to_all{
        .kind = ClusterMessage::Kind::kNews, .cycle = counted, .warp = message.warp, .news = *news};
    sc_core::sc_time delay;
    cluster->b_transport(to_all, delay);
  }
  if (place.barriers.deadlocked()) raise({Fault::Kind::kDeadlock}, place.launch, message.cycle);
  return tlm::TLM_COMPLETED;
}

tlm::tlm_sync_enum BlockManager::nb_transport_bw(ClusterMessage& message, tlm::tlm_phase& /*phase*/,
                                                 sc_core::sc_time& /*delay*/) {
  Place& place = places_[slots_[message.warp.slot].place];
  for (const auto& [warp, totals] : place.barriers.hear(message.warp.rank, message.news))
    tell_scheduler(WarpMessage::Kind::kLeaveBarrier, place, warp, message.cycle + 1, totals);
  return tlm::TLM_COMPLETED;
}

/// When the barriers will have taken note of the warp.
Cycle BlockManager::count_in(const WarpMessage& message) {
  if (barrier_interval_cycles_ == 0) return message.cycle;
  const Cycle start = std::max(message.cycle, barrier_free_cycle_);
  if (message.status == Warp::Status::kEnded) return start;
  return barrier_free_cycle_ = start + barrier_interval_cycles_;
}

void BlockManager::retire_warp(Place& place, Cycle cycle) {
  warp_cycles_ += cycle - place.start_cycle;
  place.end_cycle = std::max(place.end_cycle, cycle);
  if (--place.unretired_warps != 0) return;
  ++blocks_;
  tell_probe(place, false, place.end_cycle);
  for (const uint16_t slot : place.slots) slots_[slot].free_cycle = place.end_cycle;
  report(SmReport::Kind::kBlockEnded, place.launch, place.end_cycle);
  if (on_block_end) on_block_end(*place.launch, place.end_cycle);
}

void BlockManager::tell_probe(const Place& place, bool started, Cycle cycle) const {
  probe_.tell([&] {
    return event::BlockChanged{place.launch,        sm_,     number_of(place),
                               place.index_in_grid, started, cycle};
  });
}

void BlockManager::raise(const Fault& fault, const Launch* launch, Cycle cycle) {
  if (!std::exchange(faulted_, true))
    report(SmReport::Kind::kFault, launch, cycle, std::make_shared<Fault>(fault));
}

void BlockManager::report(SmReport::Kind kind, const Launch* launch, Cycle cycle,
                          std::shared_ptr<const Fault> fault) {
  SmReport message{kind, cycle + report_cycles_, sm_, launch, std::move(fault)};
  reports.send(message);
}

void BlockManager::tell_scheduler(WarpMessage::Kind kind, const Place& place, uint32_t warp,
                                  Cycle cycle, const BarrierArrival& totals) {
  const uint16_t slot = place.slots[warp];
  const WarpId id{place.index_in_grid,
                  static_cast<uint16_t>(warp),
                  static_cast<uint16_t>(sm_),
                  slot,
                  place.rank,
                  place.launch};
  WarpMessage message{kind, id, cycle, {}, totals};
  schedulers_[slot % low_word(schedulers_.size())].begin_request(message);
}

}  // namespace warpsim
