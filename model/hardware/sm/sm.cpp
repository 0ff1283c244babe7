#include "hardware/sm/sm.h"

#include <fmt/format.h>

#include <algorithm>

#include "hardware/sm/units/lane_pipeline.h"

namespace warpsim {
namespace {

/// Lane groups are dealt out evenly to the schedulers. Those left over serve all of them.
uint32_t owned_groups(const SmConfig& config) {
  return config.lane_groups() / config.schedulers * config.schedulers;
}

std::vector<uint32_t> groups_of(const SmConfig& config, uint32_t scheduler) {
  std::vector<uint32_t> groups;
  for (uint32_t group = 0; group < config.lane_groups(); ++group) {
    if (group >= owned_groups(config) || group % config.schedulers == scheduler)
      groups.push_back(group);
  }
  return groups;
}

uint32_t socket_of(const SmConfig& config, uint32_t group, uint32_t scheduler) {
  return group < owned_groups(config) ? 0 : scheduler;
}

/// Of a scheduler's groups, the last is its multiplier.
size_t port_of_group(size_t place, size_t count) {
  return place + 1 == count ? static_cast<size_t>(Port::kMultiplier)
                            : static_cast<size_t>(Port::kLanes) + place;
}

uint64_t resident_shared_bytes(const Launch& launch, const SharedMemoryConfig& config) {
  return uint64_t{launch.blocks_per_sm} * (launch.shared_bytes() + config.reserved_bytes);
}

}  // namespace

Sm::Sm(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t index,
       const GpuConfig& config, const SmParts& parts)
    : sc_module(name),
      Clocked(domain),
      config_(config),
      index_(index),
      blocks_("blocks", domain, index, config),
      registers_("registers", domain, index, config, parts.direct_registers),
      shared_("shared", domain, config.shared),
      instruction_cache_("instruction_l1", domain, config.instruction_l1, {config.sm.schedulers},
                         {CacheSite::Kind::kInstructionL1, index}),
      constant_cache_("constant_l1", domain, config.constant_l1, {1},
                      {CacheSite::Kind::kConstantL1, index}) {
  domain.sms.push_back(index);
  domain.host_cache.keep_between(blocks_, instruction_cache_);
  if (has_foreign_policy(config.sm)) domain.pin();
  blocks_.reports.bind(reports);
  blocks_.shared.bind(shared_.blocks);
  blocks_.on_empty = [this](Cycle cycle) {
    if (finishing_) drain(cycle);
  };
  // The schedulers are built first, so that their units take up in the same cycle what they issue.
  build_schedulers();
  build_lanes(parts.lanes);
  build_side_units();
  build_memory_path();
}

void Sm::build_schedulers() {
  const SmConfig& config = config_.sm;
  for (uint32_t index = 0; index < config.schedulers; ++index) {
    const std::vector<uint32_t> groups = groups_of(config, index);
    std::vector<uint32_t> sockets(kPortCount - 2 + groups.size(), config.partitioned ? 0 : index);
    sockets[static_cast<size_t>(Port::kLoadStore)] = index;
    for (size_t i = 0; i < groups.size(); ++i)
      sockets[port_of_group(i, groups.size())] = socket_of(config, groups[i], index);
    WarpScheduler& scheduler = *schedulers_.emplace_back(std::make_unique<WarpScheduler>(
        fmt::format("scheduler{}", index).c_str(), domain(), index_, index, config_, sockets));
    blocks_.schedulers[index].bind(scheduler.blocks);
    scheduler.instructions.bind(instruction_cache_.lookups[index]);
    scheduler.registers.bind(registers_.schedulers[index]);
  }
}

void Sm::build_lanes(const LaneGroupFactory& factory) {
  const SmConfig& config = config_.sm;
  for (uint32_t group = 0; group < config.lane_groups(); ++group) {
    const std::string name = fmt::format("lanes{}", group);
    const uint32_t width = config.lane_group_width;
    const uint32_t sockets = group < owned_groups(config) ? 1 : config.schedulers;
    std::unique_ptr<LaneGroup> lanes;
    if (factory) lanes = factory({name.c_str(), index_, group, width, sockets, domain()});
    if (lanes) {
      domain().pin();
    } else {
      lanes = std::make_unique<LanePipeline>(name.c_str(), domain(),
                                             PipelineShape{Unit::kSp, width}, group, sockets);
    }
    lanes->on_fault = [this](const Fault& fault, Cycle cycle) { blocks_.raise(fault, cycle); };
    lane_groups_.push_back(std::move(lanes));
  }
  for (uint32_t scheduler = 0; scheduler < config.schedulers; ++scheduler) {
    const std::vector<uint32_t> groups = groups_of(config, scheduler);
    for (size_t i = 0; i < groups.size(); ++i) {
      schedulers_[scheduler]->units[port_of_group(i, groups.size())].bind(
          lane_groups_[groups[i]]->schedulers[socket_of(config, groups[i], scheduler)]);
    }
  }
}

void Sm::build_side_units() {
  const SmConfig& config = config_.sm;
  for (const PipelineShape& shape : side_units_of(config)) {
    const uint32_t port = lowest(route_of(shape.unit).choices);
    auto scheduler = schedulers_.begin();
    for (uint32_t partition = 0; partition < config.partitions(); ++partition) {
      std::string name = kUnitNames[static_cast<size_t>(shape.unit)];
      if (config.partitioned) name += std::to_string(partition);
      LaneGroup& unit = *side_units_.emplace_back(std::make_unique<LanePipeline>(
          name.c_str(), domain(), shape, partition, config.schedulers / config.partitions()));
      for (auto& socket : unit.schedulers) (*scheduler++)->units[port].bind(socket);
    }
  }
}

void Sm::build_memory_path() {
  load_store_ = std::make_unique<LoadStoreUnit>("load_store", domain(), config_, index_);
  for (size_t i = 0; i < schedulers_.size(); ++i)
    schedulers_[i]->units[static_cast<size_t>(Port::kLoadStore)].bind(load_store_->schedulers[i]);
  load_store_->shared.bind(shared_.load_store);
  load_store_->constants.bind(constant_cache_.lookups[0]);
  load_store_->textures.bind(textures);
  constant_cache_.below.bind(constants);
  instruction_cache_.below.bind(instructions);
  if (config_.l1.present()) {
    l1_ = std::make_unique<Cache>("l1", domain(), CacheSite{CacheSite::Kind::kL1, index_},
                                  config_.l1, AddressMap());
    load_store_->memory.bind(l1_->above);
    l1_->below.bind(memory);
  } else {
    load_store_->memory.bind(memory);
  }
}

void Sm::open_launch(const Grid& grid) {
  if (on_open) on_open(grid);
  const Launch& launch = *(launch_ = grid.launch);
  finishing_ = draining_ = false;
  blocks_.open_launch(launch);
  registers_.open_launch(launch);
  shared_.open_launch(launch);
  load_store_->open_launch(launch);
  for (const auto& scheduler : schedulers_) scheduler->open_launch(launch, grid.start_cycle);
  for (const auto& lanes : lane_groups_) lanes->open_launch(launch);
  if (l1_) l1_->clear(config_.shared.in_l1 ? resident_shared_bytes(launch, config_.shared) : 0);
  constant_cache_.reset();
  instruction_cache_.reset(grid.warm_code_bytes);
}

void Sm::close_launch(Cycle cycle) {
  for (const auto& scheduler : schedulers_) scheduler->close_launch(cycle);
  std::exchange(launch_, nullptr)->services->take_from(load_store_->log());
}

Cycle Sm::tick(Cycle cycle) {
  while (commands.next_cycle() <= cycle) obey(commands.pop());
  return commands.next_cycle();
}

void Sm::obey(const SmCommand& command) {
  switch (command.kind) {
    case SmCommand::Kind::kOpen:
      open_launch(command.grid);
      break;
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
  for (const auto& lanes : lane_groups_) lanes->finish(cycle);
  load_store_->when_idle(cycle, [this](Cycle stored) {
    instruction_cache_.when_idle(
        stored, [this](Cycle idle) { blocks_.report(SmReport::Kind::kIdle, idle); });
  });
}

Activity Sm::activity() const {
  Activity sum{.events = load_store_->events()};
  for (const auto& scheduler : schedulers_) sum += scheduler->activity();
  return sum;
}

void Sm::note_outside_event() {
  for (const auto& scheduler : schedulers_) scheduler->note_outside_event();
}

bool Sm::livelocked() const { return std::ranges::all_of(schedulers_, &WarpScheduler::livelocked); }

void Sm::list_stuck_lanes(std::vector<StuckLanes>& list) const {
  for (uint32_t slot = 0; slot < launch_->resident_warps(); ++slot)
    schedulers_[slot % schedulers_.size()]->list_stuck_lanes(slot, list);
}

}  // namespace warpsim
