#include "hardware/memory/policies/cache_choices.h"

#include "hardware/memory/policies/built_in_policies.h"
#include "hardware/memory/policies/checked_cache_policy.h"
#include "hardware/memory/policies/checked_prefetcher.h"
#include "hardware/memory/policies/next_lines.h"

namespace warpsim {
namespace {

std::unique_ptr<CachePolicy> built_in_cache_policy(const CacheConfig& cache, uint32_t sets,
                                                   uint32_t number) {
  if (cache.policy == "fifo") return std::make_unique<FirstInFirstOut>(sets, cache.ways);
  if (cache.policy == "random") return std::make_unique<RandomReplacement>(number);
  if (cache.policy == "srrip") return std::make_unique<StaticRrip>(sets, cache.ways);
  if (cache.policy == "bypass") return std::make_unique<BypassAll>();
  if (cache.policy == "bypass_first")
    return std::make_unique<BypassFirst>(size_t{sets} * cache.ways);
  return nullptr;
}

std::unique_ptr<Prefetcher> built_in_prefetcher(const CacheConfig& cache) {
  if (cache.prefetcher != "next_line" && cache.prefetcher != "tagged") return nullptr;
  return std::make_unique<NextLines>(cache.prefetch_lines, cache.prefetcher == "tagged");
}

}  // namespace

CacheChoices cache_choices_for(CacheSite site, ClockDomain& domain, const GpuConfig& config) {
  const bool in_sm = site.kind == CacheSite::Kind::kL1;
  const CacheConfig& cache = in_sm ? config.l1 : config.l2;
  const uint32_t sets = cache.bytes / (in_sm ? 1 : config.dram.channels) / kLineBytes / cache.ways;
  const uint32_t level = in_sm ? 1 : 2;
  const PartSite::Where where{in_sm ? site.number : 0, in_sm ? 0 : site.number};
  CacheChoices choices{built_in_cache_policy(cache, sets, site.number), built_in_prefetcher(cache)};
  if (const LoadedPart* part = part_in(config, in_sm ? "l1.policy" : "l2.policy")) {
    choices.policy = std::make_unique<CheckedCachePolicy>(domain, *part, where, level, site.number,
                                                          sets, cache.ways);
  }
  if (const LoadedPart* part = part_in(config, in_sm ? "l1.prefetcher" : "l2.prefetcher"))
    choices.prefetcher =
        std::make_unique<CheckedPrefetcher>(domain, *part, where, level, site.number);
  return choices;
}

}  // namespace warpsim
