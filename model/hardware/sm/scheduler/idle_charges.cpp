#include "hardware/sm/scheduler/idle_charges.h"

#include <algorithm>

namespace warpsim {

void charge_blamed_wait(IssueSlots& slots, IssuePath& path, const WarpState& state, Cycle end) {
  slots.charge_until(end, state.wait.cause(), state, path.pc_to_blame(state));
  path.settle_blame(state);
}

void charge_in_detail(IssueSlots& slots, IssuePath& path, const WarpState& state,
                      Cycle another_ready, Cycle slot) {
  const Cycle undelayed = std::min(
      path.delays.without_for_result(state.index, state.wait.cycle(), slots.grid), another_ready);
  if ((path.blaming & state.bit()) != 0) charge_blamed_wait(slots, path, state, undelayed);
  const auto charge_until = [&](Cycle end, Stall cause) {
    slots.charge_until(end, cause, state, state.warp.pc());
  };
  charge_until(undelayed, state.wait.cause());
  charge_until(another_ready, Stall::kRegisterConflict);
  charge_until(state.wait.cycle(), Stall::kPolicy);
  const auto charge_wait_for = [&](PortMask ports, Stall busy) {
    const Cycle free = slots.grid.first_from(path.ports.free_cycle(ports));
    charge_until(path.delays.without_for_ports(ports, free, slots.grid), busy);
    charge_until(free, Stall::kRegisterConflict);
  };
  const Route& route = route_of(state.next->unit);
  charge_wait_for(route.choices, route.busy);
  if (route.with_load_store) charge_wait_for(bit_of(Port::kLoadStore), Stall::kLoadStoreBusy);
  charge_until(slots.grid.first_from(path.ports.end_of_hold(UnitPorts::Holder::kRegisterFile)),
               Stall::kRegisterConflict);
  charge_until(slot, Stall::kPolicy);
  path.delays.forget_before(slot);
}

}  // namespace warpsim
