#include "check/memory/tracked_memory.h"

#include <fmt/format.h>
#include <algorithm>

namespace warpsim {
namespace {

constexpr size_t kFreedTracked = 16384;
constexpr uint64_t kBlockGranule = 16;

uint64_t charge_for(uint64_t bytes) {
  return round_up(std::max<uint64_t>(bytes, 1), kBlockGranule);
}

}  // namespace

std::string TrackedObject::text() const {
  return fmt::format("{} ({} bytes at {:#x})", is.name, is.bytes, is.address);
}

std::string place_in_object(int64_t offset, uint64_t bytes) {
  const auto position = static_cast<uint64_t>(offset);
  if (offset < 0) return fmt::format("{} bytes before", -position);
  return position < bytes ? fmt::format("byte {} of", position)
                          : fmt::format("{} bytes past the end of", position - bytes);
}

void TrackedMemory::add(const TrackedObject::Description& object) {
  const uint64_t address = object.address;
  remove(address, std::max<uint64_t>(object.bytes, 1));
  objects_.try_emplace(address, log_, object);
}

void TrackedMemory::remove(uint64_t address, uint64_t bytes) {
  auto first = objects_.lower_bound(address);
  if (first != objects_.begin() && std::prev(first)->second.holds(address, 1)) --first;
  objects_.erase(first, objects_.lower_bound(address + bytes));
}

void TrackedMemory::free(uint64_t address) {
  const auto found = objects_.find(address);
  if (found == objects_.end()) return;
  found->second.freed = true;
  found->second.shadow.reset(0, false);
}

void TrackedMemory::release(uint64_t address, uint64_t bytes) {
  for (auto object = objects_.lower_bound(address);
       object != objects_.end() && object->first <= address + bytes; ++object) {
    free(object->first);
    released_.push_back(object->first);
  }
  for (; released_.size() > kFreedTracked; released_.pop_front()) {
    const auto oldest = objects_.find(released_.front());
    if (oldest != objects_.end() && oldest->second.freed) objects_.erase(oldest);
  }
}

void TrackedMemory::mark_written(uint64_t address, uint64_t bytes) {
  if (TrackedObject* object = find(address, bytes))
    object->shadow.copy_written(object->offset_of(address), nullptr, 0, bytes);
}

void TrackedMemory::renew(uint64_t address) {
  const auto found = objects_.find(address);
  if (found == objects_.end()) return;
  TrackedObject& object = found->second;
  object.freed = false;
  object.shadow.reset(object.offset_of(address + object.is.bytes), false);
}

TrackedObject* TrackedMemory::nearest(uint64_t address) {
  const auto above = objects_.upper_bound(address);
  if (above == objects_.begin()) return objects_.empty() ? nullptr : &above->second;
  TrackedObject& below = std::prev(above)->second;
  const uint64_t end = below.is.address + below.is.bytes;
  const bool is_nearer =
      above == objects_.end() || address < end || address - end <= above->first - address;
  return is_nearer ? &below : &above->second;
}

TrackedObject* TrackedMemory::find(uint64_t address, uint64_t bytes) {
  TrackedObject* object = nearest(address);
  return object != nullptr && !object->freed && object->holds(address, bytes) ? object : nullptr;
}

std::vector<const TrackedObject*> TrackedMemory::leaks() const {
  std::vector<const TrackedObject*> leaked;
  for (const auto& [address, object] : objects_) {
    if (object.is.owned && !object.freed) leaked.push_back(&object);
  }
  return leaked;
}

void TrackedMemory::start_heap(uint64_t address, uint64_t room, uint64_t limit) {
  remove(address, room);
  heap_ = {address, room};
  heap_left_ = limit;
  heap_blocks_.clear();
  quarantine_.clear();
}

uint64_t TrackedMemory::allocate_block(uint64_t bytes, std::string name) {
  if (bytes > heap_left_ || charge_for(bytes) > heap_left_) return 0;
  const uint64_t gap = std::min(charge_for(bytes), 16 * kBlockGranule);
  std::optional<uint64_t> room;
  while (!(room = heap_.allocate(charge_for(bytes) + 2 * gap))) {
    if (quarantine_.empty()) return 0;
    heap_.release(quarantine_.front());
    quarantine_.pop_front();
  }
  heap_left_ -= charge_for(bytes);
  heap_blocks_[*room + gap] = *room;
  add({.name = std::move(name), .address = *room + gap, .bytes = bytes, .owned = true});
  return *room + gap;
}

void TrackedMemory::free_block(uint64_t address) {
  quarantine_.push_back(heap_blocks_.extract(address).mapped());
  heap_left_ += charge_for(objects_.at(address).is.bytes);
  release(address, 0);
}

}  // namespace warpsim
