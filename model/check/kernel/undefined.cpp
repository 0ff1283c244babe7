#include "check/kernel/undefined.h"

#include <fmt/format.h>

#include "execution/services.h"

namespace warpsim {
namespace {

constexpr const char* kStoredUse = "store of what was computed from it";

/// Turns a bit for each byte into all of that byte's.
uint32_t bits_of_bytes(uint32_t bytes) {
  uint32_t bits = 0;
  for (const uint32_t byte : Bits(bytes & 0xf)) bits |= 0xffU << 8 * byte;
  return bits;
}

/// The reverse. Unless `any` will do, a byte needs all its bits, since it may hold a bit-field.
uint32_t bytes_of_bits(uint32_t bits, bool any) {
  uint32_t bytes = 0;
  for (uint32_t byte = 0; byte < kWordBytes; ++byte)
    bytes |= (bits >> 8 * byte & 0xff) >= (any ? 1U : 0xffU) ? 1U << byte : 0;
  return bytes;
}

/// Null for global memory, which keeps none. `place` is then set to the key of the byte's word.
TaintOrigins* origins_of(CheckedGrid& grid, const WarpStep& step, const Located& located,
                         uint32_t lane, uint32_t byte, uint32_t& place) {
  const uint64_t address = located.addresses[lane] + byte;
  if (located.space_of(lane) == Space::kGlobal) return nullptr;
  const bool local = located.space_of(lane) == Space::kLocal;
  place =
      local ? LocalShadow::place_of(lane, low_word(address)) : address % kWindowBytes / kWordBytes;
  return local ? &grid.warp_of(step).local.origins
               : &grid.block_of(step, address / kWindowBytes).origins;
}

/// Remembers where a stored value came from. In global memory it leaves the kernel, so if it has
/// been computed with it is a finding. Returns a bit for each byte that is then unwritten.
uint32_t store_taint(CheckedGrid& grid, const WarpStep& step, const Located& located, uint32_t lane,
                     uint32_t byte, uint32_t bytes, Taint taint) {
  taint.bits &= first_lanes(8 * bytes);
  if (taint.bits == 0) return 0;
  uint32_t place = 0;
  TaintOrigins* origins = origins_of(grid, step, located, lane, byte, place);
  if (origins == nullptr && taint.origin.computed) {
    report_undefined(grid, step, lane, taint.origin, kStoredUse);
    return 0;
  }
  if (origins != nullptr) (*origins)[place] = taint.origin;
  return bytes_of_bits(taint.bits, taint.origin.computed) << byte;
}

/// Calls `visit(matrix, lane, half, row's lane, byte in that row)` for each 16-bit element.
template <class Visit>
void for_each_matrix_element(const Instruction& instruction, size_t matrices, Visit visit) {
  const bool by_rows = instruction.operation.variant_as<MatrixOrder>() == MatrixOrder::kRows;
  for (uint32_t matrix = 0; matrix < matrices; ++matrix) {
    for (uint32_t element = 0; element < 2 * kWarpSize; ++element) {
      const uint32_t row = by_rows ? element / 8 : element % 8;
      visit(matrix, element / 2, element % 2, 8 * matrix + row,
            2 * (by_rows ? element % 8 : element / 8));
    }
  }
}

void taint_loaded(CheckedGrid& grid, const WarpStep& step, const Located& located, LaneMask lanes,
                  const Row& unwritten) {
  const Instruction& instruction = step.instruction;
  const MemoryAccess& shape = instruction.access;
  Taints& taints = grid.warp_of(step).taints;
  if (instruction.operation.opcode == Opcode::kLoadMatrix) {
    return for_each_matrix_element(
        instruction, instruction.destination_count,
        [&](uint32_t matrix, uint32_t lane, uint32_t half, uint32_t row, uint32_t byte) {
          const uint32_t bits = (lanes & lane_bit(row)) != 0
                                    ? bits_of_bytes(unwritten[row] >> byte & 3) << 16 * half
                                    : 0;
          const uint32_t result = instruction.destination_slots[matrix];
          if (bits != 0)
            taints.set(
                result, lane,
                {bits | taints.of({result}, lane).bits, origin_at(grid, step, located, row, byte)});
        });
  }
  for (const uint32_t lane : Bits(lanes)) {
    for (uint32_t element = 0; element < instruction.destination_count; ++element) {
      const uint32_t first = element * shape.element_bytes;
      const uint32_t bytes = unwritten[lane] >> first & first_lanes(shape.element_bytes);
      if (bytes == 0) continue;
      const bool lacks_sign = shape.sign_extend && bytes >> (shape.element_bytes - 1) != 0;
      taints.set(instruction.destination_slots[element], lane,
                 {bits_of_bytes(lacks_sign ? bytes | ~first_lanes(shape.element_bytes) : bytes),
                  origin_at(grid, step, located, lane, first + lowest(bytes))});
    }
  }
}

/// By the lane that has the address.
Row store_taints(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  const Instruction& instruction = step.instruction;
  const Taints& taints = grid.warp_of(step).taints;
  const std::span<const Operand> data = instruction.sources().subspan(kFirstDataSource);
  const LaneMask lanes = located.shadowed() | located.local;
  Row unwritten{};
  if (instruction.operation.opcode == Opcode::kStoreMatrix) {
    for_each_matrix_element(
        instruction, data.size(),
        [&](uint32_t matrix, uint32_t lane, uint32_t half, uint32_t row, uint32_t byte) {
          const Taint whole = taints.of(data[matrix], lane);
          if ((lanes & lane_bit(row)) != 0)
            unwritten[row] |= store_taint(grid, step, located, row, byte, 2,
                                          {whole.bits >> 16 * half, whole.origin});
        });
    return unwritten;
  }
  const uint32_t bytes = instruction.access.element_bytes;
  for (uint32_t element = 0; element < instruction.access.elements; ++element) {
    for (const uint32_t lane : Bits(lanes & taints.lanes_of(data[element])))
      unwritten[lane] |= store_taint(grid, step, located, lane, element * bytes, bytes,
                                     taints.of(data[element], lane));
  }
  return unwritten;
}

void mark_stored(CheckedGrid& grid, const WarpStep& step, const Located& located,
                 const Row& unwritten) {
  const uint32_t bytes = step.instruction.access.bytes();
  for (const uint32_t lane : Bits(located.shadowed() & ~located.host_visible))
    located.pages[lane]->set_unwritten(located.offsets[lane], bytes, unwritten[lane]);
  LocalShadow& local = grid.warp_of(step).local;
  for (const uint32_t lane : Bits(located.local))
    local.set_unwritten(lane, low_word(located.addresses[lane]), bytes, unwritten[lane]);
}

/// Returns the lanes that have any.
LaneMask find_unwritten(CheckedGrid& grid, const WarpStep& step, const Located& located,
                        Row& unwritten) {
  const uint32_t bytes = step.instruction.access.bytes();
  const auto is_whole = [&located](uint32_t lane) { return located.pages[lane]->is_all_written(); };
  LaneMask doubtful = located.shadowed();
  while (doubtful != 0 && is_whole(lowest(doubtful))) doubtful &= doubtful - 1;
  if ((doubtful | located.local) == 0) return 0;
  unwritten = {};
  for (const uint32_t lane : Bits(doubtful))
    unwritten[lane] = located.pages[lane]->unwritten(located.offsets[lane], bytes);
  LocalShadow& local = grid.warp_of(step).local;
  for (const uint32_t lane : Bits(located.local))
    unwritten[lane] = local.unwritten(lane, low_word(located.addresses[lane]), bytes);
  // Atomics on bytes, and on structs with padding, are made of whole words.
  const LaneMask whole =
      lanes_where([&](uint32_t lane) { return unwritten[lane] == first_lanes(bytes); });
  const bool may_be_part =
      step.instruction.access.order.strong && !step.instruction.access.order.is_volatile;
  return may_be_part && is_copied_whole(step.instruction.operation) ? whole
                                                                    : nonzero_lanes(unwritten);
}

}  // namespace

bool is_copied_whole(const Operation& operation) {
  const auto combine = operation.variant_as<Combine>();
  return operation.opcode != Opcode::kAtomic || combine == Combine::kExchange ||
         combine == Combine::kCompareAndSwap;
}

TaintOrigin origin_at(CheckedGrid& grid, const WarpStep& step, const Located& located,
                      uint32_t lane, uint32_t byte) {
  uint32_t place = 0;
  if (const TaintOrigins* origins = origins_of(grid, step, located, lane, byte, place)) {
    if (const auto found = origins->find(place); found != origins->end()) return found->second;
  }
  return {located.addresses[lane] + byte, step.pc(),
          static_cast<uint16_t>(step.warp.id().index_in_block * kWarpSize + lane),
          located.space_of(lane)};
}

void report_undefined(CheckedGrid& grid, const WarpStep& step, uint32_t lane,
                      const TaintOrigin& origin, const char* use) {
  const Instruction& source = grid.launch.program->code[origin.pc];
  const bool shuffled = source.operation.opcode == Opcode::kShuffle;
  grid.device.findings.add(
      shuffled ? CheckFinding::Kind::kMask : CheckFinding::Kind::kUninitialised, &source,
      &step.instruction, [&](CheckFinding& finding) {
        finding.message =
            shuffled
                ? fmt::format("a shuffle reads lane {}, which takes no part in it", origin.address)
                : "nothing wrote " + grid.name_place(origin.space, origin.address, finding);
        finding.sides = {grid.side_of(shuffled ? "shuffle" : action_of(source, false), origin.pc,
                                      step.warp.id().block, origin.thread)};
        if (&source != &step.instruction) finding.sides.push_back(grid.side_of(use, step, lane));
      });
}

void require_defined(CheckedGrid& grid, const WarpStep& step, Operand operand, LaneMask lanes,
                     const char* use) {
  Taints& taints = grid.warp_of(step).taints;
  lanes &= taints.lanes_of(operand);
  if (lanes == 0) return;
  for (const uint32_t lane : Bits(lanes))
    report_undefined(grid, step, lane, taints.of(operand, lane).origin, use);
  taints.clear(operand.index, lanes);
}

void follow_load(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  Row unwritten;
  if (const LaneMask lanes = find_unwritten(grid, step, located, unwritten))
    taint_loaded(grid, step, located, lanes, unwritten);
}

void follow_store(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  mark_stored(grid, step, located,
              grid.warp_of(step).taints.any() ? store_taints(grid, step, located) : Row{});
}

void follow_atomic(CheckedGrid& grid, const WarpStep& step, const Located& located) {
  Row unwritten;
  const LaneMask lanes = find_unwritten(grid, step, located, unwritten);
  if (lanes == 0) return;
  if (step.instruction.operation.opcode == Opcode::kAtomic &&
      step.instruction.operation.variant_as<Combine>() == Combine::kExchange) {
    taint_loaded(grid, step, located, lanes, unwritten);
  } else {
    for (const uint32_t lane : Bits(lanes))
      report_undefined(grid, step, lane,
                       origin_at(grid, step, located, lane, lowest(unwritten[lane])),
                       "atomic on it");
  }
  mark_stored(grid, step, located, {});
}

void follow_printf(CheckedGrid& grid, const WarpStep& step) {
  const auto pointer = [&](size_t slot, uint32_t lane) {
    return join_words((*step.operands.sources[slot])[lane],
                      (*step.operands.sources[slot + 1])[lane]);
  };
  const DeviceReader read_shared = [&](uint64_t offset, uint32_t /*bytes*/) {
    return &grid.block_of(step).shared[offset];
  };
  const ServiceMemory memory{step.local, read_shared, step.warp.id().launch->memory->reader()};
  for (const uint32_t lane : Bits(step.lanes)) {
    // Only its format says which bytes of the arguments count.
    const DeviceReader read = [&](uint64_t address, uint32_t bytes) {
      const uint8_t* data = memory.locate(step.warp.id(), lane, address, bytes);
      const auto [space, offset] = split_generic(address);
      if (data != nullptr && space == Space::kLocal &&
          grid.warp_of(step).local.unwritten(lane, low_word(offset), bytes) != 0) {
        Located located;
        located.local = lane_bit(lane);
        located.addresses[lane] = offset;
        report_undefined(grid, step, lane, origin_at(grid, step, located, lane, 0), "printf of it");
      }
      return data;
    };
    try {
      format_device_printf(read, pointer(0, lane), pointer(2, lane));
    } catch (const UnreadableAddress&) {
      // The printf itself then faults.
    }
  }
}

}  // namespace warpsim
