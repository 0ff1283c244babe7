#pragma once

#include <algorithm>
#include <vector>

#include "check/memory/shadow.h"
#include "check/order/block_order.h"

namespace warpsim {

/// The reads of a block's shared memory since its last barrier, of pages that nothing has written
/// since. Most reads are such. They cannot race unless a write comes before the next barrier, so
/// only then are they entered in the shadow.
class DeferredReads {
 public:
  struct Read {
    Access access;
    LaneMask lanes;
    uint32_t bytes;
    Row offsets;
  };

  DeferredReads(AccessLog& log, Shadow& shadow, const BlockOrder& order)
      : log_(log), shadow_(shadow), order_(order) {}

  /// It keeps up to `room` reads at a time.
  void start(size_t shared_bytes, size_t room);
  /// False if the read must be checked now. Its offsets must lie within bounds.
  bool defer(const Read& read);
  /// For before any write. An asynchronous one is not ordered by the next barrier.
  void note_write(uint32_t offset, bool asynchronous) {
    PageState& page = pages_[offset / Shadow::kPageBytes];
    if (page.is_read) enter_all();
    page.last_write = std::max(page.last_write, asynchronous ? kNever : log_.now());
  }

 private:
  struct PageState {
    Instant last_write = 0;
    bool is_read = false;
  };

  void drop_if_ordered();
  void enter_all();

  AccessLog& log_;
  Shadow& shadow_;
  const BlockOrder& order_;
  std::vector<PageState> pages_;
  std::vector<Read> reads_;
  size_t room_ = 0;
  /// Of the barrier that they follow.
  Instant since_ = 0;
  /// They had to be entered, and so would more be until the next barrier.
  bool has_given_up_ = false;
};

}  // namespace warpsim
