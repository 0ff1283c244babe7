#pragma once

#include "hardware/sm/scheduler/issue_path.h"
#include "hardware/sm/scheduler/issue_slots.h"

// The slots since a scheduler's last issue were idle because the warp that now issues, the first to
// get through, could not. These charge each of them to what held that warp up.
namespace warpsim {

/// For a warp in IssuePath::blaming: the slots before `end` go to the instruction that it blames.
[[gnu::noinline, gnu::flatten]] void charge_blamed_wait(IssueSlots& slots, IssuePath& path,
                                                        const WarpState& state, Cycle end);

/// Where only its operands and one unit can have held it up.
inline void charge_simply(IssueSlots& slots, IssuePath& path, const WarpState& state, WarpMask bit,
                          Cycle slot) {
  if ((path.blaming & bit) != 0) [[unlikely]]
    charge_blamed_wait(slots, path, state, state.wait.cycle());
  slots.charge_both(state, slot, route_of(state.next->unit).busy);
}

/// Where the policy, the register file or a second unit can have too. From `another_ready` on, the
/// policy was holding back a warp that was ready.
void charge_in_detail(IssueSlots& slots, IssuePath& path, const WarpState& state,
                      Cycle another_ready, Cycle slot);

}  // namespace warpsim
