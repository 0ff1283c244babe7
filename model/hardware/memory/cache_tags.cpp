#include "hardware/memory/cache_tags.h"

#include <algorithm>

namespace warpsim {
namespace {

uint32_t key_of(uint64_t address) { return high_word(address * 0x9e3779b97f4a7c15) | 1; }

template <class Visit>
void for_each_way(uint32_t ways, Visit visit) {
#pragma GCC unroll 8
  for (uint32_t i = 0; i < ways; ++i) visit(i);
}

}  // namespace

[[gnu::noinline]] void CacheTags::build() {
  ways_by_line_.resize(capacity_);
  lines_.resize(capacity_);
}

uint32_t CacheTags::likely_way(size_t set, uint64_t address) const {
  // Looking at every way is faster than mispredicting which one it is.
  const uint32_t key = key_of(address);
  const Way* ways = &ways_by_line_[set];
  uint32_t found = ways_;
  for_each_way(ways_, [&](uint32_t i) { found = ways[i].key == key ? i : found; });
  return found;
}

CacheTags::Line* CacheTags::find(size_t set, uint64_t address) {
  const uint32_t found = likely_way(set, address);
  if (found == ways_) return nullptr;
  if (lines_[set + found].address == address) [[likely]]
    return &lines_[set + found];
  const std::span<Line> lines = lines_in(set);
  const auto line = std::ranges::find(lines, address, &Line::address);
  return line != lines.end() ? &*line : nullptr;
}

CacheTags::Line* CacheTags::victim(size_t set) {
  const Way* ways = &ways_by_line_[set];
  uint64_t oldest = join_words(0, kHeld);
  for_each_way(ways_,
               [&](uint32_t i) { oldest = std::min(oldest, join_words(i, ways[i].last_use)); });
  return high_word(oldest) < kHeld ? &lines_[set + low_word(oldest)] : nullptr;
}

void CacheTags::assign(Line& line, uint64_t address) {
  line = {};
  line.address = address;
  way_of(line).key = key_of(address);
}

void CacheTags::forget(Line& line) {
  line.address = kNoAddress;
  line.words_written = line.dirty = 0;
  line.local = false;
  way_of(line) = {0, way_of(line).last_use & kHeld};
}

void CacheTags::clear() {
  if (std::exchange(uses_, 0) == 0) return;
  for (size_t i = 0; i < capacity_; ++i) {
    if (ways_by_line_[i].key != 0) forget(lines_[i]);
    ways_by_line_[i].last_use &= kHeld;
  }
}

void CacheTags::protect(size_t set, Way& way) {
  const bool was_protected = (way.last_use & kProtected) != 0;
  stamp(way, kProtected);
  if (was_protected) return;
  Way* oldest = &way;
  uint32_t count = 0;
  for (Way& other : std::span(&ways_by_line_[set], ways_)) {
    if ((other.last_use & kProtected) == 0) continue;
    ++count;
    if ((other.last_use & kLatestUse) < (oldest->last_use & kLatestUse)) oldest = &other;
  }
  if (count > protected_ways_) stamp(*oldest, 0);
}

/// Keeps their order, with the smallest numbers.
[[gnu::noinline]] void CacheTags::renumber_uses() {
  std::vector<Way*> used;
  for (Way& way : ways_by_line_) {
    if ((way.last_use & kLatestUse) != 0) used.push_back(&way);
  }
  std::ranges::sort(used, {}, [](const Way* way) { return way->last_use & kLatestUse; });
  uses_ = 0;
  for (Way* way : used) way->last_use = (way->last_use & ~kLatestUse) | ++uses_;
}

}  // namespace warpsim
