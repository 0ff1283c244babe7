#pragma once

#include <algorithm>

#include "warpsim/block_placement.h"

namespace warpsim {

/// The SM with the fewest warps. It differs from round robin when blocks end unevenly.
class LeastLoaded final : public BlockPlacement {
 public:
  uint32_t place(const Block& /*block*/, std::span<const Room> rooms, uint64_t /*cycle*/) override {
    return std::ranges::min_element(rooms, {}, &Room::warps)->sm;
  }
};

/// Fills one SM before the next, so that a small grid leaves the others idle.
class PackedPlacement final : public BlockPlacement {
 public:
  uint32_t place(const Block& /*block*/, std::span<const Room> rooms, uint64_t /*cycle*/) override {
    return std::ranges::min_element(rooms, {}, &Room::sm)->sm;
  }
};

/// An odd block joins the one before it where there is room, so that neighbours share an L1.
class PairedPlacement final : public BlockPlacement {
 public:
  uint32_t place(const Block& block, std::span<const Room> rooms, uint64_t /*cycle*/) override {
    const bool joins = block.index % 2 == 1 && std::ranges::count(rooms, last_sm_, &Room::sm) != 0;
    if (!joins) last_sm_ = rooms.front().sm;
    return last_sm_;
  }

 private:
  uint32_t last_sm_ = 0;
};

}  // namespace warpsim
