#pragma once

#include <memory>

#include "config/gpu_config.h"
#include "hardware/engine/pacer.h"
#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// A cache's data array: its bytes if it keeps any, and the time that accesses take in it.
class CacheArray {
 public:
  explicit CacheArray(const CacheConfig& config)
      : config_(config), rate_(config.bytes_per_cycle, config.lookups_per_cycle) {}

  LineData& data_of(size_t line) {
    if (!data_) [[unlikely]]
      build();
    return data_[line];
  }

  /// How much of the array's bandwidth a request takes, in bytes.
  static uint32_t work_of(const MemoryRequest& request, const CacheConfig& config);
  /// Returns the cycle from which the response's latency counts.
  Cycle book(const MemoryRequest& request, Cycle cycle);
  void meter_as(Resource resource, Counters& counters) { rate_.meter_as(resource, counters); }
  [[nodiscard]] Cycle free_cycle() const { return rate_.free_cycle(); }

 private:
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would touch all of it at once.
  using Lines = LineData[];

  [[gnu::noinline]] void build() {
    data_ = std::make_unique_for_overwrite<Lines>(config_.bytes / kLineBytes);
  }

  const CacheConfig& config_;
  std::unique_ptr<Lines> data_;
  Pacer rate_;
};

}  // namespace warpsim
