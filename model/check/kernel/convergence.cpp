#include "check/kernel/convergence.h"

#include <fmt/format.h>

#include "execution/reachability.h"

namespace warpsim {

std::string name_of_meeting(const Instruction& instruction) {
  switch (instruction.operation.opcode) {
    case Opcode::kShuffle:
      return "shuffle";
    case Opcode::kVote:
      return "vote";
    case Opcode::kSyncWarp:
      return "__syncwarp";
    case Opcode::kBarrier:
    case Opcode::kBarrierArrive:
      return "barrier";
    case Opcode::kTestPhase:
      return "wait at an mbarrier";
    default:
      return "warp-wide operation";
  }
}

void Convergence::start_block(size_t place) {
  blocks_.resize(std::max(blocks_.size(), place + 1));
  BlockPlaces& block = blocks_[place];
  block.warps.resize(grid_.launch.warps_per_block());
  for (WarpPlaces& warp : block.warps) warp.stored = warp.at_barrier = warp.owed = 0;
  block.first.reset();
}

void Convergence::note_store(const WarpStep& step) {
  WarpPlaces& places = places_of(step);
  places.stored |= step.lanes;
  const uint32_t pc = step.pc();
  for_each_lane(step.lanes, [&places, pc](uint32_t lane) { places.stores[lane] = pc; });
}

void Convergence::report_mask(const WarpStep& step, uint32_t lane,
                              const std::function<std::string()>& message) {
  grid_.device.findings.add(
      CheckFinding::Kind::kMask, &step.instruction, nullptr, [&](CheckFinding& finding) {
        finding.message = message();
        finding.sides = {grid_.side_of(name_of_meeting(step.instruction), step, lane)};
      });
}

void Convergence::meet(const WarpStep& step) {
  const Row& masks = *step.operands.sources[0];
  for (LaneMask left = step.lanes; left != 0;) {
    const LaneMask mask = masks[lowest(left)];
    const LaneMask lanes = left & lanes_where([&](uint32_t lane) { return masks[lane] == mask; });
    for (const uint32_t lane : Bits(lanes & ~mask))
      report_mask(step, lane, [&] {
        return fmt::format("lane {} is not in its own mask, {:#010x}", lane, mask);
      });
    if (const LaneMask others = mask & step.lanes & ~lanes) {
      report_mask(step, lowest(lanes), [&] {
        return fmt::format("the mask {:#010x} names lane {}, which gives the mask {:#010x}", mask,
                           lowest(others), masks[lowest(others)]);
      });
    }
    meet_with_mask(step, lanes, mask);
    left &= ~lanes;
  }
}

void Convergence::meet_with_mask(const WarpStep& step, LaneMask lanes, LaneMask mask) {
  WarpPlaces& places = places_of(step);
  const WarpId& warp = step.warp.id();
  const uint32_t first_thread = warp.index_in_block * kWarpSize;
  if (const LaneMask gone = mask & places.stored & ~step.warp.live())
    check_exited(step.place, warp.index_in_block, gone, step.pc(), first_thread + lowest(lanes));
  const LaneMask group = (mask | lanes) & step.operands.peers;
  if ((lanes & places.owed) == 0) {
    const Instant now = grid_.device.log.now();
    step.instruction.operation.opcode == Opcode::kSyncWarp
        ? grid_.order_of(step).meet(group, now)
        : grid_.order_of(step).shuffle(group, now);
    places.owed |= group & ~step.lanes;
    for (const uint32_t lane : Bits(group & ~step.lanes)) places.meetings[lane] = step.pc();
    return;
  }
  const uint32_t other_pc = places.meetings[lowest(lanes & places.owed)];
  const Instruction& other = grid_.launch.program->code[other_pc];
  places.owed &= ~lanes;
  if (other.operation.opcode == step.instruction.operation.opcode &&
      other.operation.variant == step.instruction.operation.variant)
    return;
  grid_.device.findings.add(
      CheckFinding::Kind::kMask, &other, &step.instruction, [&](CheckFinding& finding) {
        finding.message =
            fmt::format("the lanes of the mask {:#010x} meet in different operations", mask);
        finding.sides = {grid_.side_of(name_of_meeting(other), other_pc, warp.block,
                                       first_thread + lowest(group & ~lanes)),
                         grid_.side_of(name_of_meeting(step.instruction), step, lowest(lanes))};
      });
}

/// A store in a loop with it may as well have come before an early return, and so may one that
/// clang has merged from two lines.
bool Convergence::lies_beyond(uint32_t store, uint32_t pc) {
  const Program& program = *grid_.launch.program;
  const auto [entry, added] = beyond_.try_emplace({store, pc});
  if (added)
    entry->second = !program.borrowed_origins[program.code[store].origin] &&
                    can_reach(program, pc, store) && !can_reach(program, store, pc);
  return entry->second;
}

void Convergence::check_exited(size_t place, uint32_t warp, LaneMask lanes, uint32_t pc,
                               uint32_t waiting_thread) {
  const Row& stores = blocks_[place].warps[warp].stores;
  const std::vector<Instruction>& code = grid_.launch.program->code;
  const bool at_barrier = code[pc].operation.opcode == Opcode::kBarrier;
  while (lanes != 0) {
    const uint32_t lane = lowest(lanes);
    const uint32_t store = stores[lane];
    lanes &= lanes_where([&](uint32_t other) { return stores[other] != store; });
    if (!lies_beyond(store, pc)) continue;
    if (!may_return_early_)
      may_return_early_ = grid_.device.may_return_early(*grid_.launch.program);
    const auto kind = *may_return_early_ ? CheckFinding::Kind::kUnjudged
                      : at_barrier       ? CheckFinding::Kind::kBarrier
                                         : CheckFinding::Kind::kMask;
    grid_.device.findings.add(kind, &code[pc], &code[store], [&](CheckFinding& finding) {
      const uint64_t block = grid_.blocks[place]->index;
      finding.message = at_barrier ? "some threads go round a barrier that others wait at"
                                   : fmt::format("the mask names lane {}, which goes round the {}",
                                                 lane, name_of_meeting(code[pc]));
      if (*may_return_early_)
        finding.message += ", unless the compiler has merged an early return with that store";
      finding.sides = {grid_.side_of(action_of(code[store], true) + " beyond it", store, block,
                                     warp * kWarpSize + lane),
                       grid_.side_of(name_of_meeting(code[pc]), pc, block, waiting_thread)};
    });
  }
}

void Convergence::reach_barrier(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  WarpPlaces& places = places_of(step);
  places.at_barrier |= step.lanes;
  places.barrier = step.pc();
  // Warps with different roles meet at other barriers from anywhere.
  const BarrierArrival& arrival = step.warp.arrival();
  if (instruction.operation.variant_as<BarrierKind>() != BarrierKind::kAligned ||
      arrival.barrier != 0 || arrival.warps != 0)
    return;
  std::optional<FirstComer>& first = blocks_[step.place].first;
  if (!first) first = {step.pc(), step.warp.id().index_in_block * kWarpSize + lowest(step.lanes)};
  const Instruction& other = grid_.launch.program->code[first->pc];
  if (other.origin == instruction.origin) return;
  grid_.device.findings.add(
      CheckFinding::Kind::kBarrier, &other, &instruction, [&](CheckFinding& finding) {
        finding.message = "threads of one block wait at different __syncthreads";
        finding.sides = {grid_.side_of("barrier", first->pc, step.warp.id().block, first->thread),
                         grid_.side_of("barrier", step, lowest(step.lanes))};
      });
}

void Convergence::arrive(size_t place, const Warp& warp) {
  WarpPlaces& places = blocks_[place].warps[warp.id().index_in_block];
  const Instruction& barrier = grid_.launch.program->code[places.barrier];
  const uint32_t first_thread = warp.id().index_in_block * kWarpSize;
  // A Tesla or Fermi lets these count as having arrived.
  if (const LaneMask absent = warp.live() & ~places.at_barrier) {
    grid_.device.findings.add(
        CheckFinding::Kind::kBarrier, &barrier, nullptr, [&](CheckFinding& finding) {
          finding.message = fmt::format(
              "the lanes {:#010x} go round a barrier that others of their warp wait at", absent);
          finding.sides = {grid_.side_of("barrier", places.barrier, warp.id().block,
                                         first_thread + lowest(places.at_barrier))};
        });
  }
  places.at_barrier = 0;
  if (warp.arrival().barrier < kBarriersPerBlock && warp.arrival().warps == 0)
    blocks_[place].has_opened = false;
  grid_.blocks[place]->order.arrive(warp, barrier, places.barrier, grid_.device.log.now());
}

void Convergence::resume(size_t place, const Warp& warp) {
  CheckedBlock& checked = *grid_.blocks[place];
  checked.order.resume(warp, grid_.device.log.now());
  BlockPlaces& block = blocks_[place];
  if (warp.arrival().barrier >= kBarriersPerBlock || warp.arrival().warps != 0 ||
      std::exchange(block.has_opened, true))
    return;
  block.first.reset();
  const uint32_t own = warp.id().index_in_block;
  for (uint32_t index = 0; index < block.warps.size(); ++index) {
    if (const LaneMask gone = block.warps[index].stored & ~checked.members[index].live())
      check_exited(place, index, gone, block.warps[own].barrier,
                   own * kWarpSize + lowest(warp.live()));
  }
}

}  // namespace warpsim
