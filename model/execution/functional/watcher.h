#pragma once

#include <span>

#include "execution/local_memory.h"
#include "execution/warp.h"

namespace warpsim {

/// One instruction of one warp. The warp has already moved past it.
struct WarpStep {
  /// Of its block, among those that are resident.
  size_t place;
  const Warp& warp;
  const Instruction& instruction;
  const Operands& operands;
  /// Those on its path, and those that run it.
  LaneMask active;
  LaneMask lanes;
  LocalMemory& local;

  [[nodiscard]] uint32_t pc() const {
    return static_cast<uint32_t>(&instruction - warp.id().launch->program->code.data());
  }
};

/// Hears of all that a grid does in functional mode, on one host thread. Its program must be one
/// that was lowered as written.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// The blocks of a cluster have places that follow one another, and all start before any runs.
  virtual void start_block(size_t /*place*/, std::span<const Warp> /*warps*/,
                           std::span<const uint8_t> /*shared*/) {}
  /// The operands hold the sources. True if it has given the results itself.
  virtual bool before(const WarpStep& step) = 0;
  /// They hold the results. It is not called after a fault.
  virtual void after(const WarpStep& /*step*/) {}
  /// The warp has passed a barrier, waits at one or has ended.
  virtual void stop(size_t /*place*/, const Warp& /*warp*/, Warp::Status /*status*/) {}
  /// Its wait at a barrier is over.
  virtual void resume(size_t /*place*/, const Warp& /*warp*/) {}
  virtual void end_grid(Outcome& outcome) = 0;
};

}  // namespace warpsim
