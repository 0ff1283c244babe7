#include "report/diagnosis/latency.h"

#include <algorithm>

#include "report/diagnosis/memory_limits.h"
#include "report/diagnosis/throughput.h"
#include "report/diagnosis/waste.h"

namespace warpsim::diagnosis {
namespace {

struct WaitKind {
  Stall stall;
  const char* name;
  const char* title;
  const char* subject;
  /// More warps on the SM would fill it with work.
  bool hidden_by_warps = true;
};
constexpr auto kWaitKinds = std::to_array<WaitKind>({
    {Stall::kMemory, "memory_latency", "Memory latency", "memory"},
    {Stall::kAsyncCopy, "async_copies", "Asynchronous copies", "a group of copies"},
    {Stall::kTensor, "tensor_latency", "Tensor-core latency", "a matrix product"},
    {Stall::kDependency, "arithmetic_latency", "Arithmetic latency",
     "a result that they depend on"},
    {Stall::kSharedMemory, "shared_latency", "Shared-memory latency", "shared or constant memory"},
    {Stall::kBranch, "branch_latency", "Branch latency", "a branch"},
    {Stall::kFetch, "instruction_fetch", "Instruction fetch", "code", false},
    {Stall::kBarrier, "barriers", "Barriers", "a barrier", false},
    {Stall::kSleep, "sleep", "Sleep", "nanosleep", false},
    {Stall::kWarpInterval, "warp_issue_rate", "A warp's issue rate",
     "a warp that has only just issued"},
    {Stall::kPolicy, "scheduling_policy", "The scheduling policy", "a warp to enter the active set",
     false},
});

/// A load/store unit that is taken but not at work is held up by the full queues behind it.
double held_up(const Evidence& evidence) {
  const double taken = evidence.stall(Stall::kLoadStoreBusy);
  if (!evidence.config.sm.memory_holds_lanes)
    return std::max(taken - evidence.load(Resource::kLoadStore), 0.0);
  return std::max(taken + evidence.issued + evidence.stall(Stall::kSpBusy) - lanes_load(evidence),
                  0.0);
}

double share_of_wait(const Evidence& evidence, Stall stall) {
  return evidence.stall(stall) +
         (stall == Stall::kMemory ? held_up(evidence) + evidence.draining : 0);
}

/// A scheduler names the warp that works, but its wait shows only since the others stand there.
std::optional<Cause> held_at_barriers(const Evidence& evidence, Stall largest) {
  const WaitTally& waits = evidence.profile.own.waits;
  const double held = std::min(
      share_of(static_cast<double>(waits.barrier_cycles), static_cast<double>(waits.warp_cycles)),
      1.0);
  if (held < (largest == Stall::kBarrier ? kMuchWaste : kMajority)) return std::nullopt;
  return Cause{
      "barriers", "Barriers",
      fmt::format("warps spend {} of their time waiting for others of their block{}",
                  as_percent(held), evidence.most_executed(with_opcode(Opcode::kBarrier)))};
}

std::optional<Cause> behind_memory(const Evidence& evidence, double share) {
  if (const double fences = evidence.idle_at(with_opcode(Opcode::kFence));
      fences >= kMajority * share) {
    return Cause{"fences", "Memory fences",
                 fmt::format("{} of the issue slots wait for a fence", as_percent(fences))};
  }
  const auto goes_to_memory = [](const Instruction& instruction) {
    const Space space = instruction.access.space;
    return has_address(instruction.operation.opcode) && space <= Space::kLocal &&
           space != Space::kShared;
  };
  if (evidence.share_of_executions(with_opcode(Opcode::kAtomic), goes_to_memory) >= kMajority &&
      atomics_contend(evidence)) {
    return Cause{"atomic_contention", "Atomic contention",
                 fmt::format("{} of the issue slots wait for atomics on the same addresses{}",
                             as_percent(share), place_of_atomics(evidence))};
  }
  // Only so many transactions can be under way, and wasted ones take their places too.
  if (held_up(evidence) + evidence.draining >= kMajority * share) {
    if (auto cause = wasted_bytes(evidence, Level::kBelowL1)) return cause;
  }
  const AccessTally& loads = evidence.loads;
  if (loads.local_bytes > loads.global_bytes) return local_memory(evidence);
  return std::nullopt;
}

/// Waits that the kernel's own waste makes longer, or more.
std::optional<Cause> behind_wait(const Evidence& evidence, Stall stall, double share) {
  if (stall == Stall::kMemory) return behind_memory(evidence, share);
  if (stall > Stall::kFetch) return std::nullopt;
  if (auto cause = swap_loops(evidence)) return cause;
  if (stall == Stall::kSharedMemory) {
    if (auto cause = extra_passes(evidence, evidence.load(Resource::kLoadStore))) return cause;
  }
  // A warp runs its paths one after another, but lanes without a thread take no time.
  if (evidence.lanes_on_path(any_instruction) < (1 - kMuchWaste) * evidence.filled_lanes()) {
    if (auto cause = idle_lanes(evidence, any_instruction)) return cause;
  }
  return divisions(evidence, any_instruction);
}

/// Only if blocks stand in line would more room, or fuller warps, put more threads to work.
std::optional<Cause> lack_of_room(const Evidence& evidence, const std::string& wait) {
  const Occupancy& occupancy = evidence.occupancy;
  if (evidence.blocks < evidence.room()) return std::nullopt;
  if (1 - evidence.filled_lanes() >= kMuchWaste) return idle_lanes(evidence, any_instruction);
  if (occupancy.warps_per_sm > kMajority * evidence.config.sm.max_warps) return std::nullopt;
  const char* limit = occupancy.limited_by == "registers" ? "the registers that it uses limit"
                      : occupancy.limited_by == "shared_memory"
                          ? "the shared memory that it uses limits"
                          : "the size of its blocks limits";
  return Cause{"low_occupancy", "Low occupancy",
               fmt::format("{} an SM to {} of its {} warps, and {}", limit, occupancy.warps_per_sm,
                           evidence.config.sm.max_warps, wait)};
}

}  // namespace

double waiting_share(const Evidence& evidence) {
  double sum = 0;
  for (const WaitKind& kind : kWaitKinds) sum += share_of_wait(evidence, kind.stall);
  return sum;
}

Cause explain_waits(const Evidence& evidence) {
  const WaitKind& kind = *std::ranges::max_element(
      kWaitKinds, {}, [&](const WaitKind& one) { return share_of_wait(evidence, one.stall); });
  const double share = share_of_wait(evidence, kind.stall);
  if (auto cause = held_at_barriers(evidence, kind.stall)) return *cause;
  if (auto cause = behind_wait(evidence, kind.stall, share)) return *cause;
  std::string wait =
      fmt::format("{} of the warps' issue slots wait for {}",
                  as_percent(share_of(share, 1 - evidence.without_warps)), kind.subject);
  if (!kind.hidden_by_warps) return {kind.name, kind.title, wait};
  if (auto cause = lack_of_room(evidence, wait)) return *cause;
  if (evidence.blocks < evidence.room()) {
    wait += fmt::format("; the grid has {} of the {} blocks that would fill the chip",
                        evidence.blocks, evidence.room());
  }
  return {kind.name, kind.title, wait};
}

}  // namespace warpsim::diagnosis
