#pragma once

#include <array>
#include <cstring>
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

  /// The bytes lie in one page.
  void touch(Shadow::Page& page, uint32_t offset, uint32_t bytes, uint32_t lane) {
    page.fit(offset, bytes);
    for (const uint32_t end = offset + bytes; offset < end; offset += page.cell_bytes()) {
      const Key key = key_of(page.cell(offset), page.slots(), lane);
      if (key != plan_.key) make_plan(page, offset, lane, key);
      AccessId* cell = page.cell(offset);
      for (const uint32_t slot : Bits(plan_.forgotten)) cell[slot] = 0;
      if (plan_.slot != kNoSlot) cell[plan_.slot] = id_ + lane;
    }
  }

  /// The lanes of an access that happen before this one, whichever lane makes that.
  [[nodiscard]] LaneMask lanes_before(const Access& other) const;

  /// Volatile accesses are to clash with each other too.
  bool suspects_volatile = false;
  /// Even cells of one byte may have all slots.
  bool roomy = false;
  /// It is a strong read whose result is used, so the strong writes that it finds are before it.
  bool observes = false;
  /// One of those, of a concurrent command.
  std::optional<Access> heard_from;

 private:
  static constexpr uint32_t kNoSlot = Shadow::kMostSlots;

  /// All of a cell that decides what becomes of it: its accesses, and which are the lane's own.
  using Key = std::array<AccessId, Shadow::kMostSlots>;
  /// Neighbouring cells mostly have the same past, and so the same plan.
  struct Plan {
    /// No cell has this one.
    Key key{kWarpSize - 1};
    uint32_t forgotten = 0;
    uint32_t slot = kNoSlot;
  };
  /// Each has a bit for each slot.
  struct Survey {
    uint32_t free = 0;
    uint32_t before = 0;
    uint32_t peers = 0;
    bool by_lane = false;
  };

  static Key key_of(const AccessId* cell, uint32_t slots, uint32_t lane) {
    static constexpr std::array<AccessId, 2 * size_t{Shadow::kMostSlots}> kMasks{~0U, ~0U, ~0U,
                                                                                 ~0U};
    const AccessId* masks = &kMasks[Shadow::kMostSlots - slots];
    Key key;
    for (size_t i = 0; i < key.size(); ++i) {
      const AccessId own = lane_of(cell[i]) == lane && cell[i] != 0 ? 1 : 0;
      // The 2 tells an empty slot from none.
      key[i] = ((cell[i] & ~(kWarpSize - 1)) | own | 2) & masks[i];
    }
    return key;
  }

  void make_plan(Shadow::Page& page, uint32_t offset, uint32_t lane, const Key& key);
  void survey_slot(Survey& survey, uint32_t slot, AccessId id, uint32_t lane, uint32_t offset);
  [[nodiscard]] bool is_in_own_block(const Access& other) const {
    return other.command == access_.command && other.block == access_.block;
  }
  [[nodiscard]] bool follows_own(const Access& other) const;
  [[nodiscard]] bool tolerates(const Access& other) const;
  [[nodiscard]] uint32_t choose_among_peers(const AccessId* cell, uint32_t peers) const;
  [[nodiscard]] uint32_t choose_victim(const AccessId* cell, uint32_t slots, uint32_t before) const;

  const AccessLog& log_;
  AccessId id_;
  Access access_;
  Standpoint from_;
  std::vector<Clash>& clashes_;
  Plan plan_;
};

}  // namespace warpsim
