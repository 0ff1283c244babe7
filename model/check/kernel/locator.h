#pragma once

#include "check/kernel/grid_state.h"

namespace warpsim {

/// The lanes of an access that stay within bounds, by the memory that they reach.
struct Located {
  LaneMask global = 0;
  LaneMask shared = 0;
  LaneMask local = 0;
  /// Those of the shared ones that are in another block.
  LaneMask remote = 0;
  /// Those of the global ones that the host may have written unseen.
  LaneMask host_visible = 0;
  /// A constant counts as global, and a shared address has its block's rank.
  std::array<uint64_t, kWarpSize> addresses;
  /// For global and shared lanes, with the place in each.
  std::array<Shadow::Page*, kWarpSize> pages;
  Row offsets;

  [[nodiscard]] LaneMask shadowed() const { return global | shared; }
  [[nodiscard]] Space space_of(uint32_t lane) const {
    return (global & lane_bit(lane)) != 0   ? Space::kGlobal
           : (shared & lane_bit(lane)) != 0 ? Space::kShared
                                            : Space::kLocal;
  }
};

/// Finds what the addresses of one instruction point at, and reports those that stray.
class Locator {
 public:
  /// `pointer` is that of the register from which they come.
  Locator(CheckedGrid& grid, const WarpStep& step, const Pointer& pointer, bool writes)
      : grid_(grid), step_(step), pointer_(pointer), writes_(writes) {}

  /// Whether all lanes of a shared access lie in the variable that they were made from.
  [[nodiscard]] bool is_plainly_within(LaneMask lanes, uint32_t bytes) const;
  /// By the instruction's own address. Only its first `bytes` count.
  void locate(LaneMask lanes, uint32_t bytes, Located& located);
  // These add one lane, unless it strays.
  void add_global(uint32_t lane, uint64_t address, uint32_t bytes, Located& located) {
    if (object_ == nullptr || !object_->holds(address, bytes)) [[unlikely]] {
      if (!find_object(lane, address, bytes)) return;
    }
    const uint64_t offset = object_->offset_of(address);
    located.global |= lane_bit(lane);
    if (object_->is.host_visible) located.host_visible |= lane_bit(lane);
    located.addresses[lane] = address;
    located.pages[lane] = &object_->shadow.page(offset);
    located.offsets[lane] = offset % Shadow::kPageBytes;
  }
  void add_shared(uint32_t lane, uint32_t address, uint32_t bytes, Located& located);

  /// Whether it has reported any.
  bool strayed = false;

 private:
  void locate_shared_at_once(LaneMask lanes, Located& located);
  LaneMask locate_in_same_page(LaneMask lanes, uint32_t bytes, Located& located) const;
  void add_lane(uint32_t lane, Space space, uint64_t address, uint32_t bytes, Located& located);
  bool find_object(uint32_t lane, uint64_t address, uint32_t bytes);
  bool is_in_variable(uint32_t lane, Space space, uint32_t offset, uint32_t bytes);
  template <class Describe>
  void report(CheckFinding::Kind kind, uint32_t lane, uint32_t bytes, Describe describe);

  CheckedGrid& grid_;
  const WarpStep& step_;
  Pointer pointer_;
  bool writes_;
  /// The last that a lane was in.
  TrackedObject* object_ = nullptr;
  const PointedVariable* variable_ = nullptr;
};

}  // namespace warpsim
