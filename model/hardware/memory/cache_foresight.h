#pragma once

#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/memory/cache_array.h"
#include "hardware/memory/set_index.h"
#include "hardware/protocol/direct_lines.h"
#include "hardware/protocol/target_port.h"

namespace warpsim {

/// Asks the host for what a cache is about to use. See HostCache. The cache's queues call it with
/// what is on its way.
class CacheForesight final : private WindowOpener {
 public:
  /// Of the cache. An L1 has its data in `array`, and a slice of L2 in `memory`.
  struct Works {
    bool is_private;
    bool has_far_copies;
    const TargetPort& port;
    CacheTags& tags;
    const SetIndex& set_of;
    CacheArray& array;
    DirectLines& memory;
  };

  CacheForesight(ClockDomain& domain, const Works& works) : domain_(domain), cache_(works) {}

  /// It must come after the inboxes whose messages it is told of.
  void attend() { domain_.attend_to(static_cast<WindowOpener&>(*this)); }
  /// For a hit at the front of the port, which others are likely to follow.
  void look_ahead() const {
    if (cache_.port.waiting().size() > kRequestsAhead && domain_.host_cache.spills_everything())
      expect_data(cache_.port.waiting()[kRequestsAhead]);
  }

  // These two are for an L1.
  void expect_own_request(const MemoryRequest& request) const {
    cache_.tags.prefetch_set(cache_.set_of(request.line));
  }
  void expect_own_fill(const MemoryRequest& fill) const;

  // The rest are for a slice of L2, as a window opens. It asks first for the sets of all searches,
  // and then for the line in each that it will find or replace.
  void expect_request(const MemoryRequest& request);
  void expect_fill(const MemoryRequest& fill);

 private:
  /// They take about as long as the host's memory does.
  static constexpr size_t kRequestsAhead = 4;

  struct Search {
    size_t set = 0;
    uint64_t tag = 0;
  };

  void expect_data(const MemoryRequest& request) const;
  void expect_search(size_t set, uint64_t tag);
  void open_window(Cycle horizon) override;

  ClockDomain& domain_;
  Works cache_;
  std::vector<Search> searches_;
};

}  // namespace warpsim
