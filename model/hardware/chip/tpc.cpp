#include "hardware/chip/tpc.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {
namespace {

/// The entry's first sources. One for each SM follows.
constexpr uint32_t kSharedCaches = 2;
/// An SM's instruction cache and its constant cache.
constexpr uint32_t kCachesPerSm = 2;

}  // namespace

Tpc::Tpc(const sc_core::sc_module_name& name, Engine& engine, uint32_t index,
         const GpuConfig& config, const SmParts& parts, Routes& routes, Inbox<SmReport>& dispatcher,
         Inbox<ClusterMessage>& cluster_network)
    : sc_module(name),
      sm_count_(std::min(config.cluster.sms, config.gpu.sms - index * config.cluster.sms)),
      domain_(engine, ClockDomain::Stage::kFront),
      entry_("entry", domain_, index, kSharedCaches + sm_count_, config, routes),
      reports_(
          "reports", domain_,
          [&dispatcher](const SmReport& /*report*/) -> Inbox<SmReport>& { return dispatcher; }),
      clusters_("clusters", domain_,
                [&cluster_network](const ClusterMessage& /*message*/) -> Inbox<ClusterMessage>& {
                  return cluster_network;
                }),
      constant_cache_("constant_l2", domain_, config.constant_l2,
                      {kCachesPerSm * sm_count_, MemoryRequest::Kind::kConstant},
                      {CacheSite::Kind::kConstantL2, index}),
      texture_cache_("texture_l1", domain_, config.texture_l1, {0, MemoryRequest::Kind::kTexture},
                     {CacheSite::Kind::kTextureL1, index}) {
  constant_cache_.below.bind(entry_.sources[0]);
  texture_cache_.below.bind(entry_.sources[1]);
  const bool link_per_sm = config.cluster.link_per_sm;
  if (link_per_sm) entry_.meter_responses(1, Resource::kTextureLink);
  for (size_t i = 0; i < (link_per_sm ? sm_count_ : 1); ++i) {
    entry_.meter_requests(kSharedCaches + i, Resource::kRequestLink);
    entry_.meter_responses(kSharedCaches + i, Resource::kResponseLink);
  }
  for (size_t i = 0; i < sm_count_; ++i) {
    const auto number = static_cast<uint32_t>(size_t{index} * config.cluster.sms + i);
    Sm& sm = *sms_.emplace_back(
        std::make_unique<Sm>(fmt::format("sm{}", number).c_str(), domain_, number, config, parts));
    sm.reports.bind(reports_.senders);
    sm.cluster.bind(clusters_.senders);
    sm.memory.bind(entry_.sources[kSharedCaches + i]);
    sm.instructions.bind(constant_cache_.above[kCachesPerSm * i]);
    sm.constants.bind(constant_cache_.above[kCachesPerSm * i + 1]);
    sm.textures.bind(texture_cache_.lookups);
    sm.on_open = [this](const Grid& grid) { take_in(grid); };
  }
}

void Tpc::take_in(const Grid& grid) {
  if (grid.number <= newest_grid_) return;
  newest_grid_ = grid.number;
  if (grid.first) constant_cache_.reset();
  constant_cache_.warm(grid.warm_code);
  texture_cache_.reset();
}

}  // namespace warpsim
