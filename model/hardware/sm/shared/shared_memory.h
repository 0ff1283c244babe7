#pragma once

#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "support/divisor.h"

namespace warpsim {

/// The SM's banked scratch memory. It serves one warp at a time, pass after pass.
class SharedMemory final : public sc_core::sc_module, private Target<SharedAccess> {
 public:
  TargetSocket<SharedAccess> load_store{"load_store"};
  TargetSocket<SharedAccess> blocks{"blocks"};

  SharedMemory(const sc_core::sc_module_name& name, ClockDomain& domain,
               const SharedMemoryConfig& config);

  /// Makes room for the resident blocks of a launch, one after another.
  void open_launch(const Launch& launch);

 private:
  void b_transport(SharedAccess& access, sc_core::sc_time& delay) override;
  unsigned transport_dbg(SharedAccess& access) override;
  void book_banks(SharedAccess& access);
  uint8_t* block_of(const SharedAccess& access) {
    return storage_.data() + access.warp_slot / warps_per_block_ * block_bytes_;
  }

  const Probe& probe_;
  SharedMemoryConfig config_;
  std::vector<uint8_t> storage_;
  Divisor warps_per_block_{1};
  size_t block_bytes_ = 0;
  Cycle free_cycle_ = 0;

  uint64_t accesses_ = 0;
  uint64_t conflict_passes_ = 0;
};

}  // namespace warpsim
