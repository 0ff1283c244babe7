#pragma once

#include <map>
#include <utility>
#include <vector>

#include "execution/memory_map.h"
#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// Copies of global memory, for a reader that learns what it needs only as it reads, such as
/// printf. When a read misses, the reader sends the requests, awaits their answers, and starts
/// over.
class FetchedMemory {
 public:
  /// Valid until the next call. Null if no region holds the bytes, or if they must be fetched.
  const uint8_t* read(const MemoryMap& memory, uint64_t address, uint32_t bytes);

  [[nodiscard]] bool has_missed() const { return !requests_.empty(); }
  /// They lack a cycle, an id and a note. Their data is this object's.
  std::vector<MemoryRequest> take_requests() { return std::exchange(requests_, {}); }

 private:
  /// The one with that address, which is asked for if it is new.
  const LineData& line_at(const Region& region, uint64_t address);

  /// By their first address within their region.
  std::map<uint64_t, LineData> lines_;
  std::vector<MemoryRequest> requests_;
  std::vector<uint8_t> bytes_;
  /// The latest reads that each began where the one before ended.
  uint64_t run_start_ = 0;
  uint64_t run_end_ = 0;
};

}  // namespace warpsim
