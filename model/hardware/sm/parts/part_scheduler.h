#pragma once

#include <array>
#include <optional>

#include "hardware/sm/parts/part_bridge.h"
#include "support/pool.h"
#include "warpsim/scheduler_part.h"

namespace warpsim {

/// A user's SchedulerPart, as a policy that may also pick IssueRequest::kNoWarp. The policy of
/// sm.scheduler works beside it, to check it.
class PartScheduler final : public SchedulingPolicy {
 public:
  /// `hold` is told from when the scheduler may next offer a slot, which may be kNever.
  PartScheduler(ClockDomain& domain, const LoadedPart& part, const GpuConfig& config,
                PartSite::Where where, std::function<void(Cycle)> hold);

  /// For when its SM has been idle.
  void open(std::unique_ptr<SchedulingPolicy> stock);
  void note_next(uint32_t warp, const InstructionInfo& instruction) { next_[warp] = instruction; }
  void abandon_requests() { bridge_.abandon_requests(); }

  uint32_t pick(WarpMask ready, WarpMask held_up) override;
  void on_start(uint32_t warp, uint64_t block) override;
  void on_end(uint32_t warp) override;
  void on_long_wait(uint32_t warp, LongWait wait) override;

 private:
  IssueRequest& prepare(IssueRequest::Kind kind, uint32_t warp = IssueRequest::kNoWarp);
  void tell(IssueRequest& news);
  uint32_t ask(WarpMask ready, WarpMask held_up);
  void check_choice(uint32_t warp, WarpMask ready);
  void compare_with_stock(uint32_t warp, WarpMask ready, WarpMask held_up);
  void take_late_choice(IssueRequest& slot);

  LockStep lock_step_;
  std::function<void(Cycle)> hold_;
  std::unique_ptr<SchedulingPolicy> stock_;
  std::array<InstructionInfo, kMaxWarpsPerScheduler> next_{};
  Pool<IssueRequest> requests_;
  /// Of the slot that is answered late: the warps that it offered, and then the one chosen.
  WarpMask offered_ = 0;
  WarpMask promised_ = 0;
  /// The first of the slots that it has left idle since it last filled one.
  std::optional<Cycle> idle_since_;
  BridgeTo<SchedulerPart> bridge_;
};

}  // namespace warpsim
