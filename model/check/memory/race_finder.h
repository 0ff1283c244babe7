#pragma once

#include <array>

#include <optional>
#include <vector>

#include "check/memory/shadow.h"
#include "check/order/block_order.h"

namespace warpsim {

/// From where an access sees earlier ones.
struct Standpoint {
  const View& view;
  /// Null for a copy.
  const BlockOrder* block = nullptr;
};

/// Two accesses to a byte, of which one writes, and neither happens before the other.
struct Clash {
  AccessId earlier;
  uint32_t lane;
  /// In its page.
  uint32_t offset;
};

/// Compares an access with those that its cells remember, and lets them remember it.
///
/// A cell forgets an access once a later one follows it and clashes with all that it would. Of
/// concurrent ones of a kind it keeps the two that are furthest apart. Whatever a barrier orders
/// after both, it orders after the others too.
class RaceFinder {
 public:
  RaceFinder(const AccessLog& log, AccessId id, Standpoint from, std::vector<Clash>& clashes)
      : log_(log), id_(id), access_(log[id]), from_(from), clashes_(clashes) {}
  RaceFinder(const RaceFinder&) = delete;
  RaceFinder& operator=(const RaceFinder&) = delete;

  /// The bytes lie in one page.
  void touch(Shadow::Page& page, uint32_t offset, uint32_t bytes, uint32_t lane);
  /// The same for each lane, from `first` bytes after its offset.
  void touch(const std::array<Shadow::Page*, kWarpSize>& pages, const Row& offsets, uint32_t first,
             uint32_t bytes, LaneMask lanes);

  /// Volatile accesses are to clash with each other too.
  bool suspects_volatile = false;
  /// Even cells of one byte may have all slots.
  bool roomy = false;
  /// It is a strong read whose result is used, so the strong writes that it finds are before it.
  bool observes = false;
  /// One of those, of a concurrent command.
  std::optional<Access> heard_from;
  /// The load by which the thread of a compare-and-swap had just read its word.
  std::optional<uint32_t> guess_pc;
  /// The one that it is in. That of a launch has `spans_blocks`.
  Shadow::Crowd crowd = 0;
  bool spans_blocks = false;

 private:
  static constexpr uint32_t kNoSlot = Shadow::kMostSlots;

  /// What becomes of a cell. Its neighbours mostly have the same past, and so the same plan.
  struct Plan {
    /// The slots of the cells that it suits, or 0 if it suits no other.
    uint32_t slots = 0;
    /// What those cells have, whatever the lanes.
    std::array<AccessId, Shadow::kMostSlots> past{};
    /// Slots in which it matters whether the lane is the accessing one, and those in which it is.
    uint32_t by_lane = 0;
    uint32_t own = 0;

    uint32_t forgotten = 0;
    uint32_t slot = kNoSlot;
    bool settles = false;

    template <uint32_t kSlots>
    [[nodiscard]] bool suits(const AccessId* cell, uint32_t lane) const {
      AccessId differences = slots ^ kSlots;
      for (uint32_t i = 0; i < kSlots; ++i) differences |= (cell[i] ^ past[i]) / kWarpSize;
      for (const uint32_t i : Bits(differences == 0 ? by_lane : 0))
        differences |= (lane_of(cell[i]) == lane ? 1 : 0) ^ (own >> i & 1);
      return differences == 0;
    }
    void apply(AccessId* cell, AccessId id) const {
      for (const uint32_t i : Bits(forgotten)) cell[i] = 0;
      if (slot != kNoSlot) cell[slot] = id;
    }
  };
  /// Each has a bit for each slot.
  struct Survey {
    uint32_t free = 0;
    uint32_t before = 0;
    uint32_t peers = 0;
    uint32_t by_lane = 0;
    uint32_t own = 0;
    /// No other cell can have its plan.
    bool is_unique = false;
    /// It has a distant member of the crowd, and something that not all of that could follow.
    bool is_crowded = false;
    bool is_contested = false;
  };

  template <uint32_t kSlots>
  [[nodiscard]] LaneMask touch_by_plan(const std::array<Shadow::Page*, kWarpSize>& pages,
                                       const Row& offsets, uint32_t first, LaneMask lanes) const;
  [[nodiscard]] bool plan_suits(const AccessId* cell, uint32_t slots, uint32_t lane) const;
  void make_plan(Shadow::Page& page, uint32_t offset, uint32_t lane);
  void survey_slot(Survey& survey, uint32_t slot, AccessId id, uint32_t lane, uint32_t offset);
  /// For an access that is not before this one. True if the two clash.
  [[nodiscard]] bool survey_concurrent(Survey& survey, uint32_t slot, const Access& other);
  [[nodiscard]] bool is_in_own_block(const Access& other) const {
    return other.command == access_.command && other.block == access_.block;
  }
  /// The lanes of an access that happen before this one, whichever lane makes that.
  [[nodiscard]] LaneMask lanes_before(const Access& other) const;
  [[nodiscard]] bool is_before_crowd(const Access& other) const;
  [[nodiscard]] bool follows_own(const Access& other) const;
  [[nodiscard]] bool tolerates(const Access& other) const;
  [[nodiscard]] uint32_t choose_among_peers(const AccessId* cell, uint32_t peers) const;
  [[nodiscard]] uint32_t choose_victim(const AccessId* cell, uint32_t slots, uint32_t before) const;

  const AccessLog& log_;
  AccessId id_;
  Access access_;
  Standpoint from_;
  std::vector<Clash>& clashes_;
  /// Two, since lanes that share an address find it changed, and the next address as it was.
  std::array<Plan, 2> plans_;
  Plan* plan_ = plans_.data();
  Plan* last_plan_ = plan_ + 1;
};

}  // namespace warpsim
