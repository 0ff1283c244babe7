#include "execution/warp.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "execution/reachability.h"
#include "isa/matrix/tiles.h"

namespace warpsim {
namespace {

/// Trips round a waiting loop after which lanes held at a join go on alone. It is above the 32
/// that a compare-and-swap loop of a whole warp needs, so such a warp stays together.
constexpr uint32_t kSpinsBeforeRelease = 40;
/// PTX's limit on nanosleep.
constexpr uint32_t kMaxSleepNanoseconds = 1000000;

constexpr std::array kTrapReasons{
    "a trap instruction", "a call through a pointer to no function of that type",
    "free of a pointer that malloc did not return", "alloca of more than a thread's 64 KiB"};

uint32_t place_in_clusters(const Launch& launch, uint64_t block, Special special) {
  const auto [x, y, z] = launch.grid.coordinates_of(block);
  const Dim3& size = launch.cluster;
  const std::array places{x / size.x, y / size.y, z / size.z, x % size.x, y % size.y, z % size.z};
  return places[static_cast<size_t>(special) - static_cast<size_t>(Special::kClusterX)];
}

std::string describe_barrier(uint32_t barrier) {
  if (barrier < kBarriersPerBlock) return fmt::format("waits at barrier {}", barrier);
  return barrier < kFirstWarpgroupBarrier ? "waits at the cluster's barrier"
                                          : "waits for the other warps of its warpgroup";
}

uint32_t lane_special(Special special, uint32_t lane) {
  switch (special) {
    case Special::kLanesEqual:
      return lane_bit(lane);
    case Special::kLanesBelow:
      return first_lanes(lane);
    case Special::kLanesUpTo:
      return first_lanes(lane + 1);
    case Special::kLanesAbove:
      return ~first_lanes(lane + 1);
    case Special::kLanesFrom:
      return ~first_lanes(lane);
    default:
      return lane;
  }
}

}  // namespace

void Warp::start(const WarpId& id) {
  id_ = id;
  code_ = launch().program->code.data();
  spins_ = 0;
  loop_ = LoopDetector{};
  last_timer_ = 0;
  last_totals_ = {};
  flow_.start(first_lanes(launch().threads_per_block() - id.index_in_block * kWarpSize));
  rendezvous_.clear();
  multiplies_.clear();
  looping_test_pc_ = test_pc_ = kNoPc;
}

Warp::Status Warp::step_with_state(const Instruction& instruction, Operands& operands,
                                   LaneMask& lanes, Cycle cycle) {
  switch (instruction.operation.opcode) {
    case Opcode::kReadSpecial:
      operands.sources[0] = &read_special(instruction.operation.variant_as<Special>(), cycle);
      flow_.next();
      break;
    case Opcode::kRejoined:
      flow_.next();
      break;
    case Opcode::kTestPhase:
      operands.peers = flow_.live();
      test_pc_ = flow_.pc();
      return pass(instruction);
    case Opcode::kMatrixMultiply:
    case Opcode::kGroupMultiply:
    case Opcode::kLoadMatrix:
    case Opcode::kStoreMatrix:
      return gather_whole_warp(instruction, operands, lanes);
    case Opcode::kCommit:
    case Opcode::kAwait:
    case Opcode::kCheckAwaited:
      return follow_multiplies(instruction, operands, lanes);
    case Opcode::kBranch:
      branch(instruction, lanes);
      break;
    case Opcode::kCall:
      return call(instruction, operands, lanes);
    case Opcode::kReturn:
      flow_.return_from_call(lanes);
      break;
    case Opcode::kExit:
      flow_.exit(lanes);
      break;
    case Opcode::kBarrier:
    case Opcode::kBarrierArrive:
      return arrive(instruction, operands, lanes);
    case Opcode::kTrap:
      raise(Fault::Kind::kTrap, instruction, lowest(lanes)).detail =
          kTrapReasons[instruction.operation.variant];
      return Status::kFaulted;
    case Opcode::kSleep: {
      const Cycle nanoseconds =
          std::min((*operands.sources[0])[lowest(lanes)], kMaxSleepNanoseconds);
      sleep_cycles_ = nanoseconds * launch().clock_mhz / 1000;
      flow_.next();
      if (flow_.active() != 0) return Status::kSleeping;
      break;
    }
    default:
      return meet(instruction, operands, lanes);
  }
  return flow_.active() != 0 ? Status::kRunning : find_work(instruction);
}

Warp::Status Warp::meet(const Instruction& instruction, Operands& operands, LaneMask& lanes) {
  if (rendezvous_.try_run(instruction, operands, lanes, flow_.live())) return pass(instruction);
  return wait_for_others(instruction, lanes);
}

Warp::Status Warp::wait_for_others(const Instruction& instruction, LaneMask& lanes) {
  lanes = 0;
  flow_.suspend(ControlFlow::Wait::kCollective, flow_.pc());
  flow_.wake(rendezvous_.complete(flow_.live()));
  return flow_.active() != 0 ? Status::kRunning : find_work(instruction);
}

/// Paths that have yet to rejoin do so here, as at a __syncwarp.
Warp::Status Warp::gather_whole_warp(const Instruction& instruction, Operands& operands,
                                     LaneMask& lanes) {
  const LaneMask active = flow_.active();
  if (lanes == 0) return pass(instruction);
  if (rendezvous_.try_gather(active, flow_.live())) {
    if (active == flow_.live() && lanes == active)
      return follow_multiplies(instruction, operands, lanes);
    raise(Fault::Kind::kIllegalInstruction, instruction, lowest(lanes)).detail =
        fmt::format("only the lanes {:#010x} run an instruction that needs the whole warp", lanes);
    lanes = 0;
    return Status::kFaulted;
  }
  return wait_for_others(instruction, lanes);
}

Warp::Status Warp::follow_multiplies(const Instruction& instruction, const Operands& operands,
                                     LaneMask lanes) {
  const Opcode opcode = instruction.operation.opcode;
  const bool of_multiplies = instruction.operation.variant_as<Token>() == Token::kMultiply;
  const uint32_t operand = (*operands.sources[0])[0];
  const auto find = [this](uint32_t tag) {
    return std::ranges::find(multiplies_, tag, &std::pair<uint32_t, uint32_t>::first);
  };
  if (opcode == Opcode::kGroupMultiply) {
    const auto earlier = find(instruction.product.tag);
    (earlier != multiplies_.end() ? *earlier : multiplies_.emplace_back()) = {
        instruction.product.tag, 0};
  } else if (opcode == Opcode::kCommit && of_multiplies) {
    for (auto& [tag, commits] : multiplies_) ++commits;
  } else if (opcode == Opcode::kAwait && of_multiplies) {
    std::erase_if(multiplies_,
                  [operand](const auto& multiply) { return multiply.second > operand; });
  } else if (opcode == Opcode::kCheckAwaited && lanes != 0 && find(operand) != multiplies_.end()) {
    raise(Fault::Kind::kIllegalInstruction, instruction, lowest(lanes)).detail =
        "a wgmma's accumulator is read before the wgmma.wait_group that covers it";
    return Status::kFaulted;
  }
  return pass(instruction);
}

void Warp::branch(const Instruction& instruction, LaneMask lanes) {
  if (lanes != 0 && instruction.target <= flow_.pc()) {
    looping_test_pc_ = std::exchange(test_pc_, kNoPc);
    Activity& activity = home_->activity;
    ++(instruction.may_spin ? activity.polls : activity.trips);
    if (loop_.wants_sample(activity.events)) loop_.sample(state_hash());
  }
  flow_.branch(lanes, instruction.target, instruction.rejoin);
  if (!instruction.may_spin || launch().thread_model != ThreadModel::kIndependent) return;
  if (flow_.active() == flow_.live()) {
    spins_ = 0;
  } else if (lanes != 0) {
    spins_ = (spins_ + 1) % kSpinsBeforeRelease;
    if (spins_ == 0) flow_.release_from_joins(kAllLanes);
    flow_.wake(rendezvous_.complete(flow_.live()));
    flow_.yield();
  }
}

uint64_t Warp::state_hash() const {
  const std::span<const Row> rows = home_->registers_of(*this);
  const std::string_view registers(reinterpret_cast<const char*>(rows.data()), rows.size_bytes());
  uint64_t hash = std::hash<std::string_view>{}(registers) + spins_;
  for (const ControlFlow::Path& path : flow_.paths()) {
    hash = std::rotl(hash, 7) * 0x9e3779b97f4a7c15 + join_words(path.pc, path.lanes);
  }
  return hash;
}

Warp::Status Warp::call(const Instruction& instruction, const Operands& operands, LaneMask lanes) {
  const Row& stack_pointer = *operands.sources[0];
  for (const uint32_t lane : Bits(lanes)) {
    if (stack_pointer[lane] <= launch().stack_bytes()) continue;
    raise(Fault::Kind::kStackOverflow, instruction, lane).address = stack_pointer[lane];
    return Status::kFaulted;
  }
  flow_.call(instruction.target);
  return Status::kRunning;
}

BarrierArrival Warp::first_arrival(const Instruction& instruction, const Operands& operands,
                                   uint32_t lane) const {
  switch (instruction.operation.variant_as<BarrierKind>()) {
    case BarrierKind::kWarpgroup:
      return {kFirstWarpgroupBarrier + id_.index_in_block / kWarpgroupWarps, kWarpgroupWarps};
    case BarrierKind::kCluster:
      return {instruction.operation.opcode == Opcode::kBarrier ? kClusterWait : kClusterArrival};
    default:
      return {(*operands.sources[0])[lane], divide_up((*operands.sources[1])[lane], kWarpSize)};
  }
}

Warp::Status Warp::arrive(const Instruction& instruction, const Operands& operands,
                          LaneMask lanes) {
  const uint32_t first = lowest(lanes);
  const BarrierArrival own = first_arrival(instruction, operands, first);
  const uint32_t barrier = own.barrier;
  const bool unknown = instruction.source_count != 0 && barrier >= kBarriersPerBlock;
  const bool joins_others = flow_.waiting_for(ControlFlow::Wait::kBarrier) != 0;
  if (unknown || (joins_others && barrier != arrival_.barrier)) {
    raise(Fault::Kind::kIllegalInstruction, instruction, first).detail =
        unknown
            ? fmt::format("barrier {} does not exist", barrier)
            : fmt::format("lanes of one warp are at barriers {} and {}", arrival_.barrier, barrier);
    return Status::kFaulted;
  }
  if (!joins_others) arrival_ = own;
  if (instruction.source_count > 2) {
    const LaneMask ayes = nonzero_lanes(*operands.sources[2]);
    arrival_.ayes += count_of(lanes & ayes);
    arrival_.noes += count_of(lanes & ~ayes);
  }
  // Even a path that only arrives waits for the warp's others, since the warp counts once.
  arrival_.waits = arrival_.waits || instruction.operation.opcode == Opcode::kBarrier;
  if (arrival_.waits && flow_.active() == flow_.live()) {
    flow_.suspend_all(ControlFlow::Wait::kBarrier);
    return Status::kAtBarrier;
  }
  flow_.suspend(ControlFlow::Wait::kBarrier, flow_.pc() + 1);
  return flow_.active() != 0 ? Status::kRunning : find_work(instruction);
}

/// No path can run. Frees one if the rules allow, or says what the whole warp waits for.
Warp::Status Warp::find_work(const Instruction& instruction) {
  if (flow_.live() == 0) return Status::kEnded;
  while (flow_.active() == 0) {
    if (flow_.waiting_for(ControlFlow::Wait::kCollective) == 0) {
      if (flow_.release_from_joins(awaited_at_barrier())) continue;
      if (arrival_.waits) return Status::kAtBarrier;
      flow_.wake(flow_.waiting_for(ControlFlow::Wait::kBarrier));
      return Status::kPassedBarrier;
    }
    if (const LaneMask ready = rendezvous_.complete(flow_.live())) {
      flow_.wake(ready);
    } else if (!flow_.release_from_joins(rendezvous_.awaited(flow_.live()))) {
      raise(Fault::Kind::kDeadlock, instruction, lowest(flow_.live())).pc = kNoPc;
      return Status::kFaulted;
    }
  }
  return Status::kRunning;
}

/// A join is only lowering's guess, so lanes held there may have yet to reach the barrier, or to
/// end. On the stack, those that have plainly gone past it count as having arrived, as on silicon.
LaneMask Warp::awaited_at_barrier() const {
  using Wait = ControlFlow::Wait;
  LaneMask awaited = flow_.live() & ~flow_.waiting_for(Wait::kBarrier);
  if (awaited == 0 || launch().thread_model != ThreadModel::kStack) return awaited;
  const std::vector<ControlFlow::Path> paths = flow_.paths();
  for (const ControlFlow::Path& held : paths) {
    const auto has_bypassed = [&](const ControlFlow::Path& other) {
      return other.wait != Wait::kBarrier ||
             have_bypassed_barrier(*launch().program, held.pc, other.pc - 1);
    };
    if (held.wait == Wait::kJoin && std::ranges::all_of(paths, has_bypassed))
      awaited &= ~held.lanes;
  }
  return awaited;
}

void Warp::leave_barrier(const BarrierArrival& totals) {
  last_totals_ = totals;
  flow_.wake(flow_.waiting_for(ControlFlow::Wait::kBarrier));
}

const Row& Warp::read_special(Special special, Cycle cycle) {
  if (special <= Special::kThreadZ)
    return launch().thread_indices[id_.index_in_block][static_cast<size_t>(special)];
  Row& row = home_->special;
  if (special == Special::kLane ||
      (special >= Special::kLanesEqual && special <= Special::kLanesFrom)) {
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) row[lane] = lane_special(special, lane);
  } else {
    row.fill(uniform_special(special, cycle));
  }
  return row;
}

