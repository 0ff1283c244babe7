#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace warpsim {

/// Hands out parts of an address range, lowest fit first. Alignment follows from the sizes asked.
class RangeAllocator {
 public:
  RangeAllocator() = default;
  RangeAllocator(uint64_t first, uint64_t bytes) : free_{{first, bytes}} {}

  std::optional<uint64_t> allocate(uint64_t bytes);
  /// False if `address` is not the start of a live allocation.
  bool release(uint64_t address);

 private:
  /// Sizes by address.
  std::map<uint64_t, uint64_t> free_;
  std::map<uint64_t, uint64_t> used_;
};

}  // namespace warpsim
