#pragma once

#include <deque>
#include <map>
#include <string>

#include "check/memory/shadow.h"
#include "execution/range_allocator.h"

namespace warpsim {

/// An allocation, a variable or a block from malloc, with its exact size.
struct TrackedObject {
  struct Description {
    /// As "allocation 3" or "variable table".
    std::string name;
    uint64_t address = 0;
    uint64_t bytes = 0;
    /// The host reads and writes it unseen, so all of it counts as written.
    bool host_visible = false;
    bool starts_written = false;
    /// The program is to free it.
    bool owned = false;
  };

  TrackedObject(AccessLog& log, Description described)
      : is(std::move(described)),
        shadow(log, offset_of(is.address + is.bytes), is.starts_written || is.host_visible) {}

  [[nodiscard]] bool holds(uint64_t first, uint64_t count) const {
    return first - is.address <= is.bytes && count <= is.bytes - (first - is.address);
  }
  /// In its shadow, where an access is aligned as it is in memory.
  [[nodiscard]] uint64_t offset_of(uint64_t address) const {
    return address - is.address / 16 * 16;
  }
  /// Its name, size and address.
  [[nodiscard]] std::string text() const;

  Description is;
  bool freed = false;
  Shadow shadow;
};

/// "byte 8 of", "4 bytes before" or "0 bytes past the end of", as an offset in so many bytes is.
std::string place_in_object(int64_t offset, uint64_t bytes);

/// All of global memory that the program may use, and the last of what it has freed.
class TrackedMemory {
 public:
  explicit TrackedMemory(AccessLog& log) : log_(log) {}

  /// It replaces all that it overlaps.
  void add(const TrackedObject::Description& object);
  /// For one of a pool's, which keeps its address.
  void free(uint64_t address);
  void renew(uint64_t address);
  /// Frees all in the range for good.
  void release(uint64_t address, uint64_t bytes);
  /// For bytes that are written unseen.
  void mark_written(uint64_t address, uint64_t bytes);

  /// The one that holds the address or else is nearest, even if it was freed. Null if there is
  /// none.
  TrackedObject* nearest(uint64_t address);
  /// The one that is not freed and holds all of the bytes, or null.
  TrackedObject* find(uint64_t address, uint64_t bytes);
  /// Those that the program has yet to free.
  [[nodiscard]] std::vector<const TrackedObject*> leaks() const;

  /// The device's malloc, with gaps between the blocks, and no reuse while there is room. `room`
  /// should have kHeapStretch times the `limit`. It returns 0 once that is taken.
  static constexpr uint64_t kHeapStretch = 4;
  void start_heap(uint64_t address, uint64_t room, uint64_t limit);
  uint64_t allocate_block(uint64_t bytes, std::string name);
  [[nodiscard]] bool is_block(uint64_t address) const { return heap_blocks_.contains(address); }
  void free_block(uint64_t address);

 private:
  void remove(uint64_t address, uint64_t bytes);

  AccessLog& log_;
  std::map<uint64_t, TrackedObject> objects_;
  /// The oldest first.
  std::deque<uint64_t> released_;

  RangeAllocator heap_;
  uint64_t heap_left_ = 0;
  /// By the address of each live block, that of its room.
  std::map<uint64_t, uint64_t> heap_blocks_;
  std::deque<uint64_t> quarantine_;
};

}  // namespace warpsim