uint32_t Warp::uniform_special(Special special, Cycle cycle) {
  if (special >= Special::kClockLow) ++home_->activity.events;
  switch (special) {
    case Special::kBlockX:
      return low_word(id_.block % launch().grid.x);
    case Special::kBlockY:
      return launch().grid.coordinates_of(id_.block).y;
    case Special::kBlockZ:
      return launch().grid.coordinates_of(id_.block).z;
    case Special::kClusterX:
    case Special::kClusterY:
    case Special::kClusterZ:
    case Special::kInClusterX:
    case Special::kInClusterY:
    case Special::kInClusterZ:
      return place_in_clusters(launch(), id_.block, special);
    case Special::kClusterRank:
      return id_.rank;
    case Special::kWarpSlot:
      return id_.slot;
    case Special::kSm:
      return id_.sm;
    case Special::kClockLow:
      return low_word(last_timer_ = cycle);
    case Special::kClockHigh:
      return high_word(cycle);
    case Special::kNanosecondsLow:
      return low_word(last_timer_ = cycle * 1000 / launch().clock_mhz);
    case Special::kNanosecondsHigh:
      return high_word(cycle * 1000 / launch().clock_mhz);
    case Special::kTimerHigh:
      return high_word(last_timer_);
    case Special::kBarrierAyes:
      return last_totals_.ayes;
    case Special::kBarrierNoes:
      return last_totals_.noes;
    default:
      return flow_.active();
  }
}

