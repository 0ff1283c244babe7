#pragma once

#include "execution/atomic_lanes.h"
#include "execution/bulk_copy.h"
#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// A piece of a bulk copy, on its way to global memory and back. It is the note of its request.
struct BulkLine : Trail {
  /// These fill in all but the request's cycle and id.
  MemoryRequest read();
  MemoryRequest write(const Parcel& parcel);
  /// For a read that has been answered.
  [[nodiscard]] Parcel parcel() const { return piece.parcel_of(&data.bytes[offset()]); }
  [[nodiscard]] uint32_t offset() const { return low_word(physical_address() % kLineBytes); }
  [[nodiscard]] uint64_t physical_address() const {
    return piece.address + piece.region->physical_offset;
  }

  BulkPiece piece;
  LineData data{};
  AtomicLanes atomic;
};

}  // namespace warpsim
