#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "execution/accessor.h"
#include "isa/tensor_map.h"

namespace warpsim {

// What a bulk copy means. It is cut into pieces, each of which lies in one line of global memory.

/// The side of a piece that is in shared memory.
struct SharedPiece {
  /// Before any swizzle. Both are whole chunks.
  uint32_t offset = 0;
  uint16_t bytes = 0;
  uint16_t span_bytes = kChunkBytes;
  /// The mbarrier that is told of its bytes when they land.
  uint32_t barrier = 0;
  /// kAtomic if it is combined with what is there, on either side.
  Operation operation{Opcode::kStore};
};

/// A piece with its data.
struct Parcel : SharedPiece {
  std::array<uint8_t, kLineBytes> data{};

  void collect(const uint8_t* shared);
  /// Returns whether that ended the mbarrier's phase.
  bool deliver(uint8_t* shared) const;
};

struct BulkPiece {
  SharedPiece shared;
  /// In a global region, or for a copy across the cluster the offset that it comes from.
  uint64_t address = 0;
  const Region* region = nullptr;
  /// So many of its bytes lie in the tensor. A load fills the rest, and a store leaves them out.
  uint16_t inside_bytes = 0;
  uint16_t fill = 0;
  /// A bit for the rank of each block that gets it.
  uint16_t blocks = 0;
  uint8_t lane = 0;

  /// For a load. `global` has its `inside_bytes`.
  [[nodiscard]] Parcel parcel_of(const uint8_t* global) const;
};

/// Appends the pieces of each lane's copy. `read_map` is for tensor maps in global memory. False if
/// it raised a fault.
bool plan_bulk_copy(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                    LaneMask lanes, const DeviceReader& read_map, std::vector<BulkPiece>& pieces);

/// Stores or combines the bytes, as the operation says.
void apply_elements(const Operation& operation, uint8_t* to, const uint8_t* from, size_t bytes);

}  // namespace warpsim
