#pragma once

#include <memory>

#include "check/device_state.h"
#include "check/kernel/deferred_reads.h"
#include "check/kernel/local_shadow.h"
#include "check/order/block_order.h"

namespace warpsim {

struct CheckedWarp {
  Taints taints;
  Pointers pointers;
  LocalShadow local;
  /// By a hash of their pc. An instruction that runs again may find its last one here.
  std::array<AccessId, 128> recent{};
};

struct CheckedBlock {
  explicit CheckedBlock(AccessLog& log) : shadow(log, 0, false), deferred(log, shadow, order) {}

  /// In the grid.
  uint32_t index = 0;
  std::span<const Warp> members;
  std::span<const uint8_t> shared;
  Shadow shadow;
  TaintOrigins origins;
  BlockOrder order;
  DeferredReads deferred;
  std::vector<CheckedWarp> warps;
  /// Another block has reached its shared memory, or it has copied from there to another.
  bool visited = false;
};

/// What the parts of one launch's check share.
struct CheckedGrid {
  CheckedBlock& block_of(const WarpStep& step) { return *blocks[step.place]; }
  /// Of a rank in the same cluster.
  CheckedBlock& block_of(const WarpStep& step, uint64_t rank) {
    return *blocks[step.place - step.warp.id().rank + rank];
  }
  CheckedWarp& warp_of(const WarpStep& step) {
    return block_of(step).warps[step.warp.id().index_in_block];
  }
  WarpOrder& order_of(const WarpStep& step) {
    return block_of(step).order.warp(step.warp.id().index_in_block);
  }

  /// The step's access in the log. Its agent is the warp unless one is given.
  AccessId access_of(const WarpStep& step, AccessKind kind, Agent agent = kEveryone);

  [[nodiscard]] CheckFinding::Side side_of(std::string action, uint32_t pc, uint64_t block,
                                           uint32_t thread) const;
  [[nodiscard]] CheckFinding::Side side_of(std::string action, const WarpStep& step,
                                           uint32_t lane) const;
  /// Sets the finding's object to what lies at an address, and returns "byte 4 of" and so on. A
  /// shared address has its block's rank.
  std::string name_place(Space space, uint64_t address, CheckFinding& finding);
  std::string name_place(const PointedVariable& variable, int64_t offset,
                         CheckFinding& finding) const;
  std::string name_place(const TrackedObject& object, uint64_t address,
                         CheckFinding& finding) const;
  /// The one that holds an offset in shared or constant memory, or else the nearest below. Or null.
  [[nodiscard]] const PointedVariable* variable_at(Space space, uint32_t offset) const;
  [[nodiscard]] uint32_t size_of(const PointedVariable& variable) const {
    return variable.bytes != 0 ? variable.bytes : launch.dynamic_shared_bytes;
  }

  CheckedDevice& device;
  const Launch& launch;
  uint32_t command;
  /// By place.
  std::vector<std::unique_ptr<CheckedBlock>> blocks{};
  /// What its threads have acquired from concurrent commands, and its followers therefore know.
  Knowledge learned{};
};

}  // namespace warpsim
