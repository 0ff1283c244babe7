#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "isa/warp.h"

namespace warpsim {

/// Room for one block on an SM: its warps, their local memory and its barriers. It serves one block
/// of the grid after another.
class Block {
 public:
  /// `first` is the place of warp 0, less local memory. The other warps follow it in slots and,
  /// `register_stride` rows apart, in registers.
  Block(const Launch& launch, WarpPlace first, size_t register_stride);

  void start(uint64_t index_in_grid);

  [[nodiscard]] std::span<Warp> warps() { return warps_; }
  [[nodiscard]] std::span<const Warp> warps() const { return warps_; }

  /// Acts on a warp that is kPassedBarrier, kAtBarrier or kEnded. Returns the warps that this
  /// takes out of a barrier, until the next call.
  std::span<Warp* const> notify(Warp& warp, Warp::Status status);

  [[nodiscard]] bool ended() const { return live_warps_ == 0; }
  /// Every warp left waits at a barrier that cannot open.
  [[nodiscard]] bool deadlocked() const { return !ended() && waiting_warps_ == live_warps_; }
  /// No warp can get anywhere unless another block does something.
  [[nodiscard]] bool livelocked() const;

 private:
  struct Barrier {
    BarrierArrival totals;
    uint32_t arrived = 0;
    std::vector<Warp*> waiting;
  };

  void open_if_complete(Barrier& barrier);

  const Launch* launch_;
  uint8_t* shared_;
  /// From calloc, so that a deep stack costs only the pages that it touches.
  std::unique_ptr<uint8_t, decltype(&std::free)> local_{nullptr, &std::free};
  std::vector<Warp> warps_;
  std::array<Barrier, kBarriersPerBlock> barriers_;
  std::vector<Warp*> released_;
  uint32_t live_warps_ = 0;
  uint32_t waiting_warps_ = 0;
};

}  // namespace warpsim
