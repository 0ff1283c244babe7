#include "ip/address_space.h"

#include <algorithm>
#include <array>

#include "hardware/protocol/line_lookup.h"
#include "isa/program.h"

namespace warpsim {
namespace {

constexpr Region remote(uint64_t first, uint64_t end) { return {first, end - first, end - first}; }

/// The first gap is the windows of generic addresses. In the second, the caches keep code and
/// local memory.
constexpr std::array kReachable{remote(0, kSharedWindow),
                                remote(kParameterWindow + kWindowBytes, kCodeBase),
                                remote(uint64_t{1} << 45, uint64_t{1} << 63)};

}  // namespace

bool kernels_reach(const registers::Range& range) {
  return std::any_of(kReachable.begin(), kReachable.end(), [&range](const Region& region) {
    return region.holds(range.address, range.bytes);
  });
}

MemoryMap platform_memory_map(const Region& constants) {
  MemoryMap map;
  map.has_remote_regions = true;
  const auto add = [&map](const Region& region) {
    if (region.bytes != 0) map.add(region);
  };
  for (const Region& region : kReachable) {
    if (constants.bytes == 0 || !region.holds(constants.address, constants.bytes)) {
      add(region);
      continue;
    }
    add(remote(region.address, constants.address));
    add(constants);
    add(remote(constants.address + constants.bytes, region.address + region.bytes));
  }
  return map;
}

}  // namespace warpsim
