#include "execution/memory_map.h"

#include <iterator>

namespace warpsim {

uint64_t Region::distance_to(uint64_t other) const {
  if (other < address) return address - other;
  return other - address < bytes ? 0 : other - address - bytes;
}

void MemoryMap::add(const Region& region) {
  regions_.insert_or_assign(region.address + region.backed_bytes, region);
}

void MemoryMap::remove(uint64_t address) { regions_.erase(regions_.upper_bound(address)); }

const Region* MemoryMap::find(uint64_t address) const {
  const Region* region = find_or_next(address);
  return region != nullptr && region->address <= address ? region : nullptr;
}

const Region* MemoryMap::find_or_next(uint64_t address) const {
  const auto found = regions_.upper_bound(address);
  return found != regions_.end() ? &found->second : nullptr;
}

const Region* MemoryMap::nearest(uint64_t address) const {
  const auto next = regions_.upper_bound(address);
  const Region* above = next != regions_.end() ? &next->second : nullptr;
  if (next == regions_.begin() || (above != nullptr && above->address <= address)) return above;
  const Region* below = &std::prev(next)->second;
  if (above == nullptr) return below;
  return below->distance_to(address) <= above->distance_to(address) ? below : above;
}

uint8_t* MemoryMap::locate(uint64_t address, uint64_t bytes) const {
  const Region* region = find(address);
  const bool at_hand = region != nullptr && region->data != nullptr;
  return at_hand && region->holds(address, bytes) ? region->at(address) : nullptr;
}

}  // namespace warpsim
