#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "cudart/action.h"
#include "driver/allocations.h"

namespace warpsim::cudart {

/// A figure that the program can ask for, and the most that it has been.
struct Gauge {
  uint64_t now = 0;
  uint64_t most = 0;

  void set(uint64_t bytes) { most = std::max(most, now = bytes); }
};

}  // namespace warpsim::cudart

struct CUmemPoolHandle_st {
  /// 0 for no limit.
  uint64_t max_bytes = 0;
  /// By cudaMemPoolAttr, from 1 on. They change nothing.
  std::array<int, 3> reuse{1, 1, 1};
  uint64_t release_threshold = 0;
  warpsim::cudart::Gauge used{};
  warpsim::cudart::Gauge reserved{};

  void trim(uint64_t kept_bytes);
};

namespace warpsim::cudart {

/// Memory that streams and graphs allocate and free. What is freed is handed out again at the same
/// size where order allows, and goes back to the device when that has nothing to do.
class Pools {
 public:
  /// Says whether the host knows a command to have ended.
  using IsOver = std::function<bool(const DeviceCommand&)>;

  Handles<CUmemPoolHandle_st, cudaErrorInvalidValue> handles;
  cudaMemPool_t standard = handles.add(CUmemPoolHandle_st{});
  cudaMemPool_t current = standard;
  /// Of graphs, which count what is reserved as used too.
  Gauge graph_used;
  Gauge graph_reserved;

  /// 0 if the device has no room.
  uint64_t allocate(Allocations& memory, cudaMemPool_t pool, uint64_t bytes,
                    const CUstream_st& stream, const IsOver& is_over);
  /// Of any device memory, once `last` of the stream has ended.
  void free(const Allocation& allocation, uint64_t stream, CommandPtr last);
  [[nodiscard]] bool is_freed(uint64_t address) const { return freed_addresses_.contains(address); }
  [[nodiscard]] bool has_freed() const { return !freed_.empty(); }
  [[nodiscard]] bool owns(uint64_t address) const { return owners_.contains(address); }

  /// It is not live yet. Null if the device has no room.
  std::shared_ptr<GraphBlock> reserve_block(Allocations& memory, uint64_t bytes);
  /// Null if no graph's memory starts there.
  [[nodiscard]] std::shared_ptr<GraphBlock> block_at(uint64_t address) const;
  /// For a launch in `stream`. It shares the footprint of what is freed before it in that order.
  void make_live(GraphBlock& block, uint64_t stream, const IsOver& is_over);
  /// Other streams cannot have its footprint until `last`, if any, has ended.
  void release(GraphBlock& block, uint64_t stream = 0, CommandPtr last = nullptr);
  void trim_graph_memory(const IsOver& is_over);

  /// For when the host has waited, and for when it knows that no command is pending.
  void apply_thresholds();
  void release_unused(Allocations& memory);

 private:
  struct Freed {
    uint64_t address = 0;
    uint64_t stream = 0;
    CommandPtr last;
  };

  /// What a stream's graphs free by the end of `last`.
  struct Held {
    uint64_t bytes = 0;
    CommandPtr last;
  };

  uint64_t graph_footprint(const IsOver& is_over);

  /// By address, the pool of each allocation.
  std::map<uint64_t, std::shared_ptr<CUmemPoolHandle_st>> owners_;
  /// By size.
  std::multimap<uint64_t, Freed> freed_;
  std::set<uint64_t> freed_addresses_;
  /// Those that may have reserved more than they use.
  std::set<std::shared_ptr<CUmemPoolHandle_st>> untrimmed_;
  std::map<uint64_t, std::shared_ptr<GraphBlock>> blocks_;
  uint64_t live_graph_bytes_ = 0;
  /// By stream.
  std::map<uint64_t, Held> held_;
};

}  // namespace warpsim::cudart
