#include "hardware/sm/sm.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hardware/sm/parts/part_lanes.h"
#include "hardware/sm/parts/part_pace.h"
#include "hardware/sm/units/tensor_core.h"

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
      registers_("registers", domain, index, config,
                 parts.direct_registers && !names_library(config.registers.module)),
      shared_("shared", domain, config.shared),
      instruction_cache_("instruction_l1", domain, config.instruction_l1, {},
                         {CacheSite::Kind::kInstructionL1, index}),
      constant_cache_("constant_l1", domain, config.constant_l1, {},
                      {CacheSite::Kind::kConstantL1, index}),
      cluster_("cluster_port", domain, index, config.gpc) {
  domain.sms.push_back(index);
  if (has_foreign_policy(config.sm)) domain.pin();
  blocks_.reports.bind(reports);
  blocks_.shared.bind(shared_.users);
  blocks_.on_block_end = [this](const Launch& launch, Cycle cycle) {
    if (halted_) return;
    Resident& grid = resident(launch);
    if (--grid.blocks == 0 && grid.finishing) drain(grid, cycle);
  };
  // The schedulers are built first, so that their units take up in the same cycle what they issue.
  build_schedulers();
  build_lanes(parts.lanes);
  build_side_units();
  build_memory_path();
  build_copy_path();
  for (uint32_t scheduler = 0; scheduler < config.sm.schedulers; ++scheduler) bind_units(scheduler);
  if (const LoadedPart* part = part_in(config, "registers.module"))
    part_registers_ = std::make_unique<PartRegisters>(registers_, domain, index, *part, config);
}

void Sm::build_schedulers() {
  const SmConfig& config = config_.sm;
  for (uint32_t index = 0; index < config.schedulers; ++index) {
    const std::vector<uint32_t> groups = groups_of(config, index);
    std::vector<uint32_t> sockets(kPortCount - 2 + groups.size(), config.partitioned ? 0 : index);
    sockets[static_cast<size_t>(Port::kLoadStore)] = index;
    if (!has_new_instructions(config_))
      sockets[static_cast<size_t>(Port::kCustom)] = UnitPorts::kAbsent;
    for (size_t i = 0; i < groups.size(); ++i)
      sockets[port_of_group(i, groups.size())] = socket_of(config, groups[i], index);
    WarpScheduler& scheduler = *schedulers_.emplace_back(std::make_unique<WarpScheduler>(
        fmt::format("scheduler{}", index).c_str(), domain(), index_, index, config_, sockets));
    blocks_.schedulers.bind(scheduler.blocks);
    scheduler.instructions.bind(instruction_cache_.lookups);
    scheduler.registers.bind(registers_.schedulers);
  }
}

std::unique_ptr<LaneGroup> Sm::make_pipeline(const LaneGroupSite& site,
                                             const PipelineShape& shape) const {
  if (const LoadedPart* part = part_in(config_, slot_key_of(shape.unit)))
    return std::make_unique<PartLanes>(site.name, site, shape, *part, config_);
  return std::make_unique<LanePipeline>(site.name, site.domain, shape, site.group);
}

std::unique_ptr<LaneGroup> Sm::make_tensor_core(const LaneGroupSite& site,
                                                const PipelineShape& shape) {
  const auto bound = [&](auto core) -> std::unique_ptr<LaneGroup> {
    core->shared.bind(shared_.users);
    return core;
  };
  Counters& counters = domain().probe.counters;
  if (const LoadedPart* part = part_in(config_, slot_key_of(shape.unit)))
    return bound(std::make_unique<TensorCore<PartLanes>>(site.name, config_.tensor, counters, site,
                                                         shape, *part, config_));
  return bound(std::make_unique<TensorCore<LanePipeline>>(site.name, config_.tensor, counters,
                                                          site.domain, shape, site.group));
}

void Sm::build_lanes(const LaneGroupFactory& factory) {
  const SmConfig& config = config_.sm;
  if (factory && names_library(config.sp_unit))
    throw InputError("--rtl and --rtl-vectors need the SPs, which sm.sp_unit replaces");
  for (uint32_t group = 0; group < config.lane_groups(); ++group) {
    const std::string name = fmt::format("lanes{}", group);
    const uint32_t sockets = group < owned_groups(config) ? 1 : config.schedulers;
    const LaneGroupSite site{name.c_str(), index_,  group, config.lane_group_width,
                             sockets,      domain()};
    std::unique_ptr<LaneGroup> lanes = factory ? factory(site) : nullptr;
    if (lanes) {
      domain().pin();
    } else {
      lanes = make_pipeline(site, {Unit::kSp, site.width});
    }
    lanes->on_fault = [this](const Fault& fault, Cycle cycle) {
      blocks_.raise(fault, nullptr, cycle);
    };
    lanes->keep_at_hand(domain().host_cache);
    lane_groups_.push_back(std::move(lanes));
  }
}

