#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "isa/lanes.h"
#include "warpsim/policy.h"

namespace warpsim {

/// The cycles at which sleeping warps become ready, so that no warp is ever polled. Its owner must
/// take() in each cycle that next_from() names.
class TimingWheel {
 public:
  void clear() {
    for (const uint32_t bucket : Bits(std::exchange(occupied_, 0))) buckets_[bucket] = 0;
    far_.clear();
    first_far_ = kNever;
  }

  /// `cycle` is later than `now`.
  void insert(WarpMask warp, Cycle cycle, Cycle now) {
    if (cycle - now >= kBuckets) [[unlikely]] {
      insert_far(warp, cycle);
      return;
    }
    buckets_[cycle % kBuckets] |= warp;
    occupied_ |= uint64_t{1} << cycle % kBuckets;
  }

  /// Returns the warps that are due.
  WarpMask take(Cycle cycle) {
    occupied_ &= ~(uint64_t{1} << cycle % kBuckets);
    const WarpMask due = std::exchange(buckets_[cycle % kBuckets], 0);
    return cycle < first_far_ ? due : due | take_far(cycle);
  }

  /// No warp is due before `earliest`. kNever if the wheel is empty.
  [[nodiscard]] Cycle next_from(Cycle earliest) const {
    if (occupied_ == 0) return first_far_;
    const uint32_t ahead = lowest(std::rotr(occupied_, static_cast<int>(earliest % kBuckets)));
    return std::min(earliest + ahead, first_far_);
  }

 private:
  static constexpr uint64_t kBuckets = 64;

  [[gnu::noinline]] void insert_far(WarpMask warp, Cycle cycle) {
    far_.emplace_back(cycle, warp);
    first_far_ = std::min(first_far_, cycle);
  }

  /// Those that have come within reach move to the buckets.
  [[gnu::noinline]] WarpMask take_far(Cycle now) {
    WarpMask due = 0;
    first_far_ = kNever;
    std::erase_if(far_, [&](const std::pair<Cycle, WarpMask>& sleeper) {
      const auto [cycle, warp] = sleeper;
      const bool near = cycle - now < kBuckets;
      if (cycle == now) due |= warp;
      if (near && cycle != now) insert(warp, cycle, now);
      if (!near) first_far_ = std::min(first_far_, cycle);
      return near;
    });
    return due;
  }

  uint64_t occupied_ = 0;
  Cycle first_far_ = kNever;
  /// Those beyond the buckets' reach.
  std::vector<std::pair<Cycle, WarpMask>> far_;
  std::array<WarpMask, kBuckets> buckets_{};
};

}  // namespace warpsim
