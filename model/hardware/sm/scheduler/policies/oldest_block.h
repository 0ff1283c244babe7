#pragma once

#include <algorithm>
#include <array>

#include "config/gpu_config.h"
#include "hardware/sm/scheduler/policies/turns.h"

namespace warpsim {

/// The oldest block that has a ready warp goes first, and its warps take turns. Blocks therefore
/// drift apart, and one computes while another waits at its barrier.
class OldestBlock final : public SchedulingPolicy {
 public:
  explicit OldestBlock(const SmConfig& /*config*/) {}

  uint32_t pick(WarpMask ready, WarpMask held_up) override {
    Block* block = &block_of(lowest(ready));
    while ((ready & block->older) != 0) block = &block_of(lowest(ready & block->older));
    return block->turns.pick(ready & block->warps, held_up & block->warps);
  }

  void on_start(uint32_t warp, uint64_t block) override {
    if (youngest_ == nullptr || indices_[place_of(*youngest_)] != block) {
      youngest_ = &*std::ranges::find(blocks_, 0, &Block::warps);
      *youngest_ = {.older = live_};
      indices_[place_of(*youngest_)] = block;
    }
    places_[warp] = place_of(*youngest_);
    youngest_->warps |= warp_bit(warp);
    live_ |= warp_bit(warp);
  }

  void on_end(uint32_t warp) override {
    live_ &= ~warp_bit(warp);
    block_of(warp).warps &= live_;
    youngest_ = nullptr;
    for (const uint32_t other : Bits(live_)) {
      Block& block = block_of(other);
      block.older &= live_;
      if ((block.older | block.warps) == live_) youngest_ = &block;
    }
  }

 private:
  struct Block {
    WarpMask warps = 0;
    /// The warps of all older blocks.
    WarpMask older = 0;
    RoundRobin turns{};
  };

  Block& block_of(uint32_t warp) { return blocks_[places_[warp]]; }
  uint8_t place_of(const Block& block) { return static_cast<uint8_t>(&block - blocks_.data()); }

  WarpMask live_ = 0;
  Block* youngest_ = nullptr;
  /// By warp.
  std::array<uint8_t, kMaxWarpsPerScheduler> places_{};
  /// By place.
  std::array<Block, kMaxWarpsPerScheduler> blocks_;
  std::array<uint64_t, kMaxWarpsPerScheduler> indices_{};
};

}  // namespace warpsim
