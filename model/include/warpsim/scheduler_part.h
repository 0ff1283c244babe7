#pragma once

#include <span>

#include "instruction_info.h"
#include "module_part.h"
#include "policy.h"

namespace warpsim {

/// An issue slot to fill, or news of a warp. News must be answered with TLM_COMPLETED.
struct [[gnu::visibility("default")]] IssueRequest : PartRequest {
  enum class Kind : uint8_t {
    /// The part sets `warp`, or leaves the slot idle. After a late answer that warp issues from
    /// `result_cycle` on, and no other slot is offered meanwhile.
    kSlot,
    /// The SM has been idle, and has no warps.
    kReset,
    /// The oldest comes first.
    kWarpStarted,
    kWarpEnded,
    kWaitChanged,
  };
  static constexpr uint32_t kNoWarp = ~uint32_t{0};

  Kind kind{};
  uint32_t warp = kNoWarp;
  // Of a slot, as in SchedulingPolicy::pick.
  WarpMask ready = 0;
  WarpMask held_up = 0;
  /// By warp. It is true of those two, in the first call.
  std::span<const InstructionInfo> next_instructions{};
  /// Of kWarpStarted: its block's index in the grid.
  uint64_t block = 0;
  /// Of kWaitChanged.
  SchedulingPolicy::LongWait wait{};
};

/// Decides what one scheduler issues in each slot. The warps' state stays in warpsim.
class [[gnu::visibility("default")]] SchedulerPart : public ModulePart<IssueRequest> {
 public:
  struct Setup {
    Part& part;
    const sc_core::sc_module_name& name;
    PartClock& clock;
    uint32_t sm = 0;
    uint32_t scheduler = 0;
    uint32_t issue_interval_cycles = 0;
  };

 protected:
  explicit SchedulerPart(const Setup& setup) : ModulePart(setup.name) {}
};

}  // namespace warpsim
