#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/memory_request.h"
#include "probe/cache_site.h"
#include "warpsim/cache_policy.h"
#include "warpsim/prefetcher.h"

namespace warpsim {

/// Hears what an L1 does.
class CacheListener {
 public:
  virtual void on_access(const CacheAccess& access, bool hit) = 0;
  virtual void on_eviction(uint64_t line) = 0;

 protected:
  virtual ~CacheListener() = default;
};

/// What makes a cache more than a plain one under lru. Each may be missing.
struct CacheChoices {
  std::unique_ptr<CachePolicy> policy{};
  std::unique_ptr<Prefetcher> prefetcher{};
  std::vector<CacheListener*> listeners{};
  /// For L1: fills in the warp and pc of a request, which do not travel with it.
  std::function<void(const MemoryRequest&, CacheAccess&)> find_origin{};

  [[nodiscard]] bool any() const { return policy || prefetcher || !listeners.empty(); }
};

/// The policy and prefetcher that the configuration names for an L1, or for a slice of L2.
CacheChoices cache_choices_for(CacheSite site, ClockDomain& domain, const GpuConfig& config);

}  // namespace warpsim
