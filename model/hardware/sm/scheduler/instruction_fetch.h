#pragma once

#include <functional>
#include <systemc>

#include "config/gpu_config.h"
#include "execution/launch.h"
#include "hardware/protocol/line_lookup.h"
#include "hardware/protocol/sockets.h"
#include "support/pool.h"

namespace warpsim {

/// Keeps each warp of a scheduler supplied with the line of code that it is in, and asks for the
/// lines after it.
class InstructionFetch final : private Initiator<LineLookup> {
 public:
  /// `on_arrival` is told the warp and the cycle, for each fetch that had to wait.
  InstructionFetch(InitiatorSocket<LineLookup>& socket, uint32_t socket_number,
                   const GpuConfig& config, std::function<void(uint32_t, Cycle)> on_arrival);

  /// The number of the line with an instruction.
  [[nodiscard]] uint32_t line_of(uint32_t pc) const { return pc >> line_shift_; }
  [[nodiscard]] bool starts_line(uint32_t pc) const { return (pc & line_mask_) == 0; }
  /// When the warp will have its line, if it asks at `cycle`. kNever if that is not yet known.
  Cycle fetch(uint32_t index, const Launch& launch, uint32_t pc, Cycle cycle);

 private:
  struct Lookup : LineLookup {
    uint32_t warp = 0;
  };

  tlm::tlm_sync_enum nb_transport_bw(LineLookup& lookup, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  [[nodiscard]] uint64_t line_address_of(const Launch& launch, uint32_t pc) const {
    return (kCodeBase + launch.code_offset + uint64_t{pc} * instruction_bytes_) &
           ~(line_bytes_ - 1);
  }

  ForwardPath<LineLookup> cache_;
  uint32_t socket_number_;
  uint64_t line_bytes_;
  uint32_t instruction_bytes_;
  uint32_t line_shift_;
  uint32_t line_mask_ = first_lanes(line_shift_);
  uint32_t prefetch_lines_;
  std::function<void(uint32_t, Cycle)> on_arrival_;
  Pool<Lookup> lookups_;
  /// For the next fetch. It is replaced only when the cache keeps it.
  Lookup* spare_ = nullptr;
};

}  // namespace warpsim
