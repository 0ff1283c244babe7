#pragma once

#include <memory>

#include "hardware/engine/part_site.h"
#include "warpsim/cache_policy.h"

namespace warpsim {

/// Holds a user's cache policy to its contract. After a breach, the cache is as under lru.
class CheckedCachePolicy final : public CachePolicy {
 public:
  /// `fields` are those of its Setup.
  template <class... Fields>
  CheckedCachePolicy(ClockDomain& domain, const LoadedPart& part, PartSite::Where where,
                     Fields... fields)
      : site_(domain, part, where), policy_(site_.make<CachePolicy>(fields...)) {}

  bool bypass(const CacheAccess& access, uint32_t set) override;
  uint32_t victim(uint32_t set, std::span<const Candidate> candidates) override;
  void on_insert(const CacheAccess& access, uint32_t set, uint32_t way) override;
  void on_reuse(const CacheAccess& access, uint32_t set, uint32_t way) override;

 private:
  PartSite site_;
  std::unique_ptr<CachePolicy> policy_;
};

}  // namespace warpsim
