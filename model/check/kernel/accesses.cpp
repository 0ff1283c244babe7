#include "check/kernel/accesses.h"

#include <tuple>

#include <fmt/format.h>

#include "check/kernel/signals.h"
#include "check/kernel/undefined.h"
#include "execution/shared_operations.h"

namespace warpsim {
namespace {

AccessKind access_kind_of(const Instruction& instruction) {
  const Operation& operation = instruction.operation;
  const MemoryOrder order = instruction.access.order;
  const bool updates = operation.opcode == Opcode::kAtomic;
  const bool of_mbarrier = operation.opcode == Opcode::kTestPhase ||
                           (updates && operation.variant_as<Combine>() >= Combine::kArrive);
  const bool swaps = updates && operation.variant_as<Combine>() == Combine::kCompareAndSwap;
  return {writes_memory(operation.opcode),
          updates,
          swaps,
          order.strong,
          order.is_volatile,
          order.block_scope,
          of_mbarrier};
}

/// A bit for each element that counts. A compiler may load more than the program reads.
uint32_t used_elements(const Instruction& instruction, const Program& program) {
  uint32_t used = 0;
  for (uint32_t i = 0;
       instruction.operation.opcode == Opcode::kLoad && i < instruction.destination_count; ++i)
    used |= instruction.destination_slots[i] != program.sink_row() ? 1U << i : 0;
  return used != 0 ? used : first_lanes(instruction.access.elements);
}

/// Lanes of a plain load or store that does just what two lower ones do. They would tell nothing
/// new.
WARPSIM_VECTORISED LaneMask repeating_lanes(const WarpStep& step) {
  const MemoryAccess& shape = step.instruction.access;
  const bool is_own = shape.space == Space::kGeneric || shape.space == Space::kLocal;
  const Opcode opcode = step.instruction.operation.opcode;
  const bool stores_word = opcode == Opcode::kStore && shape.elements == 1;
  if ((opcode != Opcode::kLoad && !stores_word) || shape.order.strong || is_own) return 0;
  const Row& data = *step.operands.sources[stores_word ? kFirstDataSource : 0];
  const Row& low = *step.operands.sources[0];
  const Row& high = *step.operands.sources[1];
  LaneMask repeating = 0;
  for (LaneMask left = step.lanes; left != 0;) {
    const uint32_t first_low = low[lowest(left)];
    const uint32_t first_high = high[lowest(left)];
    const uint32_t first_data = data[lowest(left)];
    LaneMask same = left & lanes_where([&](uint32_t lane) {
                      return ((low[lane] ^ first_low) | (high[lane] ^ first_high) |
                              (data[lane] ^ first_data)) == 0;
                    });
    left &= ~same;
    same &= same - 1;
    same &= same - 1;
    // Such lanes come in large groups or not at all.
    if (same == 0) break;
    repeating |= same;
  }
  return repeating;
}

}  // namespace

Located Accesses::locate(const WarpStep& step, LaneMask lanes, uint32_t bytes) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.operation.opcode;
  Locator locator(grid_, step, grid_.warp_of(step).pointers.of(instruction.source_slots[0]),
                  !only_reads(opcode));
  Located located;
  locator.locate(lanes, bytes, located);
  if (locator.strayed) last_stray = &instruction;
  return located;
}

