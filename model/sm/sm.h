#pragma once

#include <memory>
#include <vector>

#include "memory/cache.h"
#include "protocol/inbox.h"
#include "sm/block_manager.h"
#include "sm/load_store_unit.h"
#include "sm/register_file.h"
#include "sm/sfu.h"
#include "sm/shared_memory.h"
#include "sm/sp_lanes.h"
#include "sm/warp_scheduler.h"

namespace warpsim {

/// A streaming multiprocessor. It builds and binds its units, which all run in its one ClockDomain,
/// and obeys the block dispatcher.
class Sm final : public sc_core::sc_module, private Target<SmCommand> {
 public:
  TargetSocket<SmCommand> commands{"commands"};
  InitiatorSocket<SmReport> reports{"reports"};
  tlm::tlm_initiator_socket<> memory{"memory"};

  Sm(const sc_core::sc_module_name& name, uint32_t index, const GpuConfig& config,
     Counters& counters);

  /// These two are for while the SM is idle, before its first command and after its kIdle.
  void open_launch(const Launch& launch, Cycle cycle);
  void close_launch(Cycle cycle);

  [[nodiscard]] bool livelocked() const;
  void list_stuck_lanes(std::vector<StuckLanes>& list) const;

 private:
  void build_schedulers(const SmConfig& config, Counters& counters);
  void b_transport(SmCommand& command, sc_core::sc_time& delay) override;
  void obey(const SmCommand& command);
  void drain(Cycle cycle);

  ClockDomain domain_;
  Inbox<SmCommand> inbox_;
  BlockManager blocks_;
  std::vector<std::unique_ptr<WarpScheduler>> schedulers_;
  RegisterFile registers_;
  std::vector<std::unique_ptr<SpLanes>> lane_groups_;
  Sfu sfu_;
  SharedMemory shared_;
  std::unique_ptr<LoadStoreUnit> load_store_;
  std::unique_ptr<Cache> l1_;
  bool finishing_ = false;
  bool draining_ = false;
};

}  // namespace warpsim
