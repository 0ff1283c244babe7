#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "execution/cluster_barrier.h"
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

  /// `cluster_blocks` is 0 if the program does not use its cluster.
  void start(uint32_t warps, uint32_t cluster_blocks = 0);

  /// Acts on a warp that is kPassedBarrier, kAtBarrier or kEnded. Returns the warps that this
  /// takes out of a barrier, until the next call.
  std::span<const Release> notify(uint32_t warp, Warp::Status status,
                                  const BarrierArrival& arrival);

  /// For after notify: what all blocks of the cluster are to hear.
  std::optional<ClusterNews> take_news() { return cluster_.take_news(); }
  /// Returns as notify does.
  std::span<const Release> hear(uint32_t rank, ClusterNews news);

  [[nodiscard]] bool all_ended() const { return live_warps_ == 0; }
  /// Every warp left waits at a barrier of the block that cannot open.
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
  ClusterBarrier cluster_;
};

}  // namespace warpsim
