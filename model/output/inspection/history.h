#pragma once

#include "check/findings.h"
#include "output/inspection/thread_step.h"

namespace warpsim {

/// Remembers the last instructions of each resident thread, and adds them to a finding, a fault or
/// an interruption. It must hear of an instruction after the checker has.
class History final : public Watcher {
 public:
  /// `findings` may be null.
  History(const Launch& launch, uint32_t length, Findings* findings, SourceLines& sources)
      : launch_(launch), length_(length), findings_(findings), sources_(sources) {}

  void start_block(size_t place, std::span<const Warp> warps,
                   std::span<const uint8_t> shared) override;
  bool before(const WarpStep& step) override;
  void after(const WarpStep& step) override;
  void stop(size_t /*place*/, const Warp& /*warp*/, Warp::Status /*status*/) override {
    explain_findings();
  }
  void resume(size_t /*place*/, const Warp& /*warp*/) override { explain_findings(); }
  void end_grid(Outcome& outcome) override;

 private:
  struct Ring {
    std::vector<ThreadStep> steps;
    size_t newest = 0;
  };
  struct Block {
    uint64_t index = 0;
    std::vector<Ring> threads;
  };

  Ring& ring_of(const WarpStep& step, uint32_t lane) {
    return blocks_[step.place].threads[step.warp.id().index_in_block * kWarpSize + lane];
  }
  void explain_findings();
  /// Empty if its block is no longer resident.
  std::string text_of(const Dim3& block, const Dim3& thread);

  const Launch& launch_;
  uint32_t length_;
  Findings* findings_;
  SourceLines& sources_;
  std::vector<Block> blocks_;
};

}  // namespace warpsim
