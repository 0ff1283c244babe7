#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "execution/warp.h"

namespace warpsim {

/// The barriers of one block, which know its warps by their index in it.
class Barriers {
 public:
  struct Release {
    uint32_t warp = 0;
    /// Of all warps that were there.
    BarrierArrival totals;
  };

  void start(uint32_t warps);

  /// Acts on a warp that is kPassedBarrier, kAtBarrier or kEnded. Returns the warps that this
  /// takes out of a barrier, until the next call.
  std::span<const Release> notify(uint32_t warp, Warp::Status status,
                                  const BarrierArrival& arrival);

  [[nodiscard]] bool all_ended() const { return live_warps_ == 0; }
  /// Every warp left waits at a barrier that cannot open.
  [[nodiscard]] bool deadlocked() const { return !all_ended() && waiting_warps_ == live_warps_; }

 private:
  struct Barrier {
    BarrierArrival totals;
    uint32_t arrived = 0;
    std::vector<uint32_t> waiting;
  };

  void open_if_complete(Barrier& barrier);

  uint32_t live_warps_ = 0;
  uint32_t waiting_warps_ = 0;
  /// As many as have been used.
  std::vector<Barrier> barriers_;
  std::vector<Release> released_;
};

}  // namespace warpsim
