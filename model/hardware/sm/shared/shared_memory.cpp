#include "hardware/sm/shared/shared_memory.h"

#include <algorithm>
#include <cstring>

#include "hardware/sm/shared/bank_conflicts.h"

namespace warpsim {

namespace {

uint64_t banks_of(const SharedAccess& access, uint32_t bank_count) {
  uint64_t banks = 0;
  for (const uint32_t lane : Bits(access.resolved->shared)) {
    for (uint32_t byte = 0; byte < access.execution->instruction->access.bytes();
         byte += kWordBytes)
      banks |= uint64_t{1} << (access.resolved->offsets[lane] + byte) / kWordBytes % bank_count;
  }
  return banks;
}

/// The access whose rule of conflicts it follows.
Opcode banked_as(const Instruction& instruction) {
  if (instruction.access.atomic_method == AtomicMethod::kMerged) return Opcode::kStore;
  return instruction.operation.opcode == Opcode::kTestPhase ? Opcode::kLoad
                                                            : instruction.operation.opcode;
}

}  // namespace

SharedMemory::SharedMemory(const sc_core::sc_module_name& name, ClockDomain& domain,
                           const SharedMemoryConfig& config)
    : sc_module(name), probe_(domain.probe), config_(config), storage_(domain.host_cache) {
  users.bind(static_cast<Target<SharedAccess>&>(*this));
  domain.host_cache.keep<Target<SharedAccess>>(*this);
  domain.host_cache.keep_between(config_, conflict_passes_);
  domain.probe.counters.add("shared.accesses", accesses_, "warp instructions",
                            "Loads, stores and atomics on shared memory");
  domain.probe.counters.add("shared.conflict_passes", conflict_passes_, "passes",
                            "Extra passes that bank conflicts caused");
  domain.probe.counters.add("shared.tile_bytes", tile_bytes_, "bytes",
                            "Read by the tensor cores for wgmma");
}

[[gnu::flatten]] void SharedMemory::b_transport(SharedAccess& access, sc_core::sc_time& /*delay*/) {
  if (access.kind > SharedAccess::Kind::kRemoteLanes) {
    serve_others(access);
    return;
  }
  access.changed = access_shared(block_of(access), *access.execution->instruction,
                                 access.execution->operands, *access.resolved);
  book_banks(access);
  if (!access.changed) return;
  outside_changes_ += access.kind == SharedAccess::Kind::kRemoteLanes ? 1 : 0;
  const Operation& operation = access.execution->instruction->operation;
  if (operation.opcode == Opcode::kAtomic && operation.variant_as<Combine>() >= Combine::kArrive)
    tell_of_phase(access.free_cycle);
}

void SharedMemory::serve_others(SharedAccess& access) {
  if (access.kind == SharedAccess::Kind::kClear) {
    storage_.give(access.block_slots, access.block_bytes);
  } else if (access.kind == SharedAccess::Kind::kTiles) {
    read_tiles(access);
  } else {
    move_parcel(access);
  }
}

void SharedMemory::read_tiles(SharedAccess& access) {
  const Execution& execution = *access.execution;
  const MatrixProduct& product = execution.instruction->product;
  access.beyond =
      fetch_tiles({block_of(access), execution.warp.launch->shared_bytes()}, product,
                  execution.operands.sources[0], execution.warp.index_in_block, *access.tiles);
  work_end_ =
      std::max(work_end_, access.cycle * kWarpgroupWarps) + tile_cycles_of(product, config_);
  access.free_cycle = divide_up<Cycle>(work_end_, kWarpgroupWarps);
  tile_bytes_ += tile_bytes_of(product) / kWarpgroupWarps;
}

void SharedMemory::move_parcel(SharedAccess& access) {
  hold_banks(access, divide_up<uint32_t>(access.parcel->bytes, config_.banks * kWordBytes));
  if (access.kind == SharedAccess::Kind::kCollect) {
    access.parcel->collect(block_of(access));
    return;
  }
  ++outside_changes_;
  if (access.parcel->deliver(block_of(access))) tell_of_phase(access.free_cycle);
}

void SharedMemory::tell_of_phase(Cycle cycle) {
  PhaseEnd end{cycle};
  phase_ends.send(end);
}

/// Returns when the first pass begins.
Cycle SharedMemory::hold_banks(SharedAccess& access, uint32_t passes) {
  const Cycle start = std::max(access.cycle, free_cycle_);
  const Cycle cycles = Cycle{passes} * config_.pass_cycles;
  access.free_cycle = free_cycle_ = start + cycles;
  work_end_ = std::max(work_end_, start * kWarpgroupWarps) + cycles * kWarpgroupWarps;
  return start;
}

unsigned SharedMemory::transport_dbg(SharedAccess& access) {
  std::memcpy(access.peeked.data(), block_of(access) + access.peek_offset, access.peeked.size());
  return static_cast<unsigned>(access.peeked.size());
}

/// Warps that retry swaps in perfect step could starve one of them for ever. Silicon is never so
/// regular, so now and then a swap is late. A prime makes that fall on each warp in turn.
Cycle SharedMemory::swap_jitter() {
  constexpr uint32_t kSwapsApart = 251;
  loop_swaps_ = (loop_swaps_ + 1) % kSwapsApart;
  return loop_swaps_ == 0 ? config_.latency_cycles : 0;
}

void SharedMemory::book_banks(SharedAccess& access) {
  const Instruction& instruction = *access.execution->instruction;
  const AtomicMethod method = instruction.access.atomic_method;
  const Opcode opcode = instruction.operation.opcode;
  const ResolvedAccess& resolved = *access.resolved;
  // Words that lie side by side in the banks, or are the same, need one pass.
  const bool side_by_side = resolved.differing_bits < config_.banks * kWordBytes &&
                            config_.bank_rule != BankRule::kHalfWarp && opcode != Opcode::kAtomic &&
                            instruction.access.bytes() <= kWordBytes;
  const bool one_per_bank = method == AtomicMethod::kOnePerBank;
  const LaneMask lanes = one_per_bank ? first_on_each_bank(resolved) : resolved.shared;
  const BankPasses passes =
      side_by_side ? BankPasses{1, 1}
                   : count_bank_passes(config_, banked_as(instruction), resolved.offsets, lanes,
                                       instruction.access.bytes(), resolved.differing_bits);
  const uint32_t extra = passes.taken - passes.least;
  // By half-warps, a conflict in one half sends the whole instruction round again.
  const uint32_t held = std::max(passes.taken, 2 * passes.most_of_a_half);
  uint32_t replays = passes.most_of_a_half != 0 ? held - 2 : extra;
  if (opcode == Opcode::kLoadMatrix) replays = held - 1;
  // A compare-and-swap takes one pass for each of its operands.
  const bool swaps = opcode == Opcode::kAtomic && config_.atomic_loop_cycles != 0 &&
                     instruction.operation.variant_as<Combine>() == Combine::kCompareAndSwap;
  if (swaps) replays = 2 * replays + 1;
  const Cycle start = hold_banks(access, swaps ? 2 * held : held);
  Cycle latency = config_.latency_cycles + (opcode == Opcode::kAtomic ? config_.atomic_cycles : 0);
  if (one_per_bank) latency = instruction.latency_cycles + swap_jitter();
  access.result_cycle =
      std::max(free_cycle_, start + latency + Cycle{replays} * config_.replay_cycles);
  if (access.kind == SharedAccess::Kind::kLanes)
    probe_.tell([this, &access, extra, start] {
      return event::SharedAccessed{access.execution->work(), banks_of(access, config_.banks), extra,
                                   start, free_cycle_};
    });
  ++accesses_;
  conflict_passes_ += extra;
  if (extra == 0) return;
  if (GridTally* tally = probe_.tallies.find(access.execution->warp.launch))
    tally->access_at(access.execution->pc).conflict_cycles += Cycle{extra} * config_.pass_cycles;
}

}  // namespace warpsim
