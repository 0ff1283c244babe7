#include "cudart/mapped_memory.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace warpsim::cudart {
namespace {

bool is_in_granules(uint64_t bytes) {
  return bytes != 0 && bytes % MappedMemory::kGranuleBytes == 0;
}

}  // namespace

uint64_t MappedMemory::reserve(Allocations& memory, uint64_t bytes, uint64_t alignment) {
  require(is_in_granules(bytes) && std::popcount(alignment) <= 1);
  alignment = std::max(alignment, kGranuleBytes);
  if (std::max(bytes, alignment) > memory.free_device_bytes())
    throw UnsupportedError(
        "reserving more addresses than the device has free memory is not supported");
  const Allocation* allocation = memory.allocate(bytes + alignment, MemoryKind::kDevice, true);
  require(allocation != nullptr, cudaErrorMemoryAllocation);
  const uint64_t address = round_up(allocation->region.address, alignment);
  reservations_[address] = bytes;
  return address;
}

void MappedMemory::free(Allocations& memory, uint64_t address, uint64_t bytes) {
  require(reservations_.contains(address) && reservations_[address] == bytes);
  require(mappings_.lower_bound(address) == mappings_.lower_bound(address + bytes));
  reservations_.erase(address);
  memory.release(*memory.find(address));
}

uint64_t MappedMemory::create(uint64_t bytes) {
  require(is_in_granules(bytes));
  blocks_[++handles_] = std::make_shared<Block>(Block{bytes});
  return handles_;
}

void MappedMemory::map(Allocations& memory, uint64_t address, uint64_t bytes, uint64_t handle) {
  require(blocks_.contains(handle) && is_in_granules(address));
  Block& block = *blocks_[handle];
  require(bytes == block.bytes,
          bytes > block.bytes ? cudaErrorInvalidValue : cudaErrorNotSupported);
  const auto after = reservations_.upper_bound(address);
  require(after != reservations_.begin());
  const auto [start, reserved] = *std::prev(after);
  require(bytes <= reserved && address - start <= reserved - bytes);
  const auto next = mappings_.lower_bound(address + bytes);
  require(next == mappings_.begin() ||
          std::prev(next)->first + std::prev(next)->second->bytes <= address);
  if (std::exchange(block.mapped, true))
    throw UnsupportedError("mapping memory at two addresses at once is not supported");
  std::ranges::copy(std::exchange(block.kept, {}), memory.find(address)->region.at(address));
  mappings_[address] = blocks_[handle];
}

void MappedMemory::unmap(Allocations& memory, uint64_t address, uint64_t bytes) {
  require(is_mapped(address, bytes));
  for (const uint64_t end = address + bytes; address < end;) {
    const std::shared_ptr<Block> block = std::move(mappings_.extract(address).mapped());
    const uint8_t* data = memory.find(address)->region.at(address);
    // Without its handle it cannot be mapped again.
    if (block.use_count() > 1) block->kept.assign(data, data + block->bytes);
    block->mapped = false;
    address += block->bytes;
  }
}

bool MappedMemory::is_mapped(uint64_t address, uint64_t bytes) const {
  uint64_t covered = 0;
  while (covered < bytes && mappings_.contains(address + covered))
    covered += mappings_.at(address + covered)->bytes;
  return bytes != 0 && covered == bytes;
}

}  // namespace warpsim::cudart
