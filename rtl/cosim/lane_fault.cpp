#include "rtl/cosim/lane_fault.h"

#include <fmt/format.h>

#include "isa/disassembly.h"

namespace warpsim::rtl {

Fault fault_of(const LaneArray::Failure& failure, uint32_t sm, Cycle cycle) {
  Fault fault{Fault::Kind::kCoSimulation};
  std::string place;
  if (failure.beat) {
    const LaneJob& job = *failure.beat->job;
    const Tally& tally = *job.tally;
    const uint32_t thread = failure.beat->first_thread + failure.lane;
    fault.pc = job.pc;
    fault.block = tally.grid.coordinates_of(job.warp.block);
    fault.thread =
        tally.block.coordinates_of(uint64_t{job.warp.index_in_block} * kWarpSize + thread);
    fault.program = tally.program;
    place = fmt::format(", warp {}, lane {}, pc {} (`{}`)", job.warp.slot, thread, job.pc,
                        disassemble(*tally.program, job.pc));
  }
  fault.detail = fmt::format("RTL {} in cycle {}, SM {}{}: {}", failure.kind, cycle, sm, place,
                             failure.detail);
  return fault;
}

}  // namespace warpsim::rtl
