#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hardware/protocol/memory_request.h"
#include "support/divisor.h"
#include "support/host_aligned.h"

namespace warpsim {

/// The directory of a set-associative cache of sectored lines, replaced least recent first. Some
/// ways of a set may be kept for lines that were used again, so that a stream cannot flush them.
/// It takes no host memory until it is first used.
class CacheTags {
 public:
  static constexpr uint64_t kNoAddress = ~uint64_t{0};

  /// Its trail is the list of its LineWaiters.
  struct alignas(32) Line : Trail {
    /// Of its first byte. A line without one matches nothing.
    uint64_t address = kNoAddress;
    /// By word. A sector that has been written piece by piece is valid without a fetch.
    uint32_t words_written = 0;
    SectorMask valid = 0;
    SectorMask dirty = 0;
    /// Sectors on their way.
    SectorMask filling = 0;
    bool local : 1 = false;
    bool update_waits : 1 = false;
    /// Nobody has asked for it yet.
    bool prefetched : 1 = false;
    /// See DataPlaces. It stays when the line is given another address.
    bool has_place : 1 = false;
  };

  CacheTags(uint32_t sets, uint32_t ways, uint32_t protected_ways = 0)
      : sets_(sets), ways_(ways), protected_ways_(protected_ways), capacity_(size_t{sets} * ways) {}

  /// The number of the set's first line. `index` counts lines.
  size_t set_of(uint64_t index) {
    if (lines_.empty()) [[unlikely]]
      build();
    return index % sets_ * ways_;
  }
  [[nodiscard]] size_t set_of(const Line& line) const {
    return low_word(index_of(line)) / ways_ * size_t{ways_};
  }
  std::span<Line> lines_in(size_t set) { return {&lines_[set], ways_}; }

  Line* find(size_t set, uint64_t address);
  /// The line to replace, or null if all in the set are held.
  Line* victim(size_t set);
  /// Empties the line, and makes it that of the address.
  void assign(Line& line, uint64_t address);
  /// Makes the line match nothing and the first to be replaced. Its fill may go on.
  void forget(Line& line);
  /// A line that is held cannot be replaced.
  void hold(const Line& line) { way_of(line).last_use |= kHeld; }
  void release(const Line& line) { way_of(line).last_use &= ~kHeld; }

  void touch(const Line& line) { stamp(way_of(line), 0); }
  /// For a line that was found in the set.
  void touch_again(size_t set, const Line& line) {
    protected_ways_ == 0 ? touch(line) : protect(set, way_of(line));
  }
  [[nodiscard]] bool is_protected(const Line& line) const {
    return (ways_by_line_[index_of(line)].last_use & kProtected) != 0;
  }
  void unprotect(const Line& line) { way_of(line).last_use &= ~kProtected; }
  /// How many of so many lines may be protected, by the share that a set allows.
  [[nodiscard]] size_t protected_share(size_t lines) const {
    return std::min(lines * protected_ways_ / ways_, lines - 1);
  }
  [[nodiscard]] bool used_before(const Line& one, const Line& other) const {
    return ways_by_line_[index_of(one)].last_use < ways_by_line_[index_of(other)].last_use;
  }

  void clear();
  [[nodiscard]] size_t index_of(const Line& line) const {
    return static_cast<size_t>(&line - lines_.data());
  }
  [[nodiscard]] const Divisor& sets() const { return sets_; }
  [[nodiscard]] size_t capacity() const { return capacity_; }
  /// Empty until it is first used.
  std::span<Line> lines() { return lines_; }
  /// Those with an address, the least recently used first.
  [[nodiscard]] std::vector<const Line*> lines_by_age() const;

  /// Asks the host for what a search of the set reads. Of a wide one, that is not its lines.
  void prefetch_set(size_t set) const {
    prefetch(&ways_by_line_[set]);
    if (ways_ * sizeof(Line) > 2 * kHostLineBytes) return prefetch(&ways_by_line_[set + ways_ - 1]);
    prefetch(&lines_[set]);
    prefetch(&lines_[set + ways_ - 1]);
  }
  /// The line that a search will find, judged without reading any. It may be null.
  Line* keyed_line(size_t set, uint64_t address);
  /// The same, or else the one that it will replace.
  Line* likely_line(size_t set, uint64_t address);
  /// Lists what a use of one line reads.
  void foresee_use(const Line& line, HostLines& lines) const {
    lines.add_lines(&ways_by_line_[index_of(line)], 1);
  }

 private:
  /// What a search needs of a line, so that it reads little of the host's memory.
  struct Way {
    /// A digest of the address; 0 if there is none.
    uint32_t key = 0;
    uint32_t last_use = 0;
  };

  /// In last_use, where each makes the line look more recent than any without it.
  static constexpr uint32_t kHeld = 1U << 31;
  static constexpr uint32_t kProtected = 1U << 30;
  static constexpr uint32_t kLatestUse = kProtected - 1;

  Way& way_of(const Line& line) { return ways_by_line_[index_of(line)]; }
  void stamp(Way& way, uint32_t protection) {
    if (uses_ == kLatestUse) [[unlikely]]
      renumber_uses();
    way.last_use = (way.last_use & kHeld) | protection | ++uses_;
  }
  /// The first that may be the address's, or some number that is no way's.
  [[nodiscard]] uint32_t way_with_key_of(size_t set, uint64_t address) const;
  void build();
  void renumber_uses();
  void protect(size_t set, Way& way);

  Divisor sets_;
  uint32_t ways_;
  uint32_t protected_ways_;
  size_t capacity_;
  HostAligned<Way> ways_by_line_;
  HostAligned<Line> lines_;
  /// 0 while every line is clear.
  uint32_t uses_ = 0;
};

}  // namespace warpsim
