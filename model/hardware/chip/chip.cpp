#include "hardware/chip/chip.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {

Chip::Chip(const sc_core::sc_module_name& name, const GpuConfig& config, Setting setting,
           const SmParts& parts, Workers* workers)
    : sc_module(name),
      memory("memory", config.dram.channels),
      to_tap("to_tap", setting == Setting::kAlone
                           ? 0
                           : config.dram.channels * (config.texture_l2.present() ? 2 : 1)),
      from_tap("from_tap", to_tap.size()),
      config_(config),
      setting_(setting),
      engine_("engine", Clock(config.gpu.clock_mhz),
              {.lookahead_cycles = config.sim.lookahead_cycles,
               .talks_within_sides = config.constant_l3.present(),
               .back_in_step = setting == Setting::kInPlatform,
               .workers = workers}),
      dispatcher_("dispatcher", dispatch_domain_, config_),
      copy_engine_("copy_engine", copy_domain_, barrier_domain_, config_),
      launches_("launches", barrier_domain_, engine_, config_, dispatcher_, sms_),
      commands_("commands", dispatch_domain_,
                [this](const SmCommand& command) -> Inbox<SmCommand>& {
                  return sms_[command.sm]->commands;
                }),
      cluster_network_("cluster_network", cluster_domain_, config_, sms_),
      routes_(config),
      crossbar_("crossbar", crossbar_domain_, config, routes_) {
  check_policy(config);
  if (setting == Setting::kInPlatform) config_.l1.prefetch_page_bytes = kLeastPageBytes;
  control.bind(launches_.host);
  copies.bind(copy_engine_.host);
  dispatcher_.commands.bind(commands_.senders);
  launches_.on_begin = [this](const Grid& grid, Cycle cycle) {
    prepare_caches(grid);
    if (grid.first) copy_engine_.note_grids(true, cycle);
  };
  launches_.on_idle = [this](Cycle cycle) { copy_engine_.note_grids(false, cycle); };
  copy_engine_.on_end = [this](const MemoryCopy& copy) { forget_far_copies(copy); };
  build_partitions();
  build_tpcs(parts);
  if (config.constant_l3.present()) build_constant_cache();
}

Chip::~Chip() = default;

void Chip::build_partitions() {
  for (uint32_t i = 0; i < config_.dram.channels; ++i) {
    Partition& partition = *partitions_.emplace_back(
        std::make_unique<Partition>(engine_, i, config_, routes_, copy_engine_));
    partition.memory().bind(memory[i]);
    join(partition.exit(), partition.entrance(), i);
    if (config_.texture_l2.present())
      join(partition.texture_misses(), partition.texture_entrance(), config_.dram.channels + i);
  }
}

void Chip::join(InitiatorSocket<MemoryRequest>& from, TargetSocket<MemoryRequest>& to, size_t tap) {
  if (setting_ == Setting::kAlone) {
    from.bind(to);
    return;
  }
  from.bind(to_tap[tap]);
  from_tap[tap].bind(to);
}

void Chip::report_evictions(const std::function<void(uint64_t)>& on_evict) {
  for (const auto& partition : partitions_) {
    // The tag of a copy from the far part differs only in its low bits.
    if (Cache* l2 = partition->l2())
      l2->report_evictions([on_evict](uint64_t tag) { on_evict(tag / kLineBytes * kLineBytes); });
  }
}

void Chip::build_tpcs(const SmParts& parts) {
  for (uint32_t i = 0; i < config_.clusters(); ++i) {
    const Tpc& tpc = *tpcs_.emplace_back(
        std::make_unique<Tpc>(fmt::format("tpc{}", i).c_str(), engine_, i, config_, parts, routes_,
                              dispatcher_.reports, cluster_network_.arrivals));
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
                                                    config_.constant_l3, ReadOnlyCache::Place{1},
                                                    CacheSite{CacheSite::Kind::kConstantL3});
  constant_exit_->target.bind(constant_cache_->above[0]);
  constant_cache_->below.bind(constant_entry_->sources[0]);
}

/// What a copy wrote must cross between the parts of L2 again.
void Chip::forget_far_copies(const MemoryCopy& copy) {
  const auto may_have_copies = [](const auto& partition) {
    return partition->l2() != nullptr && partition->l2()->may_have_far_copies();
  };
  if (!copy.to || std::ranges::none_of(partitions_, may_have_copies)) return;
  for (uint64_t line = *copy.to / kLineBytes * kLineBytes; line < *copy.to + copy.bytes;
       line += kLineBytes) {
    const auto& partition = partitions_[routes_.map.partition_of(line)];
    if (may_have_copies(partition)) partition->l2()->forget_far_copy(line);
  }
}

/// A grid that joins others finds the caches as they are, but for texels that may be out of date.
void Chip::prepare_caches(const Grid& grid) {
  const bool cold = config_.launch.cold_caches && grid.first && grid.launch->first_block == 0;
  if (cold) crossbar_.clear_tlbs();
  if (grid.first) crossbar_.restart_meters();
  for (const auto& partition : partitions_) partition->take_in_grid(cold);
  if (!constant_cache_) return;
  if (grid.first) constant_cache_->reset();
  constant_cache_->warm(grid.warm_code);
}

}  // namespace warpsim
