#include "config/check.h"

#include <fmt/format.h>

#include "config/error.h"

namespace warpsim {
namespace {

void check_sm(const SmConfig& sm) {
  if (sm.lanes % sm.lane_group_width != 0) {
    throw InputError(fmt::format("sm.lanes ({}) must be a multiple of sm.lane_group_width ({})",
                                 sm.lanes, sm.lane_group_width));
  }
  if (sm.max_warps > sm.schedulers * kMaxWarpsPerScheduler) {
    throw InputError(fmt::format("sm.max_warps ({}) must be at most {} times sm.schedulers ({})",
                                 sm.max_warps, kMaxWarpsPerScheduler, sm.schedulers));
  }
}

void check_cache(const char* name, const CacheConfig& cache, uint32_t slices) {
  if (cache.present() && cache.bytes < slices * cache.ways * kLineBytes) {
    throw InputError(
        fmt::format("{0}.bytes ({1}) must be 0, or at least {2} to hold {0}.ways ({3})", name,
                    cache.bytes, slices * cache.ways * kLineBytes, cache.ways));
  }
  if (cache.bytes % (cache.ways * kLineBytes) != 0) {
    throw InputError(fmt::format("{0}.bytes ({1}) must be a multiple of {0}.ways ({2}) times {3}",
                                 name, cache.bytes, cache.ways, kLineBytes));
  }
}

}  // namespace

void check_consistency(const GpuConfig& config) {
  check_sm(config.sm);
  check_cache("l1", config.l1, 1);
  check_cache("l2", config.l2, config.dram.channels);
  if (config.sim.lookahead_cycles > config.interconnect.latency_cycles) {
    throw InputError(
        fmt::format("sim.lookahead_cycles ({}) must be at most interconnect.latency_cycles ({}); a "
                    "lower one changes no result",
                    config.sim.lookahead_cycles, config.interconnect.latency_cycles));
  }
}

}  // namespace warpsim
