#pragma once

#include <memory>
#include <string>

#include "hardware/engine/part_site.h"
#include "warpsim/policy.h"

namespace warpsim {

/// Holds a policy from outside warpsim to its contract, so that a bug in it is a message rather
/// than a hang, a crash or wrong cycles. After a breach, any ready warp issues.
class CheckedPolicy final : public SchedulingPolicy {
 public:
  /// `breach` is set to what the policy did wrong.
  CheckedPolicy(const PolicyFactory& make, const PolicySetup& setup, std::string& breach);

  uint32_t pick(WarpMask ready, WarpMask held_up) override;
  void on_start(uint32_t warp, uint64_t block) override;
  void on_end(uint32_t warp) override;
  void on_long_wait(uint32_t warp, LongWait wait) override;

  /// Runs `call`, which enters the policy's function `name`, unless the policy is dismissed.
  template <class Call>
  void attempt(const char* name, Call call) {
    if (dismissed_) return;
    try {
      call();
    } catch (...) {
      dismiss(PartSite::describe_exception(name));
    }
    if (!dismissed_) check_eligible(name);
  }

 private:
  void check_eligible(const char* name);
  void dismiss(const std::string& misdeed);

  std::unique_ptr<SchedulingPolicy> policy_;
  std::string& breach_;
  bool dismissed_ = false;
  /// The warps that have not ended, and are not at a barrier.
  WarpMask running_ = 0;
};

}  // namespace warpsim
