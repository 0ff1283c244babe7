#pragma once

#include <utility>

#include "execution/sectors.h"
#include "hardware/memory/cache_tags.h"
#include "support/pool.h"

namespace warpsim {

/// The requests that wait on lines that are filling. Only reads overtake one another.
class LineWaiters {
 public:
  using Line = CacheTags::Line;

  /// With `answers_nearby`, the requests' notes are of the cache's own clock domain.
  explicit LineWaiters(bool answers_nearby) : answers_nearby_(answers_nearby) {}

  void add(Line& line, const MemoryRequest& request) {
    Waiter& waiter = pool_.take();
    waiter.leads[1] = answers_nearby_ ? request.note : nullptr;
    waiter.request = request;
    line.update_waits = line.update_waits || request.updates();
    link(line, waiter);
  }

  /// Calls `serve` with each that can go now, the oldest first, and keeps the rest.
  template <class Serve>
  void release(Line& line, Serve serve) {
    Trail oldest_first;
    while (Waiter* waiter = unlink(line)) link(oldest_first, *waiter);
    line.update_waits = false;
    while (Waiter* waiter = unlink(oldest_first)) {
      MemoryRequest& request = waiter->request;
      const bool overtakes =
          line.leads[0].address() != nullptr && (line.update_waits || request.updates());
      if (!overtakes && without(request.needed(), line.valid) == 0) {
        serve(request);
        pool_.give_back(*waiter);
      } else {
        line.update_waits = line.update_waits || request.updates();
        link(line, *waiter);
      }
    }
  }

 private:
  /// A line's first lead is to its newest waiter, and each waiter's to the one before.
  struct Waiter : Trail {
    MemoryRequest request;
  };

  static void link(Trail& head, Waiter& waiter) {
    waiter.leads[0] = std::exchange(head.leads[0], &waiter);
  }
  static Waiter* unlink(Trail& head) {
    auto* first = static_cast<Waiter*>(head.leads[0].record());
    if (first != nullptr) head.leads[0] = first->leads[0];
    return first;
  }

  bool answers_nearby_;
  Pool<Waiter> pool_;
};

}  // namespace warpsim
