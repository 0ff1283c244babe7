#pragma once

#include <bit>
#include <cstdint>

namespace warpsim {

/// Notices that a warp keeps returning to one state, by Brent's method on a sample of its backward
/// branches. `events` is Activity::events: whenever that moves, the search starts again.
class LoopDetector {
 public:
  /// Call at each backward branch.
  bool wants_sample(uint64_t events) {
    if (events != events_) *this = LoopDetector{events};
    return ++branches_ % kBranchesPerSample == 0;
  }

  void sample(uint64_t state) {
    if (state == saved_state_) ++repeats_;
    if (std::has_single_bit(branches_ / kBranchesPerSample)) {
      if (state != saved_state_) repeats_ = 0;
      saved_state_ = state;
    }
  }

  /// Several repeats are asked for, since a store may still have been on its way during the first.
  [[nodiscard]] bool repeats_since(uint64_t events) const {
    return events == events_ && repeats_ >= 3;
  }

  explicit LoopDetector(uint64_t events = 0) : events_(events) {}

 private:
  static constexpr uint64_t kBranchesPerSample = 128;

  uint64_t events_;
  uint64_t branches_ = 0;
  uint64_t saved_state_ = 0;
  uint64_t repeats_ = 0;
};

}  // namespace warpsim
