#pragma once

#include <cstdint>
#include <functional>
#include <map>

namespace warpsim {

/// The host memory behind some bytes of device memory, or null if they cannot be read.
using DeviceReader = std::function<const uint8_t*(uint64_t address, uint32_t bytes)>;

/// Beyond the least of pages round an address that it serves, a platform's bus may answer with an
/// error.
inline constexpr uint64_t kLeastPageBytes = 4096;

/// One allocation that kernels may reach.
struct Region {
  uint64_t address = 0;
  uint64_t bytes = 0;
  /// With the padding to the allocator's granule, which silicon leaves accessible too.
  uint64_t backed_bytes = 0;
  /// Null if it is remote: in a platform's memory, which only transactions reach.
  uint8_t* data = nullptr;
  /// What turns its addresses into those that caches and DRAM see, modulo 2^64. Whole pages.
  uint64_t physical_offset = 0;

  [[nodiscard]] bool holds(uint64_t first, uint64_t count) const {
    return first - address <= bytes && count <= bytes - (first - address);
  }
  [[nodiscard]] uint8_t* at(uint64_t device_address) const {
    return data + (device_address - address);
  }
  [[nodiscard]] Region physical() const {
    return {address + physical_offset, bytes, backed_bytes, data};
  }
  /// Bytes from the nearer end; 0 inside.
  [[nodiscard]] uint64_t distance_to(uint64_t other) const;
};

/// The GPU's page tables: which device addresses exist, and the host memory behind them.
class MemoryMap {
 public:
  void add(const Region& region);
  /// A region must start there.
  void remove(uint64_t address);

  /// The region whose backed bytes hold the address, or null.
  [[nodiscard]] const Region* find(uint64_t address) const;
  /// That one, or else the next above the address, or null.
  [[nodiscard]] const Region* find_or_next(uint64_t address) const;
  /// Null only if there are no regions.
  [[nodiscard]] const Region* nearest(uint64_t address) const;
  /// The host memory behind a range that one region holds, or null.
  [[nodiscard]] uint8_t* locate(uint64_t address, uint64_t bytes) const;
  /// For functional mode, which reads past every cache.
  [[nodiscard]] DeviceReader reader() const { return std::bind_front(&MemoryMap::locate, this); }

  bool has_remote_regions = false;

 private:
  /// By the address after their backed bytes.
  std::map<uint64_t, Region> regions_;
};

}  // namespace warpsim
