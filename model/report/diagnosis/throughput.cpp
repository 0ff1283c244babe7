#include "report/diagnosis/throughput.h"

#include <algorithm>

#include "report/diagnosis/idleness.h"
#include "report/diagnosis/memory_limits.h"
#include "report/diagnosis/waste.h"

namespace warpsim::diagnosis {
namespace {

Evidence::Filter on_unit(Unit unit) {
  return [unit](const Instruction& instruction) { return instruction.unit == unit; };
}

bool on_load_store(const Instruction& instruction) {
  return instruction.unit == Unit::kLoadStore || instruction.unit == Unit::kSpAndLoadStore;
}

bool is_fp32(const Instruction& instruction) {
  const Operation& operation = instruction.operation;
  return instruction.cost == CostClass::kFp32 ||
         (operation.opcode < Opcode::kNew && operation.opcode != Opcode::kMove &&
          is_float(operation.type) && bits_of(operation.type) <= 32);
}

bool is_integer_work(const Instruction& instruction) {
  return instruction.cost <= CostClass::kDivide64 && !is_fp32(instruction) &&
         instruction.unit != Unit::kControl && instruction.operation.opcode != Opcode::kMove &&
         instruction.operation.opcode <= Opcode::kStep;
}

std::optional<Cause> needless_work(const Evidence& evidence, const Evidence::Filter& among) {
  if (auto cause = idle_lanes(evidence, among)) return cause;
  return divisions(evidence, among);
}

Cause unit_limit(const Evidence& evidence, Unit unit, Cause cause, double busy) {
  if (auto waste = needless_work(evidence, on_unit(unit))) return *waste;
  const auto converts_doubles = [](const Instruction& instruction) {
    return instruction.cost == CostClass::kFp64Convert;
  };
  if (evidence.share_of_executions(converts_doubles, on_unit(unit)) >= kMajority) {
    cause = {"fp64_throughput", "FP64 throughput",
             "with conversions to and from double, " + cause.evidence};
  }
  cause.evidence += fmt::format(" busy for {} of the time", as_percent(busy));
  return cause;
}

Cause load_store_limit(const Evidence& evidence, double busy) {
  if (auto cause = extra_passes(evidence, busy)) return *cause;
  if (auto cause = swap_loops(evidence)) return *cause;
  const auto share_in = [&evidence](Space space) {
    return evidence.share_of_executions(
        [space](const Instruction& instruction) {
          const bool accesses =
              has_address(instruction.operation.opcode) || instruction.operand_load != kNoPc;
          return accesses && instruction.access.space == space;
        },
        on_load_store);
  };
  if (share_in(Space::kLocal) >= kMuchWaste) return local_memory(evidence);
  if (auto cause = idle_lanes(evidence, on_load_store)) return *cause;
  const std::string time = as_percent(busy);
  if (share_in(Space::kShared) >= kMajority) {
    return {"shared_throughput", "Shared-memory throughput",
            fmt::format("its accesses keep the load/store unit busy for {} of the time", time)};
  }
  if (evidence.share_of_executions(with_opcode(Opcode::kTexture), on_load_store) >= kMajority)
    return explain_memory_limit(evidence, Resource::kTextureL1, busy);
  return {"load_store_throughput", "Load/store throughput",
          fmt::format("the load/store unit is busy for {} of the time", time)};
}

/// The issue slots, the SPs and the integer lanes fill up together, so the work names the limit.
Cause arithmetic_limit(const Evidence& evidence, const Limit& limit) {
  if (evidence.config.sm.memory_holds_lanes) {
    if (auto cause = extra_passes(evidence, limit.busy)) return *cause;
    if (evidence.share_of_executions(on_load_store, any_instruction) >= kMajority)
      return load_store_limit(evidence, evidence.load(Resource::kLoadStore));
  }
  if (auto cause = swap_loops(evidence)) return *cause;
  if (auto cause = needless_work(evidence, any_instruction)) return *cause;
  const Evidence::Filter is_barrier = with_opcode(Opcode::kBarrier);
  if (const double share = evidence.share_of_executions(is_barrier, any_instruction);
      share >= kMuchWaste) {
    return {"barriers", "Barriers",
            fmt::format("they make up {} of the instructions{}", as_percent(share),
                        evidence.most_executed(is_barrier))};
  }
  const std::string busy =
      limit.resource
          ? fmt::format("the {} are busy for {} of the time",
                        limit.resource == Resource::kSp ? "SPs" : "integer lanes",
                        as_percent(limit.busy))
          : fmt::format("the schedulers issue in {} of their slots", as_percent(limit.busy));
  const auto with_mix = [&busy](double share, const char* kind) {
    return fmt::format("{}, and {} of the instructions are {}", busy, as_percent(share), kind);
  };
  const double fp32 = evidence.share_of_executions(is_fp32, any_instruction);
  const double integer = evidence.share_of_executions(is_integer_work, any_instruction);
  if (integer >= kMajority || limit.resource == Resource::kInteger)
    return {"integer_throughput", "Integer throughput", with_mix(integer, "integer arithmetic")};
  if (fp32 >= kMajority)
    return {"fp32_throughput", "FP32 throughput", with_mix(fp32, "FP32 arithmetic")};
  return {"instruction_issue", "Instruction throughput", busy + ", with work of many kinds"};
}

}  // namespace

double lanes_load(const Evidence& evidence) {
  const SmConfig& sm = evidence.config.sm;
  double load = evidence.load(Resource::kSp);
  if (sm.memory_holds_lanes) {
    // An operand from memory comes while its instruction has the lanes anyway.
    const double operands = evidence.executions(
        [](const Instruction& instruction) { return instruction.operand_load != kNoPc; });
    const auto hidden = static_cast<Cycle>(operands * kWarpSize / evidence.config.lsu.lanes);
    load += std::max(evidence.load(Resource::kLoadStore) - evidence.share_of_sm_time(hidden), 0.0) /
            sm.lane_groups();
  }
  // Only one of a scheduler's groups multiplies integers.
  Cycle multiplying = 0;
  for (uint32_t pc = 0; pc < evidence.profile.own.instructions.size(); ++pc) {
    const Instruction& instruction = evidence.program.code[pc];
    if (instruction.unit != Unit::kMultiplier) continue;
    multiplying += evidence.profile.own.instructions[pc].executions * instruction.passes *
                   (kWarpSize / sm.lane_group_width);
  }
  return std::min(std::max(load, evidence.share_of_sm_time(multiplying / sm.schedulers)), 1.0);
}

Limit busiest(const Evidence& evidence) {
  Limit limit{std::nullopt, evidence.issued};
  for (size_t i = 0; i < kResourceCount; ++i) {
    const auto resource = static_cast<Resource>(i);
    if (resource == Resource::kBusiestPartition && !camps(evidence, resource)) continue;
    const double busy = resource == Resource::kSp ? lanes_load(evidence) : evidence.load(resource);
    if (busy > limit.busy) limit = {resource, busy};
  }
  if (const double busy = turnover(evidence);
      busy > limit.busy && !dram_is_nearly_as_busy(evidence, busy))
    return {std::nullopt, busy, true};
  return limit;
}

Cause explain_limit(const Evidence& evidence, const Limit& limit) {
  if (limit.starts_blocks) return short_blocks(evidence);
  if (const double conflicts = evidence.stall(Stall::kRegisterConflict);
      conflicts >= kMuchWaste * (conflicts + limit.busy)) {
    return {"register_conflicts", "Register bank conflicts",
            fmt::format("{} of the issue slots wait for the register file", as_percent(conflicts))};
  }
  switch (limit.resource.value_or(Resource::kSp)) {
    case Resource::kSp:
    case Resource::kInteger:
      return arithmetic_limit(evidence, limit);
    case Resource::kSfu:
      return unit_limit(evidence, Unit::kSfu,
                        {"sfu_throughput", "SFU throughput", "the special function units are"},
                        limit.busy);
    case Resource::kFp64:
      return unit_limit(evidence, Unit::kFp64,
                        {"fp64_throughput", "FP64 throughput", "the double-precision lanes are"},
                        limit.busy);
    case Resource::kTensor:
      return unit_limit(evidence, Unit::kTensor,
                        {"tensor_throughput", "Tensor-core throughput", "the tensor cores are"},
                        limit.busy);
    case Resource::kCustom:
      return unit_limit(evidence, Unit::kCustom,
                        {"custom_throughput", "Throughput of new instructions", "their unit is"},
                        limit.busy);
    case Resource::kLoadStore:
      return load_store_limit(evidence, limit.busy);
    default:
      return explain_memory_limit(evidence, limit.resource.value_or(Resource::kDram), limit.busy);
  }
}

}  // namespace warpsim::diagnosis
