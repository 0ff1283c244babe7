#pragma once

#include <array>

#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// The reads that a slice of L2 has in hand. Another for the same sectors shares the answer of one.
class ReadMerger {
 public:
  [[nodiscard]] bool merges(const MemoryRequest& read, Cycle cycle) const {
    const Entry& entry = entries_[index_of(read)];
    return entry.tag == tag_of(read) &&
           static_cast<int32_t>(entry.end_cycle - low_word(cycle)) > 0 &&
           (read.sectors & ~entry.sectors) == 0;
  }
  void note(const MemoryRequest& read, Cycle end_cycle) {
    entries_[index_of(read)] = {tag_of(read), low_word(end_cycle), read.sectors};
  }

 private:
  /// Only time depends on it, so the low bits of a line and a cycle will do.
  struct Entry {
    uint32_t tag = 0;
    uint32_t end_cycle = 0;
    SectorMask sectors = 0;
  };

  /// Each part of the chip merges its own SMs' reads.
  static uint32_t tag_of(const MemoryRequest& read) {
    return low_word(read.line / kLineBytes * 2) | (read.far ? 1 : 0);
  }
  static size_t index_of(const MemoryRequest& read) { return tag_of(read) * 0x9e3779b1 >> 23; }

  std::array<Entry, 512> entries_{};
};

}  // namespace warpsim
