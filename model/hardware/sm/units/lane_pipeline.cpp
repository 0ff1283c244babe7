#include "hardware/sm/units/lane_pipeline.h"

#include <optional>
#include <string>

namespace warpsim {
namespace {

std::optional<Resource> resource_of_unit(Unit unit) {
  switch (unit) {
    case Unit::kSp:
      return Resource::kSp;
    case Unit::kInteger:
      return Resource::kInteger;
    case Unit::kSfu:
      return Resource::kSfu;
    case Unit::kFp64:
      return Resource::kFp64;
    case Unit::kTensor:
      return Resource::kTensor;
    case Unit::kCustom:
      return Resource::kCustom;
    default:
      return std::nullopt;
  }
}

}  // namespace

LanePipeline::LanePipeline(const sc_core::sc_module_name& name, ClockDomain& domain,
                           const PipelineShape& shape, uint32_t group)
    : LaneGroup(name),
      probe_(domain.probe),
      group_(group),
      shape_(shape),
      cycles_per_pass_(kWarpSize / shape.width) {
  const std::string prefix = std::string(kUnitNames[static_cast<size_t>(shape.unit)]) + ".";
  Counters& counters = domain.probe.counters;
  counters.add(prefix + "instructions", instructions_, "warp instructions",
               "Run on these lanes; one with an operand in memory counts on the LSU too");
  counters.add(prefix + "busy_cycles", busy_cycles_, "cycles",
               "A warp held the lanes; summed over lane groups");
  if (const std::optional<Resource> resource = resource_of_unit(shape.unit))
    counters.meter(*resource, busy_cycles_);
}

void LanePipeline::keep_at_hand(HostCache& host) const {
  host.keep<Target<Execution>>(*this);
  host.keep_between(group_, busy_cycles_);
}

tlm::tlm_sync_enum LanePipeline::nb_transport_fw(Execution& execution, tlm::tlm_phase& /*phase*/,
                                                 sc_core::sc_time& /*delay*/) {
  const Turn turn = take_turn(execution);
  if (probe_.observer == nullptr && execution.lanes != 0) [[likely]] {
    compute(execution);
  } else {
    finish_rare(execution, turn);
  }
  return tlm::TLM_COMPLETED;
}

/// For one that is watched, or that no lane takes part in.
void LanePipeline::finish_rare(Execution& execution, Turn turn) const {
  tell_probe(execution, turn, 0);
  compute(execution);
  tell_probe(execution, turn, execution.result_cycle);
  if (execution.lanes == 0 && shape_.untaken_cycles != 0 &&
      is_control(execution.instruction->operation.opcode))
    execution.result_cycle = execution.free_cycle - 1 + shape_.untaken_cycles;
}

}  // namespace warpsim
