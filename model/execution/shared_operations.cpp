#include "execution/shared_operations.h"

#include <cstring>

#include "isa/mbarrier.h"

namespace warpsim {
namespace {

/// Lane 8m + r has the address of row r of matrix m, and four lanes hold each row or column.
void move_matrices(uint8_t* shared, const Instruction& instruction, const Operands& operands,
                   const ResolvedAccess& access) {
  const bool loads = instruction.operation.opcode == Opcode::kLoadMatrix;
  const bool by_rows = instruction.operation.variant_as<MatrixOrder>() == MatrixOrder::kRows;
  const size_t count =
      loads ? instruction.destination_count : instruction.source_count - kFirstDataSource;
  for (size_t matrix = 0; matrix < count; ++matrix) {
    std::array<std::array<uint16_t, 8>, 8> rows{};
    const auto for_each_row = [&](auto visit) {
      for (const uint32_t row : Bits(access.shared >> 8 * matrix & 0xff))
        visit(rows[row], shared + access.offsets[8 * matrix + row]);
    };
    const auto transpose_if_asked = [&rows, by_rows] {
      for (size_t row = 0; row < rows.size() && !by_rows; ++row) {
        for (size_t column = 0; column < row; ++column)
          std::swap(rows[row][column], rows[column][row]);
      }
    };
    if (loads) {
      for_each_row(
          [](auto& row, const uint8_t* memory) { std::memcpy(row.data(), memory, sizeof row); });
      transpose_if_asked();
      std::memcpy(operands.destinations[matrix]->data(), rows.data(), sizeof rows);
    } else {
      std::memcpy(rows.data(), operands.sources[kFirstDataSource + matrix]->data(), sizeof rows);
      transpose_if_asked();
      for_each_row(
          [](const auto& row, uint8_t* memory) { std::memcpy(memory, row.data(), sizeof row); });
    }
  }
}

void land_copy(uint8_t* shared, const Instruction& instruction, const Operands& operands,
               const ResolvedAccess& access) {
  for (const uint32_t lane : Bits(access.shared)) {
    uint8_t* to = shared + access.offsets[lane];
    for (size_t i = 0; i < instruction.access.elements; ++i)
      std::memcpy(to + i * kWordBytes, &(*operands.destinations[i])[lane], kWordBytes);
    std::fill(to + copied_bytes(instruction, operands, lane), to + instruction.access.bytes(), 0);
  }
}

void test_phases(const uint8_t* shared, const Operands& operands, const ResolvedAccess& access) {
  for (const uint32_t lane : Bits(access.shared)) {
    uint64_t barrier = 0;
    std::memcpy(&barrier, shared + access.offsets[lane], sizeof barrier);
    (*operands.destinations[0])[lane] =
        (phase_of(barrier) ^ (*operands.sources[kFirstDataSource])[lane]) & 1;
  }
}

}  // namespace

bool resolve_landing(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                     LaneMask lanes, ResolvedAccess& access) {
  access.clear();
  access.shared = lanes;
  for (const uint32_t lane : Bits(lanes)) {
    const uint32_t offset = access.offsets[lane] =
        (*operands.sources[kFirstDataSource])[lane] - accessor.warp.shared_base();
    const bool aligned = instruction.access.misalignment(offset) == 0;
    if (!aligned || offset >= accessor.launch().shared_bytes()) {
      return accessor.reject(
          aligned ? Fault::Kind::kIllegalAddress : Fault::Kind::kMisalignedAddress, instruction,
          lane, Space::kShared, offset);
    }
  }
  return true;
}

uint32_t narrow_to_one_block(const ResolvedAccess& access, LaneMask lanes, ResolvedAccess& there) {
  const uint32_t rank = access.offsets[lowest(lanes)] / kWindowBytes;
  there.clear();
  there.offsets = {};
  for (const uint32_t lane : Bits(lanes)) {
    if (access.offsets[lane] / kWindowBytes != rank) continue;
    there.shared |= lane_bit(lane);
    there.offsets[lane] = access.offsets[lane] % kWindowBytes;
  }
  return rank;
}

bool operate_on_shared(uint8_t* shared, const Instruction& instruction, const Operands& operands,
                       const ResolvedAccess& access) {
  const Opcode opcode = instruction.operation.opcode;
  if (moves_matrices(opcode)) {
    move_matrices(shared, instruction, operands, access);
  } else if (opcode == Opcode::kCopyAsync) {
    land_copy(shared, instruction, operands, access);
  } else {
    test_phases(shared, operands, access);
  }
  return writes_memory(opcode);
}

}  // namespace warpsim
