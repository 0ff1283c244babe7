#include "hardware/memory/policies/checked_cache_policy.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpsim {

bool CheckedCachePolicy::bypass(const CacheAccess& access, uint32_t set) {
  bool bypasses = false;
  site_.attempt("bypass", [&] { bypasses = policy_->bypass(access, set); });
  return bypasses;
}

uint32_t CheckedCachePolicy::victim(uint32_t set, std::span<const Candidate> candidates) {
  uint32_t way = 0;
  const bool kept = site_.attempt("victim", [&] {
    way = policy_->victim(set, candidates);
    if (std::ranges::count(candidates, way, &Candidate::way) == 0)
      site_.dismiss(fmt::format("chose way {} of set {}, which is no candidate", way, set));
  });
  return kept ? way : candidates.front().way;
}

void CheckedCachePolicy::on_insert(const CacheAccess& access, uint32_t set, uint32_t way) {
  site_.attempt("on_insert", [&] { policy_->on_insert(access, set, way); });
}

void CheckedCachePolicy::on_reuse(const CacheAccess& access, uint32_t set, uint32_t way) {
  site_.attempt("on_reuse", [&] { policy_->on_reuse(access, set, way); });
}

}  // namespace warpsim
