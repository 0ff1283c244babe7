#pragma once

#include <functional>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/protocol/line_lookup.h"
#include "hardware/sm/load_store/access_table.h"
#include "probe/counters.h"

namespace warpsim {

/// The load/store unit's reads of constants and textures, which go to caches of their own.
class ReadOnlyLookups final : private Initiator<LineLookup> {
 public:
  ReadOnlyLookups(InitiatorSocket<LineLookup>& constants, InitiatorSocket<LineLookup>& textures,
                  AccessTable& accesses, const GpuConfig& config, uint32_t sm, Counters& counters);

  /// Only times them.
  [[gnu::noinline]] void read_constants(const Launch& launch, PendingAccess& access,
                                        ResolvedAccess& resolved, Cycle start);
  /// False if it raised a fault.
  [[gnu::noinline]] bool read_texels(Accessor& accessor, PendingAccess& access, Cycle start);

  [[nodiscard]] bool idle() const { return missed_lookups_ == 0; }
  /// Called when the last miss is answered.
  std::function<void(Cycle)> on_idle;

 private:
  struct Lookup : LineLookup {
    PendingAccess* access = nullptr;
    /// What the unit adds to the cache's.
    uint32_t latency_cycles = 0;
    /// Whose texels it is for.
    LaneMask lanes = 0;
  };

  void look_up(InitiatorSocket<LineLookup>& cache, const Lookup& wanted);
  void take_line(Lookup& lookup);
  void give_texels(PendingAccess& access);
  [[nodiscard]] uint64_t texture_line_of(uint64_t address) const {
    return address & ~uint64_t{texture_line_bytes_ - 1};
  }
  tlm::tlm_sync_enum nb_transport_bw(LineLookup& line, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  InitiatorSocket<LineLookup>& constants_;
  InitiatorSocket<LineLookup>& textures_;
  AccessTable& accesses_;
  LoadStoreConfig config_;
  uint32_t texture_line_bytes_;
  uint32_t texture_socket_;
  Pool<Lookup> lookups_;
  Pool<TextureRead> texture_reads_;
  /// That one quad has looked up.
  std::vector<uint64_t> lines_;
  uint32_t missed_lookups_ = 0;

  uint64_t texture_accesses_ = 0;
};

}  // namespace warpsim
