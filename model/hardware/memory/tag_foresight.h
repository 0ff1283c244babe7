#pragma once

#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/memory/cache_tags.h"

namespace warpsim {

/// Asks the host for what a window's searches of a large cache will read: first for all of their
/// sets, and then for the line in each that it will find or replace.
class TagForesight final : private WindowOpener {
 public:
  explicit TagForesight(CacheTags& tags) : tags_(tags) {}

  /// It must come after the inboxes whose messages it is told of.
  void attend(ClockDomain& domain) { domain.attend_to(static_cast<WindowOpener&>(*this)); }

  void expect(size_t set, uint64_t tag) {
    tags_.prefetch_set(set);
    searches_.push_back({set, tag});
  }

 private:
  struct Search {
    size_t set = 0;
    uint64_t tag = 0;
  };

  void open_window(Cycle /*horizon*/) override {
    for (const Search& search : searches_) prefetch(tags_.likely_line(search.set, search.tag));
    searches_.clear();
  }

  CacheTags& tags_;
  std::vector<Search> searches_;
};

}  // namespace warpsim
