#pragma once

#include <algorithm>
#include <tuple>

#include "warpsim/dram_scheduler.h"

namespace warpsim {

class OldestFirst final : public DramScheduler {
 public:
  size_t pick(std::span<const Request> /*queue*/, uint64_t /*now*/) override { return 0; }
};

/// Reads hold up warps and writes do not. So writes wait until they fill three quarters of the
/// queue, and then drain to a quarter. Within each kind the order is that of fr_fcfs.
class ReadsFirst final : public DramScheduler {
 public:
  explicit ReadsFirst(uint32_t queue_entries) : entries_(queue_entries) {}

  size_t pick(std::span<const Request> queue, uint64_t /*now*/) override {
    const int64_t writes = std::ranges::count(queue, true, &Request::write);
    draining_ = draining_ ? 4 * writes > entries_ : 4 * writes >= 3 * entries_;
    const auto best = std::ranges::min_element(queue, {}, [this](const Request& request) {
      return std::tuple(request.write != draining_, !request.row_open, request.start);
    });
    return static_cast<size_t>(best - queue.begin());
  }

 private:
  int64_t entries_;
  bool draining_ = false;
};

}  // namespace warpsim
