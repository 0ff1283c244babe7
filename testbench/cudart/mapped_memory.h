#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "cudart/calls.h"
#include "driver/allocations.h"

namespace warpsim::cudart {

/// Addresses that the program reserves, and the memory that it maps there. A reservation is one
/// allocation from the start, so a part that is not mapped reads zero and does not fault. All throw
/// ApiError.
class MappedMemory {
 public:
  static constexpr uint64_t kGranuleBytes = 2 << 20;

  uint64_t reserve(Allocations& memory, uint64_t bytes, uint64_t alignment);
  void free(Allocations& memory, uint64_t address, uint64_t bytes);

  /// Returns its handle.
  uint64_t create(uint64_t bytes);
  void release(uint64_t handle) { require(blocks_.erase(handle) != 0); }

  void map(Allocations& memory, uint64_t address, uint64_t bytes, uint64_t handle);
  /// No kernel may be using it.
  void unmap(Allocations& memory, uint64_t address, uint64_t bytes);
  /// Whether whole mappings cover just that range.
  [[nodiscard]] bool is_mapped(uint64_t address, uint64_t bytes) const;

 private:
  struct Block {
    uint64_t bytes;
    bool mapped = false;
    /// What it held when it was last unmapped.
    std::vector<uint8_t> kept{};
  };

  /// By address, the size of each.
  std::map<uint64_t, uint64_t> reservations_;
  std::map<uint64_t, std::shared_ptr<Block>> blocks_;
  std::map<uint64_t, std::shared_ptr<Block>> mappings_;
  uint64_t handles_ = 0;
};

}  // namespace warpsim::cudart
