#pragma once

#include <functional>
#include <vector>

#include "execution/barriers.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/cluster_message.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Keeps the resident blocks of an SM: deals their warps to the schedulers, runs their barriers,
/// and reports their ends and faults.
class BlockManager final : public sc_core::sc_module,
                           private Initiator<WarpMessage>,
                           private Initiator<ClusterMessage> {
 public:
  CommonInitiatorSocket<WarpMessage> schedulers{"schedulers"};
  OneWaySocket<SharedAccess> shared{"shared"};
  OneWaySocket<SmReport> reports{"reports"};
  InitiatorSocket<ClusterMessage> cluster{"cluster"};

  /// A report takes the interconnect's latency to reach the dispatcher.
  BlockManager(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
               const GpuConfig& config);

  /// For when its SM has been idle.
  void open();
  /// There must be room. Its first warp can issue from `cycle` on. Returns its warp slots.
  std::span<const uint16_t> start_block(const Launch& launch, uint64_t index_in_grid, uint16_t rank,
                                        Cycle cycle);
  void report(SmReport::Kind kind, const Launch* launch, Cycle cycle,
              std::shared_ptr<const Fault> fault = nullptr);
  /// Reports the SM's first fault since it was opened. `launch` may be null.
  void raise(const Fault& fault, const Launch* launch, Cycle cycle);

  /// No warp has had a slot from this one on.
  [[nodiscard]] uint32_t used_slots() const { return low_word(slots_.size()); }
  std::function<void(const Launch&, Cycle)> on_block_end;

 private:
  struct Slot {
    uint32_t place = 0;
    /// kNever until its whole block has retired.
    Cycle free_cycle = 0;
  };

  /// Room for one block.
  struct Place {
    const Launch* launch = nullptr;
    /// By warp.
    std::vector<uint16_t> slots{};
    uint32_t unretired_warps = 0;
    uint64_t index_in_grid = 0;
    uint16_t rank = 0;
    Cycle start_cycle = 0;
    Cycle end_cycle = 0;
    Barriers barriers{};
  };

  tlm::tlm_sync_enum nb_transport_bw(WarpMessage& message, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(ClusterMessage& message, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  /// Neither protocol grants DMI.
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  [[nodiscard]] uint32_t number_of(const Place& place) const {
    return static_cast<uint32_t>(&place - places_.data());
  }
  void take_slots(Place& place, Cycle cycle);
  void retire_warp(Place& place, Cycle cycle);
  Cycle count_in(const WarpMessage& message);
  void tell_probe(const Place& place, bool started, Cycle cycle) const;
  void tell_scheduler(WarpMessage::Kind kind, const Place& place, uint32_t warp, Cycle cycle,
                      const BarrierArrival& totals = {});

  const Probe& probe_;
  uint32_t sm_;
  std::vector<ForwardPath<WarpMessage>> schedulers_;
  uint32_t report_cycles_;
  uint32_t turnaround_cycles_;
  uint32_t warp_interval_cycles_;
  uint32_t barrier_interval_cycles_;
  Cycle next_warp_cycle_ = 0;
  Cycle barrier_free_cycle_ = 0;
  /// As many as have been needed.
  std::vector<Place> places_;
  std::vector<Slot> slots_;
  bool faulted_ = false;

  uint64_t blocks_ = 0;
  uint64_t warp_cycles_ = 0;
};

}  // namespace warpsim
