#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace warpsim {

/// What a block tells every block of its cluster, itself included.
enum class ClusterNews : uint8_t { kArrived, kExited };

/// One block's side of barrier.cluster. A phase ends when each block has arrived or exited, and a
/// block arrives when each of its warps has.
class ClusterBarrier {
 public:
  /// With no `blocks`, it has no news.
  void start(uint32_t blocks, uint64_t warps) {
    heard_.assign(blocks, 0);
    live_ = warps;
    arrived_ = waiting_ = phases_ = 0;
    told_ = false;
  }

  // These take a warp's bit.
  void arrive(uint64_t warp) { arrived_ |= warp; }
  void end(uint64_t warp) { live_ &= ~warp; }
  /// False if the phase in which it arrived is over.
  bool must_wait(uint64_t warp) {
    waiting_ |= arrived_ & warp;
    return (arrived_ & warp) != 0;
  }

  /// For after any of those.
  std::optional<ClusterNews> take_news() {
    if (heard_.empty()) return std::nullopt;
    if (live_ == 0) return ClusterNews::kExited;
    if ((live_ & ~arrived_) != 0 || std::exchange(told_, true)) return std::nullopt;
    return ClusterNews::kArrived;
  }

  /// Returns the warps whose wait this ends.
  uint64_t hear(uint32_t rank, ClusterNews news) {
    heard_[rank] = news == ClusterNews::kArrived ? heard_[rank] + 1 : UINT64_MAX;
    if (std::ranges::min(heard_) <= phases_) return 0;
    ++phases_;
    arrived_ = 0;
    told_ = false;
    return std::exchange(waiting_, 0);
  }

 private:
  /// By rank, how often that block has arrived.
  std::vector<uint64_t> heard_;
  uint64_t phases_ = 0;
  uint64_t live_ = 0;
  uint64_t arrived_ = 0;
  uint64_t waiting_ = 0;
  bool told_ = false;
};

}  // namespace warpsim