Fault& Warp::raise(Fault::Kind kind, const Instruction& instruction, uint32_t lane) {
  return home_->fault = launch().fault_of(kind, id_, instruction, lane);
}

void Warp::list_stuck_lanes(const char* running, std::vector<StuckLanes>& list) const {
  for (const ControlFlow::Path& path : flow_.paths()) {
    StuckLanes stuck{launch().grid.coordinates_of(id_.block), id_.index_in_block, path.lanes,
                     path.pc, loops_forever() ? "spins on memory that no thread changes" : running};
    if (path.wait == ControlFlow::Wait::kBarrier) {
      stuck.pc = path.pc - 1;
      stuck.waiting_for = describe_barrier(arrival_.barrier);
    } else if (path.wait == ControlFlow::Wait::kCollective) {
      stuck.waiting_for = fmt::format("waits for lanes {:#010x} in a warp-wide operation",
                                      rendezvous_.awaited(flow_.live()));
    } else if (path.lanes != flow_.active()) {
      stuck.waiting_for = "waits for the warp's other path to rejoin it";
      stuck.awaits_other_path = true;
    } else if (looping_test_pc_ != kNoPc && loops_forever()) {
      stuck.pc = looping_test_pc_;
      stuck.waiting_for =
          "waits for a phase of an mbarrier that never completes: arrivals or bytes are missing";
    } else {
      stuck.spins = loops_forever();
    }
    list.push_back(std::move(stuck));
  }
}

}  // namespace warpsim
