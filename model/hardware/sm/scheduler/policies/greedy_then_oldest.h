#pragma once

#include <algorithm>
#include <vector>

#include "config/gpu_config.h"
#include "isa/lanes.h"
#include "warpsim/policy.h"

namespace warpsim {

/// One warp issues for as long as it can, and then the oldest that is ready.
class GreedyThenOldest final : public SchedulingPolicy {
 public:
  explicit GreedyThenOldest(const SmConfig& /*config*/) {}

  uint32_t pick(WarpMask ready, WarpMask /*held_up*/) override {
    if ((ready & greedy_) == 0) {
      const auto is_ready = [ready](uint32_t warp) { return (ready & warp_bit(warp)) != 0; };
      greedy_ = warp_bit(*std::find_if(by_age_.begin(), by_age_.end(), is_ready));
    }
    return lowest(greedy_);
  }

  void on_start(uint32_t warp, uint64_t /*block*/) override { by_age_.push_back(warp); }

  void on_end(uint32_t warp) override {
    std::erase(by_age_, warp);
    greedy_ &= ~warp_bit(warp);
  }

 private:
  std::vector<uint32_t> by_age_;
  WarpMask greedy_ = 0;
};

}  // namespace warpsim
