#include "hardware/sm/scheduler/instruction_fetch.h"

#include <algorithm>

namespace warpsim {

InstructionFetch::InstructionFetch(InitiatorSocket<LineLookup>& socket, uint32_t socket_number,
                                   const GpuConfig& config,
                                   std::function<void(uint32_t, Cycle)> on_arrival)
    : cache_(socket),
      socket_number_(socket_number),
      line_bytes_(config.instruction_l1.line_bytes),
      instruction_bytes_(config.compiler.instruction_bytes),
      line_shift_(lowest(std::max<uint64_t>(line_bytes_ / instruction_bytes_, 1))),
      prefetch_lines_(config.sm.prefetch_lines),
      on_arrival_(std::move(on_arrival)) {
  socket.bind(static_cast<Initiator<LineLookup>&>(*this));
}

Cycle InstructionFetch::fetch(uint32_t index, const Launch& launch, uint32_t pc, Cycle cycle) {
  if (spare_ == nullptr) [[unlikely]]
    spare_ = &lookups_.take();
  Lookup& lookup = *spare_ = {{line_address_of(launch, pc), cycle, socket_number_}, index};
  const uint64_t last_line = line_address_of(launch, launch.program->length - 1);
  const uint64_t lines_left = (last_line - lookup.address) >> lowest(line_bytes_);
  lookup.lines_ahead = low_word(std::min<uint64_t>(prefetch_lines_, lines_left));
  if (cache_.begin_request(lookup) == tlm::TLM_COMPLETED) return lookup.cycle;
  spare_ = nullptr;
  return kNever;
}

tlm::tlm_sync_enum InstructionFetch::nb_transport_bw(LineLookup& lookup, tlm::tlm_phase& /*phase*/,
                                                     sc_core::sc_time& /*delay*/) {
  auto& answered = static_cast<Lookup&>(lookup);
  on_arrival_(answered.warp, answered.cycle);
  lookups_.give_back(answered);
  return tlm::TLM_COMPLETED;
}

}  // namespace warpsim
