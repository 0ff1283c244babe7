#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "config/gpu_config.h"
#include "hardware/sm/scheduler/policies/turns.h"

namespace warpsim {

/// The oldest block that has a ready warp goes first, and its warps take turns. Blocks therefore
/// drift apart, and one computes while another waits at its barrier.
class OldestBlock final : public SchedulingPolicy {
 public:
  explicit OldestBlock(const SmConfig& /*config*/) {}

  uint32_t pick(WarpMask ready, WarpMask held_up) override {
    Block* block = by_age_.data();
    while ((block->warps & ready) == 0) ++block;
    return block->turns.pick(ready & block->warps, held_up & block->warps);
  }

  void on_start(uint32_t warp, uint64_t block) override {
    if (count_ == 0 || by_age_[count_ - 1].index != block) by_age_[count_++] = {.index = block};
    by_age_[count_ - 1].warps |= warp_bit(warp);
  }

  void on_end(uint32_t warp) override {
    const std::span blocks(by_age_.data(), count_);
    for (Block& block : blocks) block.warps &= ~warp_bit(warp);
    const auto is_empty = [](const Block& block) { return block.warps == 0; };
    count_ -=
        static_cast<size_t>(blocks.end() - std::remove_if(blocks.begin(), blocks.end(), is_empty));
  }

 private:
  struct Block {
    WarpMask warps = 0;
    RoundRobin turns{};
    uint64_t index = 0;
  };

  size_t count_ = 0;
  std::array<Block, kMaxWarpsPerScheduler> by_age_;
};

}  // namespace warpsim
