#pragma once

#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/memory/cache_array.h"
#include "hardware/memory/set_index.h"
#include "hardware/protocol/direct_lines.h"

namespace warpsim {

/// Asks the host for what a cache is about to use. See HostCache. The cache's queues call it with
/// what is on its way.
class CacheForesight final : private WindowOpener {
 public:
  CacheForesight(ClockDomain& domain, const CacheConfig& config, CacheTags& tags,
                 const SetIndex& set_of)
      : domain_(domain), has_far_copies_(config.far_cycles != 0), tags_(tags), set_of_(set_of) {}

  // These two are for an L1.
  void expect_own_request(const MemoryRequest& request) const {
    tags_.prefetch_set(set_of_(request.line));
  }
  void expect_own_fill(const MemoryRequest& fill, CacheArray& array) const;

  // The rest are for a slice of L2, as a window opens. It asks first for the sets of all searches,
  // and then for the line in each that it will find or replace.
  /// It must come after the inboxes whose messages it is told of.
  void attend() { domain_.attend_to(static_cast<WindowOpener&>(*this)); }
  void expect_request(const MemoryRequest& request, DirectLines& memory);
  void expect_fill(const MemoryRequest& fill);

 private:
  struct Search {
    size_t set = 0;
    uint64_t tag = 0;
  };

  void expect_search(size_t set, uint64_t tag);
  void open_window(Cycle horizon) override;

  ClockDomain& domain_;
  bool has_far_copies_;
  CacheTags& tags_;
  const SetIndex& set_of_;
  std::vector<Search> searches_;
};

}  // namespace warpsim
