#pragma once

#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// The SM's banked scratch memory. It serves one warp at a time, pass after pass.
class SharedMemory final : public sc_core::sc_module, private Target<SharedAccess> {
 public:
  TargetSocket<SharedAccess> load_store{"load_store"};
  TargetSocket<SharedAccess> blocks{"blocks"};

  SharedMemory(const sc_core::sc_module_name& name, ClockDomain& domain,
               const SharedMemoryConfig& config);

 private:
  void b_transport(SharedAccess& access, sc_core::sc_time& delay) override;
  unsigned transport_dbg(SharedAccess& access) override;
  void book_banks(SharedAccess& access);
  [[gnu::noinline]] void make_room(const SharedAccess& access);
  uint8_t* block_of(const SharedAccess& access) { return blocks_[access.warp_slot]; }

  const Probe& probe_;
  SharedMemoryConfig config_;
  /// By warp slot, the memory of its block. That is kept at the block's first slot.
  std::vector<uint8_t*> blocks_;
  std::vector<std::vector<uint8_t>> storage_;
  Cycle free_cycle_ = 0;

  uint64_t accesses_ = 0;
  uint64_t conflict_passes_ = 0;
};

}  // namespace warpsim