void Accesses::transfer(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const Opcode opcode = instruction.operation.opcode;
  const AccessKind kind = access_kind_of(instruction);
  CheckedWarp& warp = grid_.warp_of(step);
  if (warp.taints.any()) require_operands(step, kind);
  if (defer_read(step)) return;
  const auto elements =
      static_cast<uint32_t>(std::bit_width(used_elements(instruction, *grid_.launch.program)));
  const LaneMask repeating = grid_.order_of(step).views().size() == 1 ? repeating_lanes(step) : 0;
  Located located =
      locate(step,
             moves_matrices(opcode) ? addressing_lanes(instruction, step.operands, step.lanes)
                                    : step.lanes & ~repeating,
             elements * instruction.access.element_bytes);
  warp.taints.clear_results(step);
  warp.pointers.clear_results(step);
  const std::pair all_lanes(located.global, located.shared);
  races_.drop_settled(step, kind, located);
  if (located.shadowed() != 0) check_races(step, located, kind);
  if (located.remote != 0) check_remote(step, located);
  if ((located.shadowed() | located.local) != 0) follow_values(step, located, kind);
  if (repeating != 0 && warp.taints.any()) warp.taints.repeat_results(step, repeating);
  std::tie(located.global, located.shared) = all_lanes;
  if (kind.of_mbarrier) {
    kind.writes ? arrive_at_mbarriers(grid_, step, located) : test_mbarriers(grid_, step, located);
  } else if (kind.strong && located.shadowed() != 0) {
    pass_flags(grid_, step, located);
  }
}

void Accesses::require_operands(const WarpStep& step, AccessKind kind) {
  const Instruction& instruction = step.instruction;
  const Taints& taints = grid_.warp_of(step).taints;
  for (const Operand address : instruction.sources().first(kFirstDataSource))
    require_defined(grid_, step, address, step.lanes, "address made from it");
  if (kind.writes && !kind.updates) return;
  for (const Operand data : instruction.sources().subspan(kFirstDataSource)) {
    const auto counts = [&](uint32_t lane) {
      return !is_copied_whole(instruction.operation) || taints.of(data, lane).origin.computed;
    };
    require_defined(grid_, step, data, step.lanes & lanes_where(counts), "atomic with it");
  }
}

bool Accesses::defer_read(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  const MemoryAccess& shape = instruction.access;
  const Program& program = *grid_.launch.program;
  // No barrier of this block orders what another does to its memory.
  if (instruction.operation.opcode != Opcode::kLoad || shape.space != Space::kShared ||
      shape.order.strong || program.uses_clusters ||
      used_elements(instruction, program) != first_lanes(shape.elements))
    return false;
  CheckedWarp& warp = grid_.warp_of(step);
  if (!Locator(grid_, step, warp.pointers.of(instruction.source_slots[0]), false)
           .is_plainly_within(step.lanes, shape.bytes()))
    return false;
  CheckedBlock& block = grid_.block_of(step);
  const auto index = static_cast<uint8_t>(step.warp.id().index_in_block);
  DeferredReads::Read read{
      {0, grid_.command, block.index, step.pc(), agent_of(kFirstWarp, index), index},
      step.lanes,
      shape.bytes(),
      *step.operands.sources[0]};
  for (uint32_t& offset : read.offsets) offset += static_cast<uint32_t>(shape.offset);
  if (!block.deferred.defer(read)) return false;
  warp.taints.clear_results(step);
  warp.pointers.clear_results(step);
  return true;
}

void Accesses::follow_values(const WarpStep& step, const Located& located, AccessKind kind) {
  if (kind.updates || kind.of_mbarrier) return follow_atomic(grid_, step, located);
  kind.writes ? follow_store(grid_, step, located) : follow_load(grid_, step, located);
  if (located.local != 0) move_pointers(step, located);
}

void Accesses::check_races(const WarpStep& step, const Located& located, AccessKind kind) {
  const MemoryAccess& shape = step.instruction.access;
  const AccessId id = grid_.access_of(step, kind);
  const uint32_t used = used_elements(step.instruction, *grid_.launch.program);
  if (used == first_lanes(shape.elements)) return races_.check(step, id, located, 0, shape.bytes());
  for (const uint32_t element : Bits(used))
    races_.check(step, id, located, element * shape.element_bytes, shape.element_bytes);
}

