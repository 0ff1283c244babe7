#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "isa/memory_map.h"
#include "isa/range_allocator.h"

namespace warpsim {

enum class MemoryKind : uint8_t {
  kDevice,
  /// These two lie at their device address on the host too.
  kManaged,
  kPinned,
  /// The program's own memory, lent to the device.
  kRegistered,
};

struct Allocation {
  Region region;
  MemoryKind kind{};
  /// The program may not free it.
  bool internal = false;
};

/// The device's address space. Addresses depend only on the order and sizes of allocations, and
/// host memory is spent only on the pages that are touched.
class Allocations {
 public:
  explicit Allocations(uint64_t device_bytes);
  ~Allocations();
  Allocations(const Allocations&) = delete;
  Allocations& operator=(const Allocations&) = delete;

  /// Zeroed memory, or null if there is no room.
  const Allocation* allocate(uint64_t bytes, MemoryKind kind, bool internal = false);
  const Allocation* adopt(void* host, uint64_t bytes);
  void release(const Allocation& allocation);
  void release_all();

  /// Whether an address is one that the device could be given, mapped or not.
  static bool in_address_space(uint64_t address);
  /// The allocation that holds a device address, or null.
  [[nodiscard]] const Allocation* find(uint64_t address) const;
  /// The registered allocation that overlaps a host range, or null.
  [[nodiscard]] const Allocation* find_registered(const void* host, uint64_t bytes) const;
  [[nodiscard]] const MemoryMap& map() const { return map_; }
  [[nodiscard]] uint64_t free_device_bytes() const { return free_device_bytes_; }

  /// Called before memory goes away.
  std::function<void(const Region&)> on_release;

 private:
  const Allocation* add(const Allocation& allocation);

  uint64_t free_device_bytes_;
  RangeAllocator addresses_;
  std::map<uint64_t, Allocation> allocations_;
  MemoryMap map_;
};

}  // namespace warpsim
