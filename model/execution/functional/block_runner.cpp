#include "execution/functional/block_runner.h"

#include <algorithm>

#include "execution/operands.h"
#include "execution/services.h"
#include "isa/new_instruction.h"

namespace warpsim {
namespace {

/// Instructions for each of its warps that a block runs before the next, unless it only waits.
constexpr uint64_t kSliceInstructions = 2048;
constexpr uint64_t kLongSliceInstructions = 64 * kSliceInstructions;

}  // namespace

BlockRunner::BlockRunner(const Launch& launch, uint32_t sms, Cycle first_cycle, HeldStores* held,
                         Watcher* watcher, BlockListener* listener)
    : launch_(launch),
      sms_(sms),
      first_cycle_(first_cycle),
      rows_per_warp_(launch.program->rows_per_warp()),
      held_(held),
      watcher_(watcher),
      listener_(listener) {
  home_.registers_of = [this](const Warp& warp) { return registers_of(*running_, warp); };
}

BlockRunner::Place& BlockRunner::add_place() {
  const size_t number = places.size();
  const uint32_t warps = launch_.warps_per_block();
  Place& place = places.emplace_back();
  place.number = number;
  place.sm = static_cast<uint16_t>(number % sms_);
  place.first_slot = static_cast<uint16_t>(number / sms_ * warps);
  place.registers.resize(warps * rows_per_warp_);
  place.shared.resize(launch_.shared_bytes());
  place.local.resize(warps);
  place.warps.reserve(warps);
  for (uint32_t i = 0; i < warps; ++i) place.warps.emplace_back(home_);
  return place;
}

void BlockRunner::start(Place& place, uint64_t started) {
  const bool in_cluster = launch_.program->uses_clusters;
  const uint64_t block = in_cluster ? launch_.block_after(started) : launch_.first_block + started;
  const auto rank = static_cast<uint16_t>(started % cluster_blocks());
  std::ranges::fill(place.registers, Row{});
  std::ranges::fill(place.shared, 0);
  place.barriers.start(launch_.warps_per_block(), in_cluster ? cluster_blocks() : 0);
  place.runnable.clear();
  place.tally = {started};
  if (listener_ != nullptr) place.instructions_by_warp.assign(place.warps.size(), 0);
  for (uint16_t index = 0; index < static_cast<uint16_t>(place.warps.size()); ++index) {
    place.local[index].clear();
    place.warps[index].start(
        {block, index, place.sm, static_cast<uint16_t>(place.first_slot + index), rank, &launch_});
    place.runnable.push_back(&place.warps[index]);
  }
  if (watcher_ != nullptr) watcher_->start_block(place.number, place.warps, place.shared);
}

BlockRunner::Slice BlockRunner::run_slice(Place& place) {
  running_ = &place;
  const Activity before = activity();
  const uint64_t first = outcome.warp_instructions;
  IdlePolls polls(before);
  while (!place.runnable.empty()) {
    const bool undisturbed = places.size() == 1 && activity().polls == before.polls;
    const uint64_t slice = undisturbed ? kLongSliceInstructions : kSliceInstructions;
    if (outcome.warp_instructions - first >= slice * place.warps.size()) return Slice::kUnfinished;
    if (!run_next_warp(place)) return Slice::kStopped;
    if (!place.runnable.empty() && polls.count(activity()) > place.runnable.size())
      return Slice::kWaiting;
  }
  if (place.barriers.all_ended()) return Slice::kEnded;
  if (cluster_blocks() > 1 && !place.barriers.deadlocked()) return Slice::kWaiting;
  outcome.fault = Fault{Fault::Kind::kDeadlock};
  return Slice::kStopped;
}

BlockRunner::Slice BlockRunner::run_cluster(size_t first) {
  const uint64_t budget =
      outcome.warp_instructions + kSliceInstructions * cluster_blocks() * launch_.warps_per_block();
  for (uint64_t events = ~activity().events;
       std::exchange(events, activity().events) != activity().events;) {
    bool all_ended = true;
    for (size_t place = first; place < first + cluster_blocks(); ++place) {
      const Slice slice = run_slice(places[place]);
      if (slice == Slice::kStopped) return slice;
      all_ended = all_ended && slice == Slice::kEnded;
    }
    if (all_ended) return Slice::kEnded;
    if (outcome.warp_instructions >= budget) return Slice::kUnfinished;
  }
  return Slice::kWaiting;
}

/// False if the block must stop.
bool BlockRunner::run_next_warp(Place& place) {
  Warp& warp = *place.runnable.front();
  place.runnable.pop_front();
  const Warp::Status status = watcher_ != nullptr    ? run_watched_turn(place, warp)
                              : listener_ != nullptr ? run_tallied_turn(place, warp)
                                                     : run_turn(place, warp);
  if (status == Warp::Status::kFaulted) {
    if (held_ == nullptr) outcome.fault = home_.fault;
    return false;
  }
  if (status < Warp::Status::kAtBarrier) place.runnable.push_back(&warp);
  if (status < Warp::Status::kPassedBarrier) return true;
  ++activity().events;
  if (watcher_ != nullptr) watcher_->stop(place.number, warp, status);
  release(place, place.barriers.notify(warp.id().index_in_block, status, warp.arrival()));
  if (listener_ != nullptr && place.barriers.all_ended()) tell_of_end(place);
  if (const std::optional<ClusterNews> news = place.barriers.take_news()) {
    for (uint32_t rank = 0; rank < cluster_blocks(); ++rank) {
      Place& other = places[place.number - warp.id().rank + rank];
      release(other, other.barriers.hear(warp.id().rank, *news));
    }
  }
  return true;
}

void BlockRunner::release(Place& place, std::span<const Barriers::Release> warps) {
  for (const auto& [index, totals] : warps) {
    place.warps[index].leave_barrier(totals);
    if (watcher_ != nullptr) watcher_->resume(place.number, place.warps[index]);
    place.runnable.push_back(&place.warps[index]);
  }
}

Warp::Status BlockRunner::run_tallied_turn(Place& place, Warp& warp) {
  const Unit unit = warp.instruction().unit;
  ++place.tally.turns;
  if (unit == Unit::kSfu || unit == Unit::kFp64 || unit == Unit::kTensor) ++place.tally.side_turns;
  const uint64_t before = outcome.warp_instructions;
  const Warp::Status status = run_turn(place, warp);
  place.instructions_by_warp[warp.id().index_in_block] += outcome.warp_instructions - before;
  return status;
}

Warp::Status BlockRunner::run_turn(Place& place, Warp& warp) {
  Row* registers = registers_of(place, warp).data();
  Operands operands;
  Warp::Status status = Warp::Status::kRunning;
  for (uint32_t i = 0; i < kTurnInstructions && status == Warp::Status::kRunning; ++i) {
    const Instruction& instruction = warp.instruction();
    if (instruction.record.gathered) [[unlikely]] {
      status = run_gathered(place, warp, instruction);
      continue;
    }
    bind_operands(instruction, registers, launch_.uniforms.data(), operands);
    LaneMask lanes = enabled_lanes(instruction, registers, warp.active());
    const bool timed = reads_clock(instruction.operation);
    if (timed && held_ != nullptr) return Warp::Status::kFaulted;
    status = warp.step(instruction, operands, lanes, timed ? first_cycle_ + elapsed() : 0);
    ++outcome.warp_instructions;
    outcome.thread_instructions += count_of(lanes);
    if (instruction.operand_load != kNoPc) {
      Operands of_load;
      const Instruction& load =
          split_off_load(*launch_.program, instruction, operands, of_load, loaded_operand_);
      if (!access_memory(place, warp, load, of_load, lanes)) return Warp::Status::kFaulted;
    }
    if (instruction.routine != nullptr) {
      instruction.routine(instruction.operation, operands, lanes);
    } else if (is_memory(instruction.operation.opcode)) {
      if (!access_memory(place, warp, instruction, operands, lanes)) return Warp::Status::kFaulted;
      // On silicon the other warps get far in the time of a global load.
      if (access_.global != 0 && instruction.destination_count != 0) break;
    } else if (instruction.operation.opcode == Opcode::kNew) {
      compute_new(*launch_.program, instruction, operands, lanes);
    }
  }
  return status;
}

bool BlockRunner::access_memory(Place& place, const Warp& warp, const Instruction& instruction,
                                const Operands& operands, LaneMask lanes) {
  accessor_.warp = warp.id();
  // Here the order of execution is already definite, so a stamp only has to keep it.
  accessor_.cycle = outcome.warp_instructions;
  access_.global = 0;
  const Opcode opcode = instruction.operation.opcode;
  bool done = true;
  if (opcode == Opcode::kCopyAsync) {
    done = copy_async(place, instruction, operands, lanes);
  } else if (opcode == Opcode::kCopyBulk) {
    done = copy_in_bulk(place, instruction, operands, lanes);
  } else if (has_address(opcode)) {
    done = transfer(place, instruction, operands, lanes);
  } else if (opcode == Opcode::kTexture) {
    access_.global = lanes;
    done = read_texture(instruction, operands, lanes);
  } else if (opcode != Opcode::kFence && lanes != 0) {
    const auto read_shared = [&place](uint64_t offset, uint32_t /*bytes*/) {
      return &place.shared[offset];
    };
    const ServiceMemory memory{place.local[warp.id().index_in_block], read_shared,
                               accessor_.launch().memory->reader()};
    done = held_ == nullptr && call_service(accessor_, instruction, operands, lanes, memory);
  }
  if (!done) home_.fault = accessor_.fault;
  return done;
}

bool BlockRunner::transfer(Place& place, const Instruction& instruction, const Operands& operands,
                           LaneMask lanes) {
  if (!resolve(accessor_, instruction, operands, lanes, access_)) return false;
  if (listener_ != nullptr && !tell_of_access(place, instruction)) return false;
  bool changed = instruction.operation.opcode == Opcode::kStore && lanes != 0;
  if (access_.shared != 0)
    changed |= access_shared(place.shared.data(), instruction, operands, access_);
  if ((access_.shared | access_.global) != lanes) {
    if (access_.remote != 0 && !access_other_blocks(place, instruction, operands)) return false;
    changed |= access_private(launch_, place.local[accessor_.warp.index_in_block], instruction,
                              operands, access_);
  }
  if (access_.global != 0 && held_ == nullptr)
    changed |= access_global(launch_, instruction, operands, access_);
  activity().events += changed ? 1 : 0;
  if (held_ == nullptr) return true;
  return !accessor_.log.near_miss &&
         (access_.global == 0 || held_->access(launch_, instruction, operands, access_));
}

[[gnu::noinline]] bool BlockRunner::tell_of_access(Place& place, const Instruction& instruction) {
  if ((access_.shared | access_.constant) != 0 && place.tally.counts_passes())
    place.tally.extra_passes += extra_passes(instruction, access_);
  return access_.global == 0 ||
         tell_of_lines(*listener_, *launch_.memory, instruction, access_, place.tally.block);
}

/// It lies in one line.
bool BlockRunner::tell_of_range(const Region& region, uint64_t address, uint32_t bytes,
                                bool writes) {
  return listener_ == nullptr ||
         listener_->before({&region, address - address % kLineBytes, running_->tally.block,
                            words_touched(address, bytes), writes});
}

void BlockRunner::tell_of_end(Place& place) {
  for (const uint64_t instructions : place.instructions_by_warp)
    place.tally.warp_instructions += instructions;
  place.tally.longest_warp = std::ranges::max(place.instructions_by_warp);
  listener_->end_block(place.tally);
}

bool BlockRunner::read_texture(const Instruction& instruction, const Operands& operands,
                               LaneMask lanes) {
  if (!texture_.plan(accessor_, instruction, operands, lanes)) return false;
  bool current = true;
  texture_.for_each_texel(lanes, [&](Texel& texel, const Region& region, uint32_t bytes) {
    const uint8_t* memory = region.at(texel.address);
    std::memcpy(texel.bytes.data(), memory, bytes);
    tell_of_range(region, texel.address, bytes, false);
    if (held_ != nullptr) current &= held_->note_read({&region, memory, memory + bytes});
  });
  texture_.give_results(operands);
  return current;
}

}  // namespace warpsim
