#pragma once

#include <vector>

#include "config/gpu_config.h"
#include "hardware/sm/scheduler/policies/turns.h"

namespace warpsim {

/// Round robin over a few active warps. One that meets a long wait gives its place to the warp that
/// has queued longest, so groups of warps reach their loads at different times.
class TwoLevel final : public SchedulingPolicy {
 public:
  explicit TwoLevel(const SmConfig& config) : places_(config.two_level_active_warps) {
    set_eligible(0);
  }

  uint32_t pick(WarpMask ready, WarpMask /*held_up*/) override {
    last_ = next_in_turn(ready, last_);
    // Active warps that spin on a flag must not keep out the one that sets it.
    if (++picks_ % kPicksPerSwap == 0) {
      leave(last_);
      join(last_);
    }
    return last_;
  }

  void on_start(uint32_t warp, uint64_t /*block*/) override { join(warp); }
  void on_end(uint32_t warp) override { leave(warp); }
  void on_long_wait(uint32_t warp, LongWait wait) override {
    wait == LongWait::kNone ? join(warp) : leave(warp);
  }

 private:
  static constexpr uint32_t kPicksPerSwap = 1024;

  void join(uint32_t warp) {
    queue_.push_back(warp);
    fill_places();
  }

  void leave(uint32_t warp) {
    set_eligible(eligible() & ~warp_bit(warp));
    std::erase(queue_, warp);
    fill_places();
  }

  void fill_places() {
    while (!queue_.empty() && count_of(eligible()) < places_) {
      set_eligible(eligible() | warp_bit(queue_.front()));
      queue_.erase(queue_.begin());
    }
  }

  uint32_t places_;
  std::vector<uint32_t> queue_;
  uint32_t last_ = kMaxWarpsPerScheduler - 1;
  uint32_t picks_ = 0;
};

}  // namespace warpsim
