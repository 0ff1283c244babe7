#include "hardware/chip/partition.h"

#include <fmt/format.h>

#include "hardware/memory/dram_schedulers/dram_scheduler.h"

namespace warpsim {

Partition::Partition(Engine& engine, uint32_t index, const GpuConfig& config, Routes& routes,
                     CopyEngine& copies)
    : domain_(engine, ClockDomain::Stage::kBack),
      exit_(fmt::format("exit{}", index).c_str(), domain_, config.interconnect,
            {index, config.l2.present() ? config.l2.lookups_per_cycle : 1,
             2 * index >= config.dram.channels},
            routes) {
  CacheConfig slice = config.l2;
  slice.bytes /= config.dram.channels;
  if (slice.present()) {
    const CacheSite site{CacheSite::Kind::kL2, index};
    l2_ = std::make_unique<Cache>(fmt::format("l2_{}", index).c_str(), domain_, site, slice,
                                  routes.map, cache_choices_for(site, domain_, config));
    exit_.requests.fetch_ahead(false,
                               [this](const Ticket& ticket) { l2_->foresee(ticket.request()); });
  }
  channel_ = std::make_unique<DramChannel>(fmt::format("dram{}", index).c_str(), domain_, index,
                                           config.dram, routes.map, config.gpu.clock_mhz,
                                           config.texture_l2.present() ? 3 : 2,
                                           make_dram_scheduler(domain_, config, index));
  if (l2_) l2_->below.bind(channel_->requests[0]);
  if (config.texture_l2.present()) build_texture_slice(index, config, routes);
  copy_port_ = std::make_unique<CopyPort>(fmt::format("copy_port{}", index).c_str(), domain_, index,
                                          copies, config.interconnect.latency_cycles);
  copy_port_->channel.bind(channel_->requests[1]);
}

void Partition::build_texture_slice(uint32_t index, const GpuConfig& config, Routes& routes) {
  texture_exit_ = std::make_unique<InterconnectExit>(
      fmt::format("texture_exit{}", index).c_str(), domain_, config.interconnect,
      InterconnectExit::Place{routes.texture_exit(index)}, routes);
  ReadOnlyCacheConfig slice = config.texture_l2;
  slice.bytes /= config.dram.channels;
  textures_ = std::make_unique<ReadOnlyCache>(
      fmt::format("texture_l2_{}", index).c_str(), domain_, slice,
      ReadOnlyCache::Place{1, MemoryRequest::Kind::kTexture, routes.map, index},
      CacheSite{CacheSite::Kind::kTextureL2, index});
  texture_exit_->target.bind(textures_->above[0]);
}

void Partition::take_in_grid(bool cold_caches) {
  if (l2_ && cold_caches) l2_->clear();
  if (textures_) textures_->reset();
}

}  // namespace warpsim
