#pragma once

#include "warpsim/prefetcher.h"

namespace warpsim {

/// Fetches the lines after a read that missed. If tagged, the first read of a prefetched line does
/// so too, and a stream then misses only once.
class NextLines final : public Prefetcher {
 public:
  NextLines(uint32_t count, bool tagged) : count_(count), tagged_(tagged) {}

  void on_access(const CacheAccess& access, Outcome outcome,
                 std::vector<uint64_t>& lines) override {
    if (access.kind != CacheAccess::Kind::kRead || (outcome.prefetched ? !tagged_ : outcome.hit))
      return;
    for (uint32_t ahead = 1; ahead <= count_; ++ahead) lines.push_back(access.line + ahead);
  }

 private:
  uint32_t count_;
  bool tagged_;
};

}  // namespace warpsim