void Sm::build_side_units() {
  const SmConfig& config = config_.sm;
  for (const PipelineShape& shape : side_units_of(config_)) {
    for (uint32_t partition = 0; partition < config.partitions(); ++partition) {
      std::string name = kUnitNames[static_cast<size_t>(shape.unit)];
      if (config.partitioned) name += std::to_string(partition);
      const LaneGroupSite site{
          name.c_str(), index_, partition, shape.width, config.schedulers / config.partitions(),
          domain()};
      side_units_[lowest(route_of(shape.unit).choices)].push_back(
          shape.unit == Unit::kTensor ? make_tensor_core(site, shape) : make_pipeline(site, shape));
    }
  }
}

void Sm::bind_units(uint32_t scheduler) {
  const SmConfig& config = config_.sm;
  const std::vector<uint32_t> groups = groups_of(config, scheduler);
  std::vector<CommonTargetSocket<Execution>*> by_port(kPortCount - 2 + groups.size());
  by_port[static_cast<size_t>(Port::kLoadStore)] = &load_store_->schedulers;
  for (size_t i = 0; i < groups.size(); ++i)
    by_port[port_of_group(i, groups.size())] = &lane_groups_[groups[i]]->schedulers;
  const uint32_t sharing = config.schedulers / config.partitions();
  for (size_t port = 0; port < side_units_.size(); ++port) {
    if (!side_units_[port].empty())
      by_port[port] = &side_units_[port][scheduler / sharing]->schedulers;
  }
  for (CommonTargetSocket<Execution>* unit : by_port) {
    if (unit != nullptr) schedulers_[scheduler]->units.bind(*unit);
  }
}

void Sm::build_memory_path() {
  load_store_ = std::make_unique<LoadStoreUnit>("load_store", domain(), config_, index_);
  load_store_->report_faults(std::bind_front(&BlockManager::raise, &blocks_));
  load_store_->shared.bind(shared_.users);
  load_store_->constants.bind(constant_cache_.lookups);
  load_store_->textures.bind(textures);
  constant_cache_.below.bind(constants);
  instruction_cache_.below.bind(instructions);
  if (config_.l1.present()) {
    const CacheSite site{CacheSite::Kind::kL1, index_};
    CacheChoices choices = cache_choices_for(site, domain(), config_);
    choices.find_origin = LoadStoreUnit::find_origin;
    for (const auto& scheduler : schedulers_) {
      if (CacheListener* listener = scheduler->cache_listener())
        choices.listeners.push_back(listener);
    }
    l1_ =
        std::make_unique<Cache>("l1", domain(), site, config_.l1, AddressMap(), std::move(choices));
    load_store_->memory.bind(l1_->above);
    l1_->below.bind(memory);
  } else {
    load_store_->memory.bind(memory);
  }
}

void Sm::build_copy_path() {
  std::unique_ptr<CopyPace> pace = std::make_unique<CopyPace>(config_.tma.latency_cycles);
  if (const LoadedPart* part = part_in(config_, "tma.unit"))
    pace = std::make_unique<PartPace>(domain(), index_, *part, config_);
  tma_ = std::make_unique<TmaEngine>("tma", domain(), config_.tma, std::move(pace));
  load_store_->bulk_copies.bind(tma_->copies);
  tma_->memory.bind(load_store_->bulk_lines);
  tma_->shared.bind(shared_.users);
  shared_.phase_ends.bind(load_store_->phase_ends);

  tma_->on_fault = std::bind_front(&BlockManager::raise, &blocks_);
  tma_->cluster.bind(cluster_.tma);
  load_store_->cluster.bind(cluster_.load_store);
  blocks_.cluster.bind(cluster_.blocks);
  cluster_.shared.bind(shared_.users);
  cluster_.network.bind(cluster);
  cluster_.on_fault = std::bind_front(&BlockManager::raise, &blocks_);
}

Cycle Sm::tick(Cycle cycle) {
  while (commands.next_cycle() <= cycle) obey(commands.pop());
  return commands.next_cycle();
}

void Sm::obey(const SmCommand& command) {
  const Launch* launch = command.grid.launch;
  switch (command.kind) {
    case SmCommand::Kind::kOpen:
      if (!open_) open(command.counted_from);
      take_in(command.grid);
      break;
    case SmCommand::Kind::kStartBlock:
      ++resident(*launch).blocks;
      start_block(command);
      break;
    case SmCommand::Kind::kFinish:
      resident(*launch).finishing = true;
      if (resident(*launch).blocks == 0) drain(resident(*launch), command.cycle);
      break;
    case SmCommand::Kind::kAbort:
      halted_ = true;
      for (const auto& scheduler : schedulers_) scheduler->abort();
      load_store_->abort();
      tma_->abort();
      for (Resident& grid : residents_) drain(grid, command.cycle);
      break;
  }
}

