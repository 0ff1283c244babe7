#include "hardware/sm/scheduler/checked_policy.h"

#include <fmt/format.h>

#include "isa/lanes.h"

namespace warpsim {

void CheckedPolicy::check_eligible(const char* name) {
  set_eligible(policy_->eligible());
  if (running_ != 0 && (running_ & eligible()) == 0) {
    dismiss(fmt::format("left the warps {:#x} eligible after {}, but only {:#x} can go on",
                        eligible(), name, running_));
  }
}

void CheckedPolicy::dismiss(const std::string& misdeed) {
  breach_ = "the scheduling policy " + misdeed;
  dismissed_ = true;
  set_eligible(~WarpMask{0});
}

CheckedPolicy::CheckedPolicy(const PolicyFactory& make, const PolicySetup& setup,
                             std::string& breach)
    : breach_(breach) {
  attempt("its constructor", [&] {
    if (make) policy_ = make(setup);
    if (!policy_) dismiss("is null");
  });
}

uint32_t CheckedPolicy::pick(WarpMask ready, WarpMask held_up) {
  uint32_t warp = 0;
  attempt("pick", [&] {
    warp = policy_->pick(ready, held_up);
    if (warp >= kMaxWarpsPerScheduler || (ready & warp_bit(warp)) == 0)
      dismiss(fmt::format("picked warp {}, which is not among the ready {:#x}", warp, ready));
  });
  return dismissed_ ? lowest(ready) : warp;
}

void CheckedPolicy::on_start(uint32_t warp, uint64_t block) {
  running_ |= warp_bit(warp);
  attempt("on_start", [&] { policy_->on_start(warp, block); });
}

void CheckedPolicy::on_end(uint32_t warp) {
  running_ &= ~warp_bit(warp);
  attempt("on_end", [&] { policy_->on_end(warp); });
}

void CheckedPolicy::on_long_wait(uint32_t warp, LongWait wait) {
  running_ = wait == LongWait::kBarrier ? running_ & ~warp_bit(warp) : running_ | warp_bit(warp);
  attempt("on_long_wait", [&] { policy_->on_long_wait(warp, wait); });
}

}  // namespace warpsim
