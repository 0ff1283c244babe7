#pragma once

#include "check/kernel/accesses.h"
#include "check/kernel/convergence.h"

namespace warpsim {

/// Checks one launch, by handing each instruction to the parts that it concerns.
class KernelCheck final : public Watcher {
 public:
  /// `order` is what happens before the launch, and at its end has the launch too.
  KernelCheck(CheckedDevice& device, const Launch& launch, uint64_t stream, Knowledge& order);

  void start_block(size_t place, std::span<const Warp> warps,
                   std::span<const uint8_t> shared) override;
  bool before(const WarpStep& step) override;
  void stop(size_t place, const Warp& warp, Warp::Status status) override;
  void resume(size_t place, const Warp& warp) override { convergence_.resume(place, warp); }
  void end_grid(Outcome& outcome) override;

 private:
  void compute(const WarpStep& step, CheckedWarp& warp) const;
  bool access(const WarpStep& step, CheckedWarp& warp);
  void synchronise(const WarpStep& step);
  void require_sources(const WarpStep& step, size_t count);

  Knowledge& order_;
  CheckedGrid grid_;
  Accesses accesses_;
  Convergence convergence_;
  /// Of the latest exit.
  uint32_t exit_pc_ = 0;
};

}  // namespace warpsim