void Accesses::check_remote(const WarpStep& step, const Located& located) {
  for (const View& view : grid_.order_of(step).views()) {
    for (const uint32_t lane : Bits(view.lanes & located.remote)) {
      CheckedBlock& other = grid_.block_of(step, located.addresses[lane] / kWindowBytes);
      other.visited = true;
      if (view.known.mentions(other.order.group())) continue;
      grid_.device.findings.add(
          CheckFinding::Kind::kRace, &step.instruction, nullptr, [&](CheckFinding& finding) {
            finding.message =
                fmt::format("{}, in block {} of the cluster, which may not have started",
                            grid_.name_place(Space::kShared, located.addresses[lane], finding),
                            located.addresses[lane] / kWindowBytes);
            finding.sides = {grid_.side_of(
                action_of(step.instruction, writes_memory(step.instruction.operation.opcode)), step,
                lane)};
          });
    }
  }
}

void Accesses::end_block(CheckedBlock& block, AccessId exit, const Knowledge& known) {
  const View view{{known}};
  races_.check_end_of(
      block.shadow, Space::kShared, 0, exit, {view, &block.order}, [&block](const Access& other) {
        // What a loader reads here, it copies to another block.
        return other.block != block.index || (other.agent >= kFirstLoader && !other.kind.writes);
      });
}

/// Arguments and spilled registers pass through local memory.
void Accesses::move_pointers(const WarpStep& step, const Located& located) {
  const Instruction& instruction = step.instruction;
  if (instruction.access.element_bytes != kWordBytes) return;
  CheckedWarp& warp = grid_.warp_of(step);
  for (LaneMask left = located.local; left != 0;) {
    const uint32_t offset = low_word(located.addresses[lowest(left)]);
    LaneMask lanes = 0;
    for (; left != 0 && located.addresses[lowest(left)] == offset; left &= left - 1)
      lanes |= lane_bit(lowest(left));
    for (uint32_t element = 0; element < instruction.access.elements; ++element) {
      Pointer& stored = warp.local.pointer(offset + element * kWordBytes);
      if (instruction.operation.opcode == Opcode::kLoad) {
        warp.pointers.set(instruction.destination_slots[element], stored, lanes);
      } else {
        stored.assign(warp.pointers.of(instruction.source_slots[kFirstDataSource + element]),
                      lanes);
      }
    }
  }
}

void Accesses::report_bad_free(const WarpStep& step, uint32_t lane, uint64_t address) {
  const TrackedObject* object = grid_.device.memory.nearest(address);
  const bool again = object != nullptr && object->freed && object->is.address == address;
  grid_.device.findings.add(
      again ? CheckFinding::Kind::kUseAfterFree : CheckFinding::Kind::kFault, &step.instruction,
      nullptr, [&](CheckFinding& finding) {
        finding.message = grid_.name_place(Space::kGlobal, address, finding) +
                          (again ? ", which is freed again" : ", which malloc did not return");
        finding.sides = {grid_.side_of("free", step, lane)};
      });
}

void Accesses::call_heap(const WarpStep& step) {
  const Instruction& instruction = step.instruction;
  TrackedMemory& memory = grid_.device.memory;
  const Program& program = *grid_.launch.program;
  for (const uint32_t lane : Bits(step.lanes)) {
    const uint64_t argument = join_words((*step.operands.sources[kFirstDataSource])[lane],
                                         (*step.operands.sources[kFirstDataSource + 1])[lane]);
    // What free gives is whether it failed.
    uint64_t result = argument != 0 && !memory.is_block(argument) ? 1 : 0;
    if (instruction.operation.variant_as<Combine>() == Combine::kMalloc) {
      result = memory.allocate_block(
          argument, "a block from malloc at " + program.origins[instruction.origin]);
    } else if (memory.is_block(argument)) {
      const View& view = grid_.order_of(step).view_of(lane);
      races_.check_end_of(memory.nearest(argument)->shadow, Space::kGlobal, argument,
                          grid_.access_of(step, {.writes = true}) + lane,
                          {view, &grid_.block_of(step).order},
                          [](const Access& /*other*/) { return true; });
      memory.free_block(argument);
    } else if (argument != 0) {
      report_bad_free(step, lane, argument);
    }
    (*step.operands.destinations[0])[lane] = low_word(result);
    (*step.operands.destinations[1])[lane] = high_word(result);
  }
}

}  // namespace warpsim
