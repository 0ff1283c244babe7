#pragma once

#include <array>
#include <string_view>

#include "config/gpu_config.h"

namespace warpsim {

/// One level of cache, as the equal arrays that it is built of.
struct CacheArrays {
  /// The start of its counters' names.
  std::string_view name;
  uint32_t count = 0;
  uint32_t bytes_each = 0;
  uint32_t line_bytes = 0;
  uint32_t ways = 0;
};

inline CacheArrays l1_arrays(const GpuConfig& config) {
  return {"l1", config.gpu.sms, config.l1.bytes, kLineBytes, config.l1.ways};
}

inline CacheArrays l2_arrays(const GpuConfig& config) {
  const uint32_t slices = config.dram.channels;
  return {"l2", slices, config.l2.bytes / slices, kLineBytes, config.l2.ways};
}

inline auto read_only_arrays(const GpuConfig& config) {
  const auto copies = [](std::string_view name, const ReadOnlyCacheConfig& cache, uint32_t count) {
    return CacheArrays{name, count, cache.bytes, cache.line_bytes, cache.ways};
  };
  CacheArrays texture_slices = copies("texture_l2", config.texture_l2, config.dram.channels);
  texture_slices.bytes_each /= texture_slices.count;
  return std::array{copies("instruction_l1", config.instruction_l1, config.gpu.sms),
                    copies("constant_l1", config.constant_l1, config.gpu.sms),
                    copies("constant_l2", config.constant_l2, config.clusters()),
                    copies("constant_l3", config.constant_l3, 1),
                    copies("texture_l1", config.texture_l1, config.clusters()),
                    texture_slices};
}

}  // namespace warpsim
