#include "hardware/memory/cache_tags.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace warpsim {
namespace {

uint32_t key_of(uint64_t address) { return high_word(address * 0x9e3779b97f4a7c15) | 1; }

/// A word from each of four ways. Looking at every way is faster than mispredicting which one it
/// is.
using Quad [[gnu::vector_size(16)]] = uint32_t;
constexpr uint32_t kQuadWays = 4;
constexpr Quad kFirstWays{0, 1, 2, 3};

/// `kWord` is 0 for the keys and 1 for the last uses.
template <int kWord>
Quad quad_at(const void* ways) {
  Quad first;
  Quad second;
  std::memcpy(&first, ways, sizeof first);
  std::memcpy(&second, static_cast<const std::byte*>(ways) + sizeof first, sizeof second);
  return __builtin_shufflevector(first, second, kWord, kWord + 2, kWord + 4, kWord + 6);
}

Quad lesser(Quad a, Quad b) { return a < b ? a : b; }

/// In each of its places.
Quad least_of(Quad quad) {
  quad = lesser(quad, __builtin_shufflevector(quad, quad, 2, 3, 0, 1));
  return lesser(quad, __builtin_shufflevector(quad, quad, 1, 0, 3, 2));
}

/// The first of `count` ways with that word. If there is none, some number that is no way's.
template <int kWord, class Way, class Count>
uint32_t first_way_with(const Way* ways, Count count, Quad word) {
  Quad numbers = kFirstWays;
  Quad found = ~Quad{};
  for (uint32_t first = 0; first < count; first += kQuadWays, numbers += kQuadWays)
    found = lesser(found, numbers | std::bit_cast<Quad>(quad_at<kWord>(ways + first) != word));
  return least_of(found)[0];
}

/// Calls `search` with the count, as a constant where it is a usual one, so that its loops unroll.
template <class Search>
auto with_count(uint32_t count, Search search) {
  if (count == 4) return search(std::integral_constant<uint32_t, 4>());
  if (count == 16) return search(std::integral_constant<uint32_t, 16>());
  return search(count);
}

}  // namespace

[[gnu::noinline]] void CacheTags::build() {
  // A search reads whole quads.
  ways_by_line_.resize(capacity_ + kQuadWays);
  lines_.resize(capacity_);
}

uint32_t CacheTags::way_with_key_of(size_t set, uint64_t address) const {
  return with_count(ways_, [ways = &ways_by_line_[set], key = Quad{} + key_of(address)](
                               auto count) { return first_way_with<0>(ways, count, key); });
}

CacheTags::Line* CacheTags::find(size_t set, uint64_t address) {
  const uint32_t found = way_with_key_of(set, address);
  if (found >= ways_) return nullptr;
  if (lines_[set + found].address == address) [[likely]]
    return &lines_[set + found];
  const std::span<Line> lines = lines_in(set);
  const auto line = std::ranges::find(lines, address, &Line::address);
  return line != lines.end() ? &*line : nullptr;
}

[[gnu::flatten]] CacheTags::Line* CacheTags::victim(size_t set) {
  return with_count(ways_, [this, set, ways = &ways_by_line_[set]](auto count) {
    Quad numbers = kFirstWays;
    Quad oldest = ~Quad{};
    for (uint32_t first = 0; first < count; first += kQuadWays, numbers += kQuadWays) {
      const Quad absent = std::bit_cast<Quad>(numbers >= uint32_t{count});
      oldest = lesser(oldest, quad_at<1>(ways + first) | absent);
    }
    oldest = least_of(oldest);
    return oldest[0] < kHeld ? &lines_[set + first_way_with<1>(ways, count, oldest)] : nullptr;
  });
}

CacheTags::Line* CacheTags::keyed_line(size_t set, uint64_t address) {
  const uint32_t found = way_with_key_of(set, address);
  return found < ways_ ? &lines_[set + found] : nullptr;
}

[[gnu::flatten]] CacheTags::Line* CacheTags::likely_line(size_t set, uint64_t address) {
  Line* line = keyed_line(set, address);
  return line != nullptr ? line : victim(set);
}

void CacheTags::assign(Line& line, uint64_t address) {
  const bool has_place = line.has_place;
  line = {};
  line.address = address;
  line.has_place = has_place;
  way_of(line).key = key_of(address);
}

void CacheTags::forget(Line& line) {
  line.address = kNoAddress;
  line.words_written = line.dirty = 0;
  line.local = false;
  way_of(line) = {0, way_of(line).last_use & kHeld};
}

std::vector<const CacheTags::Line*> CacheTags::lines_by_age() const {
  std::vector<const Line*> used;
  for (const Line& line : lines_) {
    if (line.address != kNoAddress) used.push_back(&line);
  }
  std::ranges::sort(used, {}, [this](const Line* line) {
    return ways_by_line_[index_of(*line)].last_use & kLatestUse;
  });
  return used;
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
