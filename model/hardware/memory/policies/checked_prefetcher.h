#pragma once

#include <fmt/format.h>

#include <memory>

#include "hardware/engine/part_site.h"
#include "warpsim/prefetcher.h"

namespace warpsim {

/// Holds a user's prefetcher to its contract. After a breach, nothing is prefetched.
class CheckedPrefetcher final : public Prefetcher {
 public:
  CheckedPrefetcher(ClockDomain& domain, const LoadedPart& part, PartSite::Where where,
                    uint32_t level, uint32_t number)
      : site_(domain, part, where), prefetcher_(site_.make<Prefetcher>(level, number)) {}

  void on_access(const CacheAccess& access, Outcome outcome,
                 std::vector<uint64_t>& lines) override {
    const bool kept = site_.attempt("on_access", [&] {
      prefetcher_->on_access(access, outcome, lines);
      if (lines.size() > kMostLines) {
        site_.dismiss(fmt::format("asked for {} lines at once, and the limit is {}", lines.size(),
                                  kMostLines));
      }
    });
    if (!kept) lines.clear();
  }

 private:
  PartSite site_;
  std::unique_ptr<Prefetcher> prefetcher_;
};

}  // namespace warpsim
