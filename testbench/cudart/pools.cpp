#include "cudart/pools.h"

#include <utility>

namespace warpsim::cudart {
namespace {

/// Silicon's pools grow and shrink by this much.
constexpr uint64_t kChunkBytes = 32 << 20;

uint64_t in_chunks(uint64_t bytes) { return round_up(bytes, kChunkBytes); }

}  // namespace

uint64_t Pools::allocate(Allocations& memory, cudaMemPool_t pool, uint64_t bytes,
                         const CUstream_st& stream, const IsOver& is_over) {
  const std::shared_ptr<CUmemPoolHandle_st>& owner = handles.share(pool);
  const uint64_t limit = in_chunks(owner->max_bytes);
  require(limit == 0 || bytes <= limit - owner->used.now, cudaErrorMemoryAllocation);
  const auto [first, end] = freed_.equal_range(bytes);
  const auto reusable = std::find_if(first, end, [&](const auto& entry) {
    const Freed& freed = entry.second;
    return freed.stream == stream.id || !freed.last || is_over(*freed.last);
  });
  uint64_t address = 0;
  if (reusable != end) {
    address = freed_.extract(reusable).mapped().address;
    freed_addresses_.erase(address);
  } else if (const Allocation* allocation = memory.allocate(bytes, MemoryKind::kDevice)) {
    address = allocation->region.address;
  } else {
    return 0;
  }
  owners_[address] = owner;
  owner->used.set(owner->used.now + bytes);
  owner->reserved.set(std::max(owner->reserved.now, in_chunks(owner->used.now)));
  return address;
}

void Pools::free(const Allocation& allocation, uint64_t stream, CommandPtr last) {
  const Region& region = allocation.region;
  if (auto owner = owners_.extract(region.address)) {
    owner.mapped()->used.now -= region.bytes;
    untrimmed_.insert(owner.mapped());
  }
  freed_.emplace(region.bytes, Freed{region.address, stream, std::move(last)});
  freed_addresses_.insert(region.address);
}

std::shared_ptr<GraphBlock> Pools::reserve_block(Allocations& memory, uint64_t bytes) {
  const Allocation* allocation = memory.allocate(bytes, MemoryKind::kDevice);
  if (allocation == nullptr) return nullptr;
  const uint64_t address = allocation->region.address;
  return blocks_[address] = std::make_shared<GraphBlock>(GraphBlock{address, bytes});
}

std::shared_ptr<GraphBlock> Pools::block_at(uint64_t address) const {
  return blocks_.contains(address) ? blocks_.at(address) : nullptr;
}

void Pools::make_live(GraphBlock& block, uint64_t stream, const IsOver& is_over) {
  if (std::exchange(block.live, true)) return;
  live_graph_bytes_ += block.bytes;
  if (const auto own = held_.find(stream); own != held_.end())
    own->second.bytes -= std::min(own->second.bytes, block.bytes);
  graph_reserved.set(std::max(graph_reserved.now, graph_footprint(is_over)));
  graph_used.set(graph_reserved.now);
}

void Pools::release(GraphBlock& block, uint64_t stream, CommandPtr last) {
  if (!std::exchange(block.live, false)) return;
  live_graph_bytes_ -= block.bytes;
  if (!last) return;
  Held& held = held_[stream];
  held = {held.bytes + block.bytes, std::move(last)};
}

void Pools::trim_graph_memory(const IsOver& is_over) {
  graph_used.now = graph_reserved.now = std::min(graph_reserved.now, graph_footprint(is_over));
}

uint64_t Pools::graph_footprint(const IsOver& is_over) {
  std::erase_if(held_, [&is_over](const auto& entry) { return is_over(*entry.second.last); });
  uint64_t bytes = live_graph_bytes_;
  for (const auto& entry : held_) bytes += entry.second.bytes;
  return in_chunks(bytes);
}

void Pools::apply_thresholds() {
  for (const auto& pool : std::exchange(untrimmed_, {})) pool->trim(pool->release_threshold);
}

void Pools::release_unused(Allocations& memory) {
  for (const uint64_t address : std::exchange(freed_addresses_, {}))
    memory.release(*memory.find(address));
  freed_.clear();
  std::erase_if(blocks_, [&memory](const auto& entry) {
    const bool unused = !entry.second->live && entry.second.use_count() == 1;
    if (unused) memory.release(*memory.find(entry.first));
    return unused;
  });
}

}  // namespace warpsim::cudart

void CUmemPoolHandle_st::trim(uint64_t kept_bytes) {
  reserved.now = warpsim::cudart::in_chunks(std::max(used.now, std::min(reserved.now, kept_bytes)));
}