void Sm::start_block(const SmCommand& command) {
  const Launch& launch = *command.grid.launch;
  const auto slots =
      blocks_.start_block(launch, command.block, command.place.rank, command.cycle + 1);
  if (launch.program->uses_clusters) cluster_.join(command.place, slots);
}

void Sm::open(Cycle counted_from) {
  open_ = true;
  halted_ = false;
  blocks_.open();
  registers_.open();
  load_store_->open();
  shared_.open();
  tma_->open();
  cluster_.open();
  for (const auto& scheduler : schedulers_) scheduler->open(counted_from);
}

void Sm::close() {
  open_ = false;
  for (const auto& scheduler : schedulers_) scheduler->halt();
}

/// L1 keeps its size while the SM has any grid, but none may find there what is older than itself.
void Sm::take_in(const Grid& grid) {
  if (on_open) on_open(grid);
  if (residents_.empty()) {
    if (l1_)
      l1_->clear(config_.shared.in_l1 ? resident_shared_bytes(*grid.launch, config_.shared) : 0);
    constant_cache_.reset();
    instruction_cache_.reset();
  } else if (l1_) {
    l1_->forget_global_lines();
  }
  tma_->forget_maps();
  instruction_cache_.warm(grid.warm_code);
  residents_.push_back({grid.launch});
  keep_units_at_hand(*grid.launch->program);
}

/// Most programs leave several of the side units idle.
void Sm::keep_units_at_hand(const Program& program) {
  PortMask ports = 0;
  for (const uint32_t unit : Bits(program.units_used)) ports |= kRoutes[unit].choices;
  for (const uint32_t port : Bits(ports & ~used_ports_)) {
    for (const auto& unit : side_units_[port]) unit->keep_at_hand(domain().host_cache);
  }
  used_ports_ |= ports;
}

Sm::Resident& Sm::resident(const Launch& launch) {
  return *std::ranges::find(residents_, &launch, &Resident::launch);
}

void Sm::drain(Resident& grid, Cycle cycle) {
  if (std::exchange(grid.draining, true)) return;
  if (std::ranges::all_of(residents_, &Resident::draining)) {
    for (const auto& lanes : lane_groups_) lanes->finish(cycle);
    for (const auto& units : side_units_) {
      for (const auto& unit : units) unit->finish(cycle);
    }
  }
  cluster_.when_answered(*grid.launch, cycle, [this, launch = grid.launch](Cycle answered) {
    drain_memory(*launch, answered);
  });
}

void Sm::drain_memory(const Launch& grid, Cycle cycle) {
  // A warp that was not halted has had all of its lookups answered.
  load_store_->when_answered(cycle, halted_, [this, launch = &grid](Cycle stored) {
    if (residents_.size() > 1) {
      report_idle(*launch, stored);
    } else {
      when_caches_idle(stored, [this, launch](Cycle idle) { report_idle(*launch, idle); });
    }
  });
}

/// What they fetch ahead must not outlast the launch.
void Sm::when_caches_idle(Cycle cycle, const std::function<void(Cycle)>& action) {
  const auto await_code = [this, action](Cycle idle) {
    instruction_cache_.when_idle(idle, action);
  };
  l1_ ? l1_->when_idle(cycle, await_code) : await_code(cycle);
}

void Sm::report_idle(const Launch& launch, Cycle cycle) {
  std::erase_if(residents_, [&launch](const Resident& grid) { return grid.launch == &launch; });
  blocks_.report(SmReport::Kind::kIdle, &launch, cycle);
}

void Sm::count(Cycle cycle, IssueCountsByGrid& issued) {
  for (const auto& scheduler : schedulers_) scheduler->count(cycle, issued);
  domain().probe.counters.collect();
}

KernelLog& Sm::log() {
  load_store_->log().take_from(tma_->log());
  return load_store_->log();
}

Activity Sm::activity() const {
  Activity sum{.events = load_store_->events() + shared_.outside_changes()};
  for (const auto& scheduler : schedulers_) sum += scheduler->activity();
  return sum;
}

void Sm::note_outside_event() {
  for (const auto& scheduler : schedulers_) scheduler->note_outside_event();
}

bool Sm::livelocked() const { return std::ranges::all_of(schedulers_, &WarpScheduler::livelocked); }

void Sm::list_stuck_lanes(const Launch& launch, std::vector<StuckLanes>& list) const {
  for (uint32_t slot = 0; slot < blocks_.used_slots(); ++slot)
    schedulers_[slot % schedulers_.size()]->list_stuck_lanes(launch, slot, list);
}

}  // namespace warpsim
