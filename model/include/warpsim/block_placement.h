#pragma once

#include <cstdint>
#include <span>

#include "part.h"

namespace warpsim {

/// Chooses the SM of each block, as launch.placement. A chip has one. The manual is
/// reference/policies.md.
class [[gnu::visibility("default")]] BlockPlacement {
 public:
  struct Setup {
    Part& part;
    uint32_t sms = 0;
    /// SM i is in TPC i / sms_per_tpc.
    uint32_t sms_per_tpc = 0;
  };

  struct Block {
    /// Grids are numbered from 1, as they start.
    uint64_t grid = 0;
    /// In its grid, with x varying fastest. Blocks are placed in this order.
    uint64_t index = 0;
    uint64_t blocks_in_grid = 0;
    uint32_t grid_x = 0;
    uint32_t grid_y = 0;
    /// No block of the chip is running, or the grid is cooperative.
    bool must_start = false;
  };

  /// An SM that has room for the block, and what it holds already.
  struct Room {
    uint32_t sm = 0;
    uint32_t blocks = 0;
    uint32_t warps = 0;
  };

  static constexpr uint32_t kWait = ~uint32_t{0};

  virtual ~BlockPlacement() = default;

  /// Returns the SM of one of `rooms`, which is not empty and is in round-robin order. Unless the
  /// block must start it may return kWait, and is asked again when a block ends or a grid starts.
  virtual uint32_t place(const Block& block, std::span<const Room> rooms, uint64_t cycle) = 0;

  virtual void on_block_end(uint64_t /*grid*/, uint32_t /*sm*/, uint64_t /*cycle*/) {}
};

}  // namespace warpsim
