#include "hardware/sm/load_store/transaction_builder.h"

#include <algorithm>

#include "execution/sectors.h"
#include "hardware/sm/shared/bank_conflicts.h"

namespace warpsim {
namespace {

/// Where local memory lies for the caches and DRAM. No data is kept there.
constexpr uint64_t kLocalMemoryBase = uint64_t{1} << 44;

/// Each bank of tags looks up one line a pass. Higher address bits fold into the choice of bank.
uint32_t count_tag_passes(std::span<const Transaction> transactions, uint32_t banks) {
  std::array<uint8_t, kWarpSize> lines_on_bank{};
  uint8_t most = 0;
  for (const Transaction& transaction : transactions) {
    uint32_t line = low_word(transaction.line / kLineBytes);
    for (const int shift : {16, 8, 4, 2}) line ^= line >> shift;
    most = std::max(most, ++lines_on_bank[line % banks]);
  }
  return most;
}

uint32_t count_data_passes(const SharedMemoryConfig& banks, const ResolvedAccess& resolved,
                           bool loads, uint32_t bytes) {
  if (resolved.consecutive && banks.banks >= kWarpSize && banks.bank_rule != BankRule::kHalfWarp)
    return 1;
  Row offsets;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    offsets[lane] =
        low_word(resolved.consecutive ? (*resolved.consecutive)[lane] : resolved.addresses[lane]);
  const Opcode opcode = loads ? Opcode::kLoad : Opcode::kStore;
  return count_bank_passes(banks, opcode, offsets, resolved.global, bytes).taken;
}

/// Says which of the line a write covers, and returns a bit for each of those bytes.
template <class Addresses>
std::array<uint32_t, kSectorsPerLine> cover(MemoryRequest& write, const Addresses& addresses,
                                            uint32_t word_bytes) {
  std::array<uint32_t, kSectorsPerLine> bytes{};
  const LaneMask lanes = std::exchange(write.mask, 0);
  for (const uint32_t lane : Bits(lanes)) {
    const uint32_t offset = low_word(addresses[lane]) % kLineBytes;
    write.written |= static_cast<SectorMask>(1U << offset / kSectorBytes);
    write.mask |= first_lanes(word_bytes / kWordBytes) << offset / kWordBytes;
    if (word_bytes < kWordBytes)
      bytes[offset / kSectorBytes] |= first_lanes(word_bytes) << offset % kSectorBytes;
  }
  for (uint32_t word = 0; word_bytes < kWordBytes && word < kLineBytes / kWordBytes; ++word) {
    const uint32_t missing = ~bytes[word / kWordsPerSector] >> word % kWordsPerSector * kWordBytes;
    if ((missing & first_lanes(kWordBytes)) == 0) write.mask |= 1U << word;
  }
  return bytes;
}

void note_offsets(std::array<uint8_t, kWarpSize>& offsets, const LaneAddresses& addresses) {
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    offsets[lane] = static_cast<uint8_t>(addresses[lane] % kLineBytes);
}

std::array<uint32_t, 2> least_bytes_of(CoalescingRule rule) {
  if (rule < CoalescingRule::kLines) return {2 * kSectorBytes, 2 * kSectorBytes};
  return {kSectorBytes, rule == CoalescingRule::kLines ? kLineBytes : kSectorBytes};
}

MemoryRequest::Command command_of(Opcode opcode) {
  using enum MemoryRequest::Command;
  return only_reads(opcode) ? kRead : opcode == Opcode::kStore ? kWrite : kAtomic;
}

}  // namespace

TransactionBuilder::TransactionBuilder(TransactionQueue& queue, const GpuConfig& config,
                                       Probe& probe)
    : probe_(probe),
      queue_(queue),
      banks_(config.shared),
      l1_(config.l1),
      latency_cycles_(config.lsu.latency_cycles),
      warp_slots_(config.sm.max_warps),
      least_bytes_(least_bytes_of(config.lsu.coalescing)),
      coalescer_(config.lsu.coalescing) {
  probe.counters.add("lsu.global_accesses", counts_.global_accesses, "warp instructions",
                     "That reached global memory");
  probe.counters.add("lsu.local_accesses", counts_.local_accesses, "warp instructions",
                     "That reached local memory");
  probe.counters.add("lsu.transactions", counts_.transactions, "transactions",
                     "What the global and local accesses became after coalescing");
  probe.counters.add("lsu.requested_bytes", counts_.requested_bytes, "bytes",
                     "What the threads of global and local accesses asked for");
  probe.counters.add("lsu.read_bytes", counts_.read_bytes, "bytes",
                     "Size of the reading transactions");
  probe.counters.add("lsu.write_bytes", counts_.write_bytes, "bytes",
                     "Size of the writing transactions");
}

MemoryRequest& TransactionBuilder::push(PendingAccess& access, const Transaction& transaction,
                                        Cycle start, MemoryRequest::Command command,
                                        MemoryRequest::Kind kind) {
  MemoryRequest& request = queue_.push(access);
  request.cycle = start;
  request.id = access.execution->id;
  request.command = command;
  request.kind = kind;
  request.line = transaction.line;
  request.mask = transaction.lanes;
  request.sectors = transaction.sectors;
  return request;
}

void TransactionBuilder::queue_global(const Launch& launch, PendingAccess& access,
                                      ResolvedAccess& resolved, Cycle start) {
  using Command = MemoryRequest::Command;
  using Kind = MemoryRequest::Kind;
  const Execution& execution = *access.execution;
  const Instruction& instruction = *access.instruction;
  const MemoryAccess& shape = instruction.access;
  make_physical(*launch.memory, resolved);
  const Command command = command_of(instruction.operation.opcode);
  access.consecutive = resolved.consecutive.has_value();
  if (command == Command::kAtomic) {
    access.atomic = &queue_.lend_atomic();
    access.atomic->take_operands(instruction, Space::kGlobal, execution.operands, resolved.global,
                                 &launch.services->heap);
    note_offsets(access.atomic->offsets, resolved.addresses);
  } else if (resolved.consecutive) {
    access.offsets[0] = static_cast<uint8_t>(resolved.consecutive->origin % kLineBytes);
  } else if (command == Command::kRead) {
    note_offsets(access.offsets, resolved.addresses);
  }

  const bool cached = l1_.present() && command == Command::kRead && !shape.coherent;
  const auto transactions =
      resolved.consecutive ? coalescer_(*resolved.consecutive, resolved.global, cached)
                           : coalescer_(resolved.addresses, resolved.global, shape.bytes(), cached);
  const uint32_t moved =
      count_transactions(execution, resolved.global, shape.bytes(), transactions);
  // A copy that passes L1 uses the banks only when it lands.
  const bool in_banks = banks_.in_l1 && l1_.present() && !(access.lands && shape.coherent);
  const Cycle scatter_cycles = in_banks ? pass_l1_banks(access, resolved, start, transactions) : 0;
  if (GridTally* grid = probe_.tallies.find(&launch)) {
    AccessTally& tally = grid->access_at(execution.pc);
    const uint32_t requested = count_of(resolved.global) * shape.bytes();
    tally.scatter_cycles += scatter_cycles;
    tally.requested_bytes += requested;
    tally.global_bytes += moved;
    tally.wasted_bytes +=
        moved - std::min(moved, std::max(requested, least_bytes_[cached ? 1 : 0]));
  }
  for (const Transaction& transaction : transactions) {
    MemoryRequest& request =
        push(access, transaction, start, command, shape.coherent ? Kind::kCoherent : Kind::kCached);
    request.system = shape.system;
    if (command == Command::kWrite) {
      fill_with_store(request, execution, resolved);
    } else if (command == Command::kAtomic) {
      request.atomic = access.atomic;
    } else if (!cached) {
      request.data = &queue_.lend_line();
    }
  }
  ++counts_.global_accesses;
}

void TransactionBuilder::fill_with_store(MemoryRequest& request, const Execution& execution,
                                         const ResolvedAccess& resolved) {
  const MemoryAccess& shape = execution.instruction->access;
  const LaneMask lanes = request.mask;
  if (resolved.consecutive) {
    const uint32_t offset = low_word((*resolved.consecutive)[lowest(lanes)]) % kLineBytes;
    request.mask = lanes >> lowest(lanes) << offset / kWordBytes;
    request.written = sectors_with_any(request.mask);
    request.data = &queue_.lend_line();
    store_consecutive(execution.operands, lanes, &request.data->bytes[offset]);
    return;
  }
  const auto bytes = cover(request, resolved.addresses, shape.bytes());
  request.masked = shape.bytes() < kWordBytes;
  if (request.masked) {
    MaskedLineData& data = queue_.lend_masked_line();
    data.enabled = bytes;
    request.data = &data;
  } else {
    request.data = &queue_.lend_line();
  }
  store_lanes(shape, execution.operands, lanes,
              [line = request.data->bytes.data(), &resolved](uint32_t lane) {
                return line + resolved.addresses[lane] % kLineBytes;
              });
}

/// Where L1 is made of the banks of shared memory, a global access has the same conflicts.
Cycle TransactionBuilder::pass_l1_banks(PendingAccess& access, const ResolvedAccess& resolved,
                                        Cycle start,
                                        std::span<const Transaction> transactions) const {
  const uint32_t bytes = access.instruction->access.bytes();
  if (transactions.size() == 1 && bytes <= kWordBytes) return 0;
  const bool loads = only_reads(access.instruction->operation.opcode);
  const uint32_t passes = std::max(count_data_passes(banks_, resolved, loads, bytes),
                                   count_tag_passes(transactions, l1_.lookups_per_cycle));
  Execution& execution = *access.execution;
  // A copy goes through them twice: out of L1, and into shared memory.
  const Cycle held = Cycle{passes} * banks_.pass_cycles * (access.lands ? 2 : 1);
  execution.free_cycle = std::max(execution.free_cycle, start + held);
  execution.result_cycle = execution.free_cycle;
  const Cycle extra =
      Cycle{passes - std::min(passes, divide_up(bytes, kWordBytes))} * banks_.pass_cycles;
  if (!loads) return extra;
  access.passes = passes;
  const Cycle hit = start + latency_cycles_ + l1_.latency_cycles;
  execution.result_cycle =
      std::max(execution.result_cycle, hit + Cycle{passes - 1} * banks_.replay_cycles);
  return extra;
}

/// The lanes' words are interleaved, so a warp that uses one offset is coalesced.
void TransactionBuilder::queue_local(const Launch& launch, PendingAccess& access,
                                     const ResolvedAccess& resolved, Cycle start) {
  const WarpId& warp = access.execution->warp;
  const uint32_t bytes = access.instruction->access.bytes();
  const uint32_t word_bytes = std::min(bytes, kWordBytes);
  const bool writes = access.instruction->operation.opcode != Opcode::kLoad;
  const uint64_t warp_number = uint64_t{warp.sm} * warp_slots_ + warp.slot;
  // An odd number of lines apart, so that warps spread over the sets of the caches.
  const uint64_t base =
      kLocalMemoryBase + warp_number * (launch.local_bytes / kWordBytes | 1) * kLineBytes;

  const MemoryRequest::Command command = command_of(writes ? Opcode::kStore : Opcode::kLoad);
  LaneAddresses addresses{};
  uint32_t moved = 0;
  for (uint32_t part = 0; part < bytes; part += kWordBytes) {
    for (const uint32_t lane : Bits(resolved.local)) {
      const uint64_t offset = resolved.offsets[lane] + part;
      addresses[lane] = base + offset / kWordBytes * kLineBytes + uint64_t{lane} * kWordBytes +
                        offset % kWordBytes;
    }
    const auto transactions =
        coalescer_(addresses, resolved.local, word_bytes, l1_.present() && !writes);
    moved += count_transactions(*access.execution, resolved.local, word_bytes, transactions);
    for (const Transaction& transaction : transactions) {
      MemoryRequest& request =
          push(access, transaction, start, command, MemoryRequest::Kind::kLocal);
      request.timing_only = true;
      if (writes) cover(request, addresses, kWordBytes);
    }
  }
  ++counts_.local_accesses;
  if (GridTally* grid = probe_.tallies.find(&launch))
    grid->access_at(access.execution->pc).local_bytes += moved;
}

uint32_t TransactionBuilder::count_transactions(const Execution& execution, LaneMask lanes,
                                                uint32_t word_bytes,
                                                std::span<const Transaction> transactions) {
  const uint32_t requested = count_of(lanes) * word_bytes;
  const auto count = static_cast<uint32_t>(transactions.size());
  uint32_t moved = 0;
  for (const Transaction& transaction : transactions) moved += transaction.bytes();
  const bool writes = execution.instruction->operation.opcode == Opcode::kStore;
  counts_.transactions += count;
  counts_.requested_bytes += requested;
  (writes ? counts_.write_bytes : counts_.read_bytes) += moved;
  probe_.tell([&execution, count, requested, moved] {
    return event::Coalesced{execution.work(), count, requested, moved};
  });
  return moved;
}

}  // namespace warpsim
