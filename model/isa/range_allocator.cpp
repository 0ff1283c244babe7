#include "isa/range_allocator.h"

namespace warpsim {

std::optional<uint64_t> RangeAllocator::allocate(uint64_t bytes) {
  for (auto range = free_.begin(); range != free_.end(); ++range) {
    const auto [address, size] = *range;
    if (size < bytes) continue;
    free_.erase(range);
    if (size > bytes) free_.emplace(address + bytes, size - bytes);
    used_.emplace(address, bytes);
    return address;
  }
  return std::nullopt;
}

bool RangeAllocator::release(uint64_t address) {
  auto node = used_.extract(address);
  if (node.empty()) return false;
  if (const auto after = free_.extract(address + node.mapped())) node.mapped() += after.mapped();
  const auto range = free_.insert(std::move(node)).position;
  if (range != free_.begin()) {
    const auto before = std::prev(range);
    if (before->first + before->second == address) {
      before->second += range->second;
      free_.erase(range);
    }
  }
  return true;
}

}  // namespace warpsim
