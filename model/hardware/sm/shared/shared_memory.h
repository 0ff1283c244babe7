#pragma once

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/shared/block_storage.h"

namespace warpsim {

/// The SM's banked scratch memory. It serves one warp or parcel at a time, pass after pass. The
/// tensor cores read their tiles in the passes that those leave.
class SharedMemory final : public sc_core::sc_module, private Target<SharedAccess> {
 public:
  CommonTargetSocket<SharedAccess> users{"users"};
  OneWaySocket<PhaseEnd> phase_ends{"phase_ends"};

  SharedMemory(const sc_core::sc_module_name& name, ClockDomain& domain,
               const SharedMemoryConfig& config);

  /// For an idle SM, whose next grid must not depend on the last.
  void open() { loop_swaps_ = 0; }
  /// How often copies and other blocks have changed it.
  [[nodiscard]] uint64_t outside_changes() const { return outside_changes_; }

 private:
  void b_transport(SharedAccess& access, sc_core::sc_time& delay) override;
  unsigned transport_dbg(SharedAccess& access) override;
  Cycle swap_jitter();
  void book_banks(SharedAccess& access);
  Cycle hold_banks(SharedAccess& access, uint32_t passes);
  [[gnu::noinline]] void serve_others(SharedAccess& access);
  void read_tiles(SharedAccess& access);
  void move_parcel(SharedAccess& access);
  [[gnu::noinline]] void tell_of_phase(Cycle cycle);
  uint8_t* block_of(const SharedAccess& access) { return storage_.of(access.warp_slot); }

  Probe& probe_;
  SharedMemoryConfig config_;
  BlockStorage storage_;
  Cycle free_cycle_ = 0;
  /// When all that has been asked of the banks is done, tiles too. It counts quarters of a cycle,
  /// since four warps share one read.
  Cycle work_end_ = 0;
  uint32_t loop_swaps_ = 0;

  uint64_t accesses_ = 0;
  uint64_t conflict_passes_ = 0;
  uint64_t tile_bytes_ = 0;
  uint64_t outside_changes_ = 0;
};

}  // namespace warpsim
