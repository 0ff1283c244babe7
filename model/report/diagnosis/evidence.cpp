#include "report/diagnosis/evidence.h"

#include <algorithm>

#include "report/analysis/source_lines.h"

namespace warpsim::diagnosis {
namespace {

bool is_in_each_tpc(Resource resource, const GpuConfig& config) {
  if (resource >= Resource::kRequestLink) return !config.cluster.link_per_sm;
  return resource >= Resource::kConstantL2;
}

}  // namespace

Evidence::Evidence(const Subject& subject)
    : Subject(subject), sms(low_word(std::clamp<uint64_t>(blocks, 1, config.gpu.sms))) {
  const double trip_cycles = config.interconnect.latency_cycles;
  running_cycles = std::max(static_cast<double>(profile.cycles) - 2 * trip_cycles, 1.0);
  for (uint32_t pc = 0; pc < profile.own.instructions.size(); ++pc) {
    if (profile.own.instructions[pc].executions != 0) executed_.push_back(pc);
  }
  for (const AccessTally& access : profile.own.accesses()) {
    const Opcode opcode = program.code[access.pc].operation.opcode;
    const bool writes = opcode == Opcode::kStore || opcode == Opcode::kStoreMatrix;
    (opcode == Opcode::kAtomic ? atomics : writes ? stores : loads) += access;
  }

  const double interval = config.sm.issue_interval_cycles;
  const double issuing = executions(any_instruction) * (1 - dual_issues) * interval;
  double own = issuing;
  for (size_t cause = 0; cause < static_cast<size_t>(Stall::kNoWarps); ++cause)
    own += static_cast<double>(profile.own.waits.idle_cycles[cause]);
  const double schedulers = sms * config.sm.schedulers;
  double empty = running_cycles * schedulers - own;
  if (profile.shared_chip) {
    const double elsewhere = (config.gpu.sms - sms) * config.sm.schedulers * running_cycles;
    empty = std::min(empty, profile.slots_without_warps * interval - elsewhere);
  }
  const double drain =
      std::max(static_cast<double>(profile.drain_cycles) - trip_cycles, 0.0) * schedulers;
  empty = std::max(empty, drain);
  all_slot_cycles_ = own + empty;
  issued = share_of(issuing, all_slot_cycles_);
  draining = share_of(drain, all_slot_cycles_);
  without_warps = share_of(empty - drain, all_slot_cycles_);
}

double Evidence::stall(Stall cause) const {
  return share_of(static_cast<double>(profile.own.waits.idle_cycles[static_cast<size_t>(cause)]),
                  all_slot_cycles_);
}

double Evidence::load(Resource resource) const {
  if (resource == Resource::kResponseData) return 0;
  // The slices of L2 share one link between its parts.
  double busy_cycles = resource == Resource::kFarLink ? raw_load(resource).mean_cycles
                                                      : raw_load(resource).peak_cycles;
  if (!serves_all_sms(resource)) {
    // Each TPC gets a block before any gets a second.
    const uint32_t places = is_in_each_tpc(resource, config) ? config.clusters() : config.gpu.sms;
    busy_cycles = raw_load(resource).mean_cycles * places / std::min(places, sms);
  }
  return std::min(busy_cycles / running_cycles, profile.shared_chip ? exposure_to(resource) : 1.0);
}

double Evidence::exposure_to(Resource resource) const {
  const auto on_unit = [this](Unit unit, Stall busy) {
    const bool used = (program.units_used >> static_cast<uint32_t>(unit) & 1) != 0;
    return used ? issued + stall(busy) : 0;
  };
  switch (resource) {
    case Resource::kSp:
    case Resource::kInteger:
      return issued + stall(Stall::kSpBusy);
    case Resource::kSfu:
      return on_unit(Unit::kSfu, Stall::kSfuBusy);
    case Resource::kFp64:
      return on_unit(Unit::kFp64, Stall::kFp64Busy);
    case Resource::kTensor:
      return on_unit(Unit::kTensor, Stall::kTensorBusy) + stall(Stall::kTensor);
    case Resource::kCustom:
      return on_unit(Unit::kCustom, Stall::kCustomBusy);
    default:
      break;
  }
  const double in_sm = issued + stall(Stall::kSharedMemory) +
                       (config.sm.memory_holds_lanes ? stall(Stall::kSpBusy) : 0);
  return stall(Stall::kMemory) + stall(Stall::kAsyncCopy) + stall(Stall::kLoadStoreBusy) +
         draining + (resource <= Resource::kConstantL1 ? in_sm : 0);
}

double Evidence::share_of_sm_time(Cycle summed_cycles) const {
  return std::min(static_cast<double>(summed_cycles) / (running_cycles * sms), 1.0);
}

double Evidence::executions(const Filter& filter) const {
  uint64_t sum = 0;
  for (const uint32_t pc : executed_)
    sum += filter(program.code[pc]) ? profile.own.instructions[pc].executions : 0;
  return static_cast<double>(sum);
}

double Evidence::share_of_executions(const Filter& filter, const Filter& among) const {
  const auto both = [&](const Instruction& one) { return among(one) && filter(one); };
  return share_of(executions(both), executions(among));
}

double Evidence::idle_at(const Filter& filter) const {
  Cycle sum = 0;
  for (const uint32_t pc : executed_)
    sum += filter(program.code[pc]) ? profile.own.instructions[pc].idle_cycles : 0;
  return share_of(static_cast<double>(sum), all_slot_cycles_);
}

double Evidence::lanes_on_path(const Filter& filter) const {
  uint64_t off = 0;
  for (const uint32_t pc : executed_)
    off += filter(program.code[pc]) ? profile.own.instructions[pc].lanes_off_path : 0;
  return 1 - share_of(static_cast<double>(off), executions(filter) * kWarpSize);
}

double Evidence::filled_lanes() const {
  return share_of(threads_per_block, warps_per_block() * kWarpSize);
}

std::string Evidence::worst_access(const Measure& measure) const {
  std::pair<uint64_t, uint32_t> worst{};
  for (const AccessTally& access : profile.own.accesses())
    worst = std::max(worst, {measure(program.code[access.pc], access), access.pc});
  if (worst.first == 0) return "";
  return ", most at " + source_of(program, program.code[worst.second].origin);
}

std::string Evidence::most_executed(const Filter& filter) const {
  std::vector<uint64_t> by_origin(program.origins.size());
  for (const uint32_t pc : executed_) {
    const Instruction& instruction = program.code[pc];
    if (filter(instruction))
      by_origin[instruction.origin] += profile.own.instructions[pc].executions;
  }
  const auto most = std::ranges::max_element(by_origin);
  if (most == by_origin.end() || *most == 0) return "";
  return ", most at " + source_of(program, static_cast<uint32_t>(most - by_origin.begin()));
}

std::string source_of(const Program& program, uint32_t origin) {
  return without_folder(program.origins[origin]);
}

}  // namespace warpsim::diagnosis
