#pragma once

#include "hardware/memory/cache_fills.h"

namespace warpsim {

/// On a chip in two parts, each keeps copies of the lines that it has used of the other's slices.
/// Copies flow both ways alike, so the model keeps each in the set of its own line: it takes a way
/// there as it would on the other side, and saves its readers the crossing.
class FarCopies {
 public:
  using Line = CacheTags::Line;

  FarCopies(CacheTags& tags, CacheFills& fills, const CacheConfig& config)
      : tags_(tags), fills_(fills), config_(config) {}

  static uint64_t tag_of(uint64_t line) { return line | 1; }

  /// The copy that can serve the request, or null. `home` is the line itself, if the cache has it.
  Line* find(const MemoryRequest& request, size_t set, const Line* home);
  /// For a request that the line itself has served.
  void keep_true(const MemoryRequest& request, const Line& home);
  void forget(uint64_t line, size_t set);

 private:
  CacheTags& tags_;
  CacheFills& fills_;
  const CacheConfig& config_;
};

}  // namespace warpsim
