#pragma once

#include <array>

#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// The reads that a slice of L2 has in hand. Another for the same sectors shares the answer of one.
class ReadMerger {
 public:
  [[nodiscard]] bool merges(const MemoryRequest& read, Cycle cycle) const {
    const Entry& entry = entries_[index_of(read)];
    return entry.tag == tag_of(read) && cycle < entry.end_cycle &&
           (read.sectors & ~entry.sectors) == 0;
  }
  void note(const MemoryRequest& read, Cycle end_cycle) {
    entries_[index_of(read)] = {tag_of(read), end_cycle, read.sectors};
  }

 private:
  struct Entry {
    uint64_t tag = 0;
    Cycle end_cycle = 0;
    SectorMask sectors = 0;
  };

  /// Each part of the chip merges its own SMs' reads.
  static uint64_t tag_of(const MemoryRequest& read) { return read.line | (read.far ? 1 : 0); }
  static size_t index_of(const MemoryRequest& read) {
    return tag_of(read) * 0x9e3779b97f4a7c15 >> 57;
  }

  std::array<Entry, 128> entries_{};
};

}  // namespace warpsim
