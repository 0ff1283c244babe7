#pragma once

#include <functional>
#include <vector>

#include "execution/barriers.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/grid_payloads.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Keeps the resident blocks of an SM: deals their warps to the schedulers, runs their barriers,
/// and reports their ends and faults.
class BlockManager final : public sc_core::sc_module, private Initiator<WarpMessage> {
 public:
  sc_core::sc_vector<InitiatorSocket<WarpMessage>> schedulers;
  OneWaySocket<SharedAccess> shared{"shared"};
  OneWaySocket<SmReport> reports{"reports"};

  /// A report takes the interconnect's latency to reach the dispatcher.
  BlockManager(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
               const GpuConfig& config);

  void open_launch(const Launch& launch);
  /// There must be room. Its first warp can issue from `cycle` on.
  void start_block(uint64_t index_in_grid, Cycle cycle);
  void report(SmReport::Kind kind, Cycle cycle, std::shared_ptr<const Fault> fault = nullptr);
  /// Reports the SM's first fault of a launch.
  void raise(const Fault& fault, Cycle cycle);

  [[nodiscard]] bool empty() const { return resident_ == 0; }
  /// Called when the last resident block ends.
  std::function<void(Cycle)> on_empty;

 private:
  /// Room for one block, in consecutive warp slots.
  struct Place {
    uint32_t first_slot = 0;
    uint32_t unretired_warps = 0;
    uint64_t index_in_grid = 0;
    Cycle start_cycle = 0;
    Cycle end_cycle = 0;
    Barriers barriers{};
  };

  tlm::tlm_sync_enum nb_transport_bw(WarpMessage& message, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void retire_warp(Place& place, Cycle cycle);
  Cycle count_in(const WarpMessage& message);
  void tell_probe(const Place& place, bool started, Cycle cycle) const;
  void tell_scheduler(WarpMessage::Kind kind, const Place& place, uint32_t warp, Cycle cycle,
                      const BarrierArrival& totals = {});

  const Probe& probe_;
  uint32_t sm_;
  uint32_t report_cycles_;
  uint32_t warp_interval_cycles_;
  uint32_t barrier_interval_cycles_;
  Cycle next_warp_cycle_ = 0;
  Cycle barrier_free_cycle_ = 0;
  uint32_t warps_per_block_ = 0;
  /// As many as have been needed.
  std::vector<Place> places_;
  uint32_t resident_ = 0;
  bool faulted_ = false;

  uint64_t blocks_ = 0;
  uint64_t warp_cycles_ = 0;
};

}  // namespace warpsim
