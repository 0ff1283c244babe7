#pragma once

#include "execution/functional/functional.h"
#include "sampling/stage.h"
#include "sampling/workload.h"
#include "support/divisor.h"

namespace warpsim::sampling {

/// A run of some blocks in functional mode, which shows how much work they are. Unless it is kept,
/// it leaves no trace, and the blocks can be timed as if it had never been.
class Rehearsal final : private BlockListener {
 public:
  Rehearsal(const Launch& launch, Stage& stage, Cycle now);

  /// False, and undone, if the blocks fault, wait for something outside, or signal to the host.
  bool run(const ProgressCheck& goes_on);
  /// It was not undone, but stopped because `goes_on` said so.
  [[nodiscard]] bool was_interrupted() const { return interrupted_; }
  void undo() const { lines_.undo(); }
  /// Hands over what the blocks printed.
  Outcome keep() { return grid_.finish(); }

  [[nodiscard]] std::span<const LineUse> uses() const { return lines_.uses(); }
  /// All but its misses, which only the chip knows.
  [[nodiscard]] Workload workload() const;

 private:
  bool before(const LineAccess& access) override;
  void end_block(const BlockTally& tally) override;

  const Launch& launch_;
  const Allocations& memory_;
  Divisor tpcs_;
  /// What L1 asks for when it lacks one word.
  uint32_t fetch_bytes_;
  /// The host may act on what such a kernel writes, before it could be undone.
  bool may_signal_;
  bool interrupted_ = false;
  std::vector<BlockWork> blocks_;
  /// Its instructions are only those of the blocks that counted passes.
  BlockTally sum_;
  TouchedLines& lines_;
  FunctionalGrid grid_;
};

}  // namespace warpsim::sampling
