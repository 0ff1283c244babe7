#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cache_access.h"
#include "part.h"

namespace warpsim {

/// Fetches lines before they are asked for, as l1.prefetcher or l2.prefetcher. Each L1 and each
/// slice of L2 has one. The manual is reference/policies.md.
class [[gnu::visibility("default")]] Prefetcher {
 public:
  struct Setup {
    Part& part;
    /// 1 or 2, and the number of its SM or partition.
    uint32_t level = 0;
    uint32_t number = 0;
  };

  struct Outcome {
    /// It did not have to wait for the level below.
    bool hit = false;
    /// It is the first request for a line that was prefetched.
    bool prefetched = false;
  };

  static constexpr size_t kMostLines = 64;

  virtual ~Prefetcher() = default;

  /// For each request that the cache has looked up. Adds at most kMostLines to `lines`, which is
  /// empty. They are numbered as `access.line` is.
  virtual void on_access(const CacheAccess& access, Outcome outcome,
                         std::vector<uint64_t>& lines) = 0;
};

}  // namespace warpsim
