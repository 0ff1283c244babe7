#pragma once

#include <memory>
#include <vector>

#include "execution/progress.h"
#include "hardware/chip/block_dispatcher.h"
#include "hardware/chip/tpc.h"
#include "hardware/engine/engine.h"
#include "hardware/memory/interconnect/crossbar.h"

namespace warpsim {

class Partition;
class InterconnectExit;

/// The whole chip. It runs one grid at a time.
class Chip final : public sc_core::sc_module, private Target<KernelLaunch> {
 public:
  enum class Setting : uint8_t {
    /// Nothing else touches its memory while a grid runs. `memory` must grant DMI to every region
    /// of a launch's MemoryMap, as DeviceMemory does.
    kAlone,
    /// Its parent moves the data, in step with SystemC time, as requests cross from `to_tap` to
    /// `from_tap`. Others can write what a kernel spins on, so no livelock is ever declared.
    kInPlatform,
  };

  TargetSocket<KernelLaunch> control{"control"};
  /// One for each memory partition, which uses it for DMI alone.
  sc_core::sc_vector<InitiatorSocket<MemoryRequest>> memory;
  /// In a platform, a pair on the way to each.
  sc_core::sc_vector<InitiatorSocket<MemoryRequest>> to_tap;
  sc_core::sc_vector<TargetSocket<MemoryRequest>> from_tap;

  /// Without `workers` it runs on one thread. Throws InputError if the configuration names no
  /// scheduling policy.
  Chip(const sc_core::sc_module_name& name, const GpuConfig& config, Setting setting,
       const SmParts& parts = {}, Workers* workers = nullptr);
  ~Chip() override;

  Engine& engine() { return engine_; }
  /// Of the running grid.
  [[nodiscard]] Progress progress() const;

  /// Stops the grid, which then ends with a fault of the kind kInterrupted.
  void interrupt();
  /// Tells the launch's observer how far all modules have got, so that it need not keep what is
  /// past.
  void settle() const;

 private:
  void build_partitions();
  void build_tpcs(const SmParts& parts);
  void build_constant_cache();
  tlm::tlm_sync_enum nb_transport_fw(KernelLaunch& request, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  /// No domain can have run further than this past SystemC time.
  [[nodiscard]] Cycle round_trip_cycles() const {
    return 2 * Cycle{config_.interconnect.latency_cycles};
  }
  Cycle supervise(Cycle cycle);
  void begin_grid();
  void end_grid(Cycle cycle);
  [[nodiscard]] std::vector<Sm*> open_sms() const;
  [[nodiscard]] Activity activity() const;
  void note_events(Cycle cycle);
  [[nodiscard]] bool livelocked(Cycle cycle) const;
  [[nodiscard]] std::vector<StuckLanes> live_lanes() const;

  GpuConfig config_;
  Setting setting_;
  Engine engine_;
  ClockDomain barrier_domain_{engine_, ClockDomain::Stage::kBarrier};
  ClockDomain dispatch_domain_{engine_, ClockDomain::Stage::kDispatch};
  ClockDomain crossbar_domain_{engine_, ClockDomain::Stage::kMiddle};
  ClockDomain constant_domain_{engine_, ClockDomain::Stage::kBack};
  Ticker supervisor_;
  BlockDispatcher dispatcher_;
  Crossing<SmCommand> commands_;
  Routes routes_;
  Crossbar crossbar_;
  std::vector<std::unique_ptr<Partition>> partitions_;
  std::vector<std::unique_ptr<Tpc>> tpcs_;
  std::vector<Sm*> sms_;
  std::unique_ptr<InterconnectExit> constant_exit_;
  std::unique_ptr<InterconnectEntry> constant_entry_;
  std::unique_ptr<ReadOnlyCache> constant_cache_;

  KernelLaunch* request_ = nullptr;
  bool running_ = false;
  Cycle end_cycle_ = kNever;
  Cycle interrupt_cycle_ = kNever;
  Cycle next_check_cycle_ = 0;
  /// Activity::events as of the last check, and the check that first saw that number.
  uint64_t known_events_ = 0;
  Cycle quiet_since_ = 0;
  /// Of the SMs that had no block.
  uint64_t unused_slots_ = 0;
};

}  // namespace warpsim
