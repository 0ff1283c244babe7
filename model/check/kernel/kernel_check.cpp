#include "check/kernel/kernel_check.h"

#include <algorithm>

#include "check/kernel/endings.h"
#include "check/kernel/undefined.h"

namespace warpsim {

namespace {

constexpr size_t kDeferredReads = 8192;

}  // namespace

KernelCheck::KernelCheck(CheckedDevice& device, const Launch& launch, uint64_t stream,
                         Knowledge& order)
    : order_(order),
      grid_{device, launch,
            device.begin({.program = launch.program,
                          .grid = launch.grid,
                          .block = launch.block,
                          .stream = stream},
                         order)},
      accesses_(grid_),
      convergence_(grid_) {}

void KernelCheck::start_block(size_t place, std::span<const Warp> warps,
                              std::span<const uint8_t> shared) {
  while (grid_.blocks.size() <= place)
    grid_.blocks.push_back(std::make_unique<CheckedBlock>(grid_.device.log));
  const Launch& launch = grid_.launch;
  const WarpId& first = warps[0].id();
  CheckedBlock& block = *grid_.blocks[place];
  block.index = low_word(first.block);
  block.members = warps;
  block.shared = shared;
  block.shadow.reset(shared.size(), false);
  // Blocks that are resident together share the room.
  block.deferred.start(shared.size(), std::max<size_t>(kDeferredReads / grid_.blocks.size(), 1));
  block.origins.clear();
  block.visited = false;
  block.order.start(grid_.device.log.commands[grid_.command].first_block + first.block, warps,
                    order_, grid_.blocks[place - first.rank]->order);
  block.warps.resize(warps.size());
  for (CheckedWarp& warp : block.warps) {
    warp.taints.start(launch.program->rows_per_warp());
    warp.pointers.start(launch.program->rows_per_warp());
    warp.local.clear();
    // Lowering counts on finding zero there.
    for (uint32_t lane = 0; launch.program->uses_alloca && lane < kWarpSize; ++lane)
      warp.local.set_unwritten(lane, launch.alloca_base(), kWordBytes, 0);
  }
  convergence_.start_block(place);
}

bool KernelCheck::before(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.operation.opcode;
  CheckedWarp& warp = grid_.warp_of(step);
  if (warp.taints.any() && instruction.guard != Guard::kAlways)
    require_defined(grid_, step, {instruction.guard_register}, step.active, "decision on it");
  if (step.lanes == 0) return false;
  if (opcode <= Opcode::kNew) {
    compute(step, warp);
    return false;
  }
  // These take what each lane has read.
  if (needs_whole_warp(opcode)) grid_.order_of(step).shuffle(step.lanes, grid_.device.log.now());
  if (is_memory(opcode) && opcode != Opcode::kFence) return access(step, warp);
  if (is_product(opcode)) {
    grid_.device.log.tidy_up();
    accesses_.multiply(step);
  } else if (opcode >= Opcode::kShuffle && opcode <= Opcode::kSyncWarp) {
    require_sources(step, 1);
    convergence_.meet(step);
    warp.taints.follow_collective(step);
  } else {
    require_sources(step, instruction.source_count);
    warp.taints.clear_results(step);
    synchronise(step);
  }
  warp.pointers.clear_results(step);
  return false;
}

void KernelCheck::compute(const WarpStep& step, CheckedWarp& warp) const {
  if (warp.taints.any()) warp.taints.follow(step);
  warp.pointers.follow(step);
  if (step.instruction.operation.opcode != Opcode::kPointer) return;
  const Pointer made = warp.pointers.of({step.instruction.destination_slots[0]});
  const PointedVariable& variable = grid_.launch.program->variables[made.variable];
  if (variable.is_frame) warp.local.forget(step.lanes, made.start, variable.bytes);
}

void KernelCheck::require_sources(const WarpStep& step, size_t count) {
  for (size_t slot = 0; slot < count && grid_.warp_of(step).taints.any(); ++slot)
    require_defined(grid_, step, step.instruction.source_slots[slot], step.lanes, "use of it");
}

bool KernelCheck::access(const WarpStep& step, CheckedWarp& warp) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.operation.opcode;
  grid_.device.log.tidy_up();
  const bool of_heap =
      opcode == Opcode::kAtomic && instruction.operation.variant_as<Combine>() >= Combine::kMalloc;
  if (has_address(opcode) && opcode != Opcode::kCopyAsync && !of_heap) {
    accesses_.transfer(step);
    if (writes_memory(opcode) && instruction.access.space != Space::kLocal)
      convergence_.note_store(step);
    if (opcode == Opcode::kLoadMatrix)
      grid_.order_of(step).shuffle(step.lanes, grid_.device.log.now());
    return false;
  }
  require_sources(step, instruction.source_count);
  warp.taints.clear_results(step);
  if (of_heap) accesses_.call_heap(step);
  if (opcode == Opcode::kCopyAsync) accesses_.copy_async(step);
  if (opcode == Opcode::kCopyBulk) accesses_.copy_in_bulk(step);
  if (opcode == Opcode::kTexture) accesses_.read_texture(step);
  if (opcode == Opcode::kPrint) follow_printf(grid_, step);
  warp.pointers.clear_results(step);
  return of_heap;
}

void KernelCheck::synchronise(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const MemoryOrder order = instruction.access.order;
  const auto token = instruction.operation.variant_as<Token>();
  const Instant now = grid_.device.log.now();
  switch (instruction.operation.opcode) {
    case Opcode::kFence:
      if (order.acquires) grid_.order_of(step).claim(step.lanes);
      if (order.releases)
        grid_.order_of(step).fence(step.lanes, !order.block_scope,
                                   grid_.block_of(step).order.barrier_instant(), now);
      break;
    case Opcode::kCommit:
      // A group of wgmma is closed by the barrier that follows.
      if (token != Token::kMultiply) grid_.order_of(step).commit(token, step.lanes, now);
      break;
    case Opcode::kAwait:
      grid_.order_of(step).await(token, step.lanes, (*step.operands.sources[0])[0],
                                 instruction.access.read_only);
      break;
    case Opcode::kBarrier:
    case Opcode::kBarrierArrive:
      convergence_.reach_barrier(step);
      break;
    case Opcode::kExit:
      exit_pc_ = step.pc();
      break;
    default:
      break;
  }
}

void KernelCheck::stop(size_t place, const Warp& warp, Warp::Status status) {
  if (status != Warp::Status::kEnded) return convergence_.arrive(place, warp);
  CheckedBlock& block = *grid_.blocks[place];
  if (grid_.launch.program->uses_clusters) block.order.leave_cluster(warp, grid_.device.log.now());
  if (!block.visited || std::ranges::any_of(block.members, &Warp::live)) return;
  Knowledge known;
  for (size_t index = 0; index < block.members.size(); ++index)
    known.add(block.order.warp(index).bring(kAllLanes).known);
  const auto index = static_cast<uint8_t>(warp.id().index_in_block);
  const Access exit{0,     grid_.command,   block.index, exit_pc_, agent_of(kFirstWarp, index),
                    index, {.writes = true}};
  accesses_.end_block(block, grid_.device.log.add(exit), known);
}

void KernelCheck::end_grid(Outcome& outcome) {
  const bool is_told = outcome.fault && outcome.fault->pc != kNoPc &&
                       &grid_.launch.program->code[outcome.fault->pc] == accesses_.last_stray;
  if (!is_told) report_ending(grid_, outcome);
  order_.add(grid_.learned);
  grid_.device.end(grid_.command, order_);
}

}  // namespace warpsim
