#pragma once

#include <cstdint>
#include <span>

#include "cache_access.h"
#include "part.h"

namespace warpsim {

/// Chooses what a cache keeps, as l1.policy or l2.policy. Each L1 and each slice of L2 has one.
/// What it does not override is as under lru. The manual is reference/policies.md.
class [[gnu::visibility("default")]] CachePolicy {
 public:
  struct Setup {
    Part& part;
    /// 1 or 2, and the number of its SM or partition.
    uint32_t level = 0;
    uint32_t number = 0;
    uint32_t sets = 0;
    uint32_t ways = 0;
  };

  /// A line that may be replaced.
  struct Candidate {
    uint32_t way = 0;
    uint64_t line = 0;
    bool dirty = false;
  };

  virtual ~CachePolicy() = default;

  /// Asked once for a read whose line is absent. True sends it past the cache, to take no way.
  virtual bool bypass(const CacheAccess& /*access*/, uint32_t /*set*/) { return false; }

  /// Asked when a set has no empty way. Returns the way of one of `candidates`, which is not empty
  /// and is in the order that lru would replace them.
  virtual uint32_t victim(uint32_t /*set*/, std::span<const Candidate> candidates) {
    return candidates.front().way;
  }

  /// A way has been given to a line. What it held before may have gone without notice.
  virtual void on_insert(const CacheAccess& /*access*/, uint32_t /*set*/, uint32_t /*way*/) {}
  /// A request found its line, though perhaps not yet its data.
  virtual void on_reuse(const CacheAccess& /*access*/, uint32_t /*set*/, uint32_t /*way*/) {}
};

}  // namespace warpsim
