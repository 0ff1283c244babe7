#include "hardware/sm/load_store/phase_waits.h"

#include <algorithm>

#include "isa/mbarrier.h"

namespace warpsim {

PhaseWaits::PhaseWaits(TargetSocket<PhaseEnd>& ends, OneWaySocket<SharedAccess>& shared,
                       AccessTable& accesses, ClockDomain& domain, const LoadStoreConfig& config)
    : Clocked(domain),
      shared_(shared),
      accesses_(accesses),
      wake_cycles_(config.phase_wake_cycles),
      timeout_cycles_(config.phase_timeout_cycles) {
  ends.bind(static_cast<Target<PhaseEnd>&>(*this));
  domain.probe.counters.add(
      "lsu.phase_sleeps", sleeps_, "warp instructions",
      "Tests of an mbarrier that slept until its phase ended, or their time was up");
}

bool PhaseWaits::put_to_sleep(Execution& test, const ResolvedAccess& resolved) {
  // A warp's other paths may be what it waits for, so only a whole warp sleeps.
  if (test.instruction->operation.variant_as<PhaseTest>() != PhaseTest::kTry ||
      timeout_cycles_ == 0 || test.lanes != test.operands.peers)
    return false;
  const uint32_t first = lowest(test.lanes);
  const Row& ended = *test.operands.destinations[0];
  for (const uint32_t lane : Bits(test.lanes)) {
    if (ended[lane] != 0 || resolved.offsets[lane] != resolved.offsets[first]) return false;
  }
  const Cycle end = test.result_cycle + timeout_cycles_;
  sleepers_.push_back({&accesses_.open(test), resolved.offsets[first],
                       (*test.operands.sources[kFirstDataSource])[first] & 1, end});
  wake_at(end - 1);
  ++sleeps_;
  return true;
}

void PhaseWaits::b_transport(PhaseEnd& end, sc_core::sc_time& /*delay*/) {
  for (Sleeper& sleeper : sleepers_) {
    if (sleeper.woken) continue;
    const Execution& test = *sleeper.access->execution;
    uint64_t barrier = 0;
    SharedAccess peek{.warp_slot = test.warp.slot,
                      .peek_offset = sleeper.offset,
                      .peeked = {reinterpret_cast<uint8_t*>(&barrier), sizeof barrier}};
    shared_->transport_dbg(peek);
    if (phase_of(barrier) == sleeper.parity) continue;
    for (const uint32_t lane : Bits(test.lanes)) (*test.operands.destinations[0])[lane] = 1;
    sleeper.woken = true;
    sleeper.end_cycle = end.cycle + wake_cycles_;
    // Its scheduler may be in the midst of the very arrival, so it is told in a turn of its own.
    wake_at(sleeper.end_cycle - 1);
  }
}

Cycle PhaseWaits::tick(Cycle cycle) {
  Cycle next = kNever;
  std::erase_if(sleepers_, [&](const Sleeper& sleeper) {
    const bool due = sleeper.end_cycle <= cycle + 1;
    if (due) accesses_.finish(*sleeper.access, cycle + 1);
    if (!due) next = std::min(next, sleeper.end_cycle - 1);
    return due;
  });
  return next;
}

void PhaseWaits::give_up() {
  for (const Sleeper& sleeper : std::exchange(sleepers_, {}))
    accesses_.finish(*sleeper.access, domain().now() + 1);
}

}  // namespace warpsim
