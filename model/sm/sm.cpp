#include "sm/sm.h"

#include <fmt/format.h>

namespace warpsim {

Sm::Sm(const sc_core::sc_module_name& name, uint32_t index, const GpuConfig& config,
       Counters& counters)
    : sc_module(name),
      domain_("clock", Clock(config.gpu.clock_mhz), config.sim.lookahead_cycles),
      inbox_(domain_, [this](const SmCommand& command) { obey(command); }),
      blocks_("blocks", index, config.sm.schedulers, config.interconnect.latency_cycles, counters),
      registers_("registers", config.registers, config.sm.schedulers, counters),
      sfu_("sfu", config.sm.sfu_lanes, config.sm.schedulers, counters),
      shared_("shared", config.shared, counters) {
  commands.bind(static_cast<Target<SmCommand>&>(*this));
  blocks_.reports.bind(reports);
  blocks_.on_empty = [this](Cycle cycle) {
    if (finishing_) drain(cycle);
  };

  // The schedulers are built first, so that what they issue can leave in the same cycle.
  build_schedulers(config.sm, counters);
  load_store_ = std::make_unique<LoadStoreUnit>("load_store", domain_, config.lsu, config.sm,
                                                config.l1.present(), counters);
  load_store_->shared.bind(shared_.socket);
  for (size_t i = 0; i < schedulers_.size(); ++i) {
    blocks_.schedulers[i].bind(schedulers_[i]->blocks);
    schedulers_[i]->registers.bind(registers_.schedulers[i]);
    schedulers_[i]->units[WarpScheduler::kSfuPort].bind(sfu_.schedulers[i]);
    schedulers_[i]->units[WarpScheduler::kLoadStorePort].bind(load_store_->schedulers[i]);
  }
  if (config.l1.present()) {
    l1_ = std::make_unique<Cache>("l1", domain_, Cache::Level::kPrivate, config.l1, AddressMap(),
                                  counters);
    load_store_->memory.bind(l1_->above);
    l1_->below.bind(memory);
  } else {
    load_store_->memory.bind(memory);
  }
}

/// Lane groups are dealt out evenly. Those left over serve every scheduler.
void Sm::build_schedulers(const SmConfig& config, Counters& counters) {
  const uint32_t owned = config.lane_groups() / config.schedulers * config.schedulers;
  for (uint32_t group = 0; group < config.lane_groups(); ++group) {
    lane_groups_.push_back(
        std::make_unique<SpLanes>(fmt::format("lanes{}", group).c_str(), config.lane_group_width,
                                  group < owned ? 1 : config.schedulers, counters));
  }
  for (uint32_t index = 0; index < config.schedulers; ++index) {
    std::vector<uint32_t> sockets(WarpScheduler::kFirstLanePort, index);
    std::vector<SpLanes*> groups;
    for (uint32_t group = 0; group < config.lane_groups(); ++group) {
      if (group < owned && group % config.schedulers != index) continue;
      groups.push_back(lane_groups_[group].get());
      sockets.push_back(group < owned ? 0 : index);
    }
    schedulers_.push_back(std::make_unique<WarpScheduler>(fmt::format("scheduler{}", index).c_str(),
                                                          domain_, config, sockets, counters));
    for (size_t port = WarpScheduler::kFirstLanePort; port < sockets.size(); ++port) {
      schedulers_.back()->units[port].bind(
          groups[port - WarpScheduler::kFirstLanePort]->schedulers[sockets[port]]);
    }
  }
}

void Sm::open_launch(const Launch& launch, Cycle cycle) {
  inbox_.clear();
  finishing_ = draining_ = false;
  blocks_.open_launch(launch, registers_.partition(launch), shared_.partition(launch));
  for (const auto& scheduler : schedulers_) scheduler->open_launch(cycle);
  if (l1_) l1_->clear();
}

void Sm::close_launch(Cycle cycle) {
  for (const auto& scheduler : schedulers_) scheduler->close_launch(cycle);
}

void Sm::b_transport(SmCommand& command, sc_core::sc_time& /*delay*/) { inbox_.post(command); }

void Sm::obey(const SmCommand& command) {
  switch (command.kind) {
    case SmCommand::Kind::kStartBlock:
      blocks_.start_block(command.block, command.cycle + 1);
      break;
    case SmCommand::Kind::kFinish:
      finishing_ = true;
      if (blocks_.empty()) drain(command.cycle);
      break;
    case SmCommand::Kind::kAbort:
      for (const auto& scheduler : schedulers_) scheduler->halt();
      drain(command.cycle);
      break;
  }
}

void Sm::drain(Cycle cycle) {
  if (std::exchange(draining_, true)) return;
  load_store_->when_idle(cycle,
                         [this](Cycle idle) { blocks_.report(SmReport::Kind::kIdle, idle); });
}

bool Sm::livelocked() const {
  bool all = true;
  blocks_.for_each_block([&](const Block& block) { all = all && block.livelocked(); });
  return all;
}

void Sm::list_stuck_lanes(std::vector<StuckLanes>& list) const {
  blocks_.for_each_block([&](const Block& block) {
    for (const Warp& warp : block.warps()) {
      const Stall stall = schedulers_[warp.place().slot % schedulers_.size()]->stall_of(warp);
      warp.list_stuck_lanes(
          fmt::format("runs (last stall: {})", kStalls[static_cast<size_t>(stall)].name).c_str(),
          list);
    }
  });
}

}  // namespace warpsim
