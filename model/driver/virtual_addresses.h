#pragma once

#include <cstdint>
#include <optional>

#include "execution/memory_map.h"

namespace warpsim {

/// Chooses the addresses that a program sees. They lie far apart and only ever go up, until its
/// whole range is used, so that an overrun or a stale pointer finds nothing mapped.
class VirtualAddresses {
 public:
  /// Far from anything that Linux or ASan maps by itself, so a device pointer is never mistaken for
  /// a host one and managed memory can be mapped at its device address.
  static constexpr uint64_t kFirst = uint64_t{0x2000} << 32;
  static constexpr uint64_t kEnd = uint64_t{0x2a00} << 32;

  /// For a part of that range.
  VirtualAddresses(uint64_t first, uint64_t end) : first_(first), end_(end), next_(first) {}

  void start_over() { *this = {first_, end_}; }
  /// An address that is as far into a 2 MiB page as `physical` is, or none if there is no room.
  std::optional<uint64_t> choose(uint64_t physical, uint64_t bytes, const MemoryMap& taken);

 private:
  uint64_t first_;
  uint64_t end_;
  uint64_t next_;
  uint64_t chosen_ = 0;
};

}  // namespace warpsim
