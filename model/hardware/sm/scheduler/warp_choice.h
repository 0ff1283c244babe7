#pragma once

#include <memory>
#include <string>
#include <utility>

#include "hardware/sm/parts/part_scheduler.h"
#include "hardware/sm/scheduler/policy.h"
#include "hardware/sm/scheduler/warp_policy_part.h"
#include "hardware/sm/scheduler/warp_state.h"

namespace warpsim {

/// Asks the policy which warp issues, and sees to it that none starves: warps that spin on a flag
/// must not keep out the one that sets it, whatever the policy prefers.
class WarpChoice {
 public:
  /// `config` must outlive it. See WarpPolicyPart for `replan`, and PartScheduler for `hold`.
  WarpChoice(ClockDomain& domain, const GpuConfig& config, PartSite::Where where,
             std::function<void()> replan, std::function<void(Cycle)> hold)
      : config_(config) {
    if (const LoadedPart* part = part_in(config, "sm.scheduler_module")) {
      if (config.sm.own_policy)
        throw InputError("sm.scheduler_module would overrule the Gpu's own policy");
      auto module = std::make_unique<PartScheduler>(domain, *part, config, where, std::move(hold));
      module_ = module.get();
      policy_ = std::move(module);
    }
    const LoadedPart* part = part_in(config, "sm.scheduler");
    if (part == nullptr || part->kind != "WarpPolicy" || config.sm.own_policy) return;
    auto policy =
        std::make_unique<WarpPolicyPart>(domain, *part, config, where, breach, std::move(replan));
    part_ = policy.get();
    policy_ = std::move(policy);
  }

  void open() {
    breach.clear();
    if (part_ != nullptr) {
      part_->open();
    } else if (module_ != nullptr) {
      module_->open(make_policy(config_, breach));
    } else {
      policy_ = make_policy(config_, breach);
    }
    passed_over_ = overdue_ = next_check_cycle_ = carefree_until_ = 0;
    patience_cycles_ = kPatienceSlots * config_.sm.issue_interval_cycles;
  }

  [[nodiscard]] SchedulingPolicy* policy() const { return policy_.get(); }
  /// The same if it is a WarpPolicy, and else null.
  [[nodiscard]] WarpPolicyPart* part() const { return part_; }
  /// The same if it is a module, and else null.
  [[nodiscard]] PartScheduler* module() const { return module_; }
  [[nodiscard]] WarpMask eligible() const { return policy_->eligible(); }

  /// `ready` have their operands, and `candidates` are those of them that could issue. A module may
  /// pick IssueRequest::kNoWarp.
  uint32_t pick(WarpMask candidates, WarpMask ready, Cycle cycle) {
    const WarpMask offered =
        cycle < carefree_until_ ? candidates : overdue_among(candidates, ready, cycle);
    const uint32_t picked = policy_->pick(offered, ready & ~candidates);
    if (picked != IssueRequest::kNoWarp) passed_over_ &= ~warp_bit(picked);
    return picked;
  }

  void set_long_wait(WarpState& state, SchedulingPolicy::LongWait wait) const {
    if (state.long_wait != wait) policy_->on_long_wait(state.index, state.long_wait = wait);
  }

  /// How a policy from outside warpsim has broken its contract, if it has.
  std::string breach;

 private:
  static constexpr uint64_t kPatienceSlots = 4096;

  /// All of the candidates, if none is.
  [[gnu::noinline]] WarpMask overdue_among(WarpMask candidates, WarpMask ready, Cycle cycle) {
    if (cycle >= next_check_cycle_) {
      next_check_cycle_ = cycle + patience_cycles_;
      overdue_ = std::exchange(passed_over_, ready);
    }
    overdue_ &= passed_over_;
    carefree_until_ = overdue_ == 0 ? next_check_cycle_ : 0;
    return (candidates & overdue_) != 0 ? candidates & overdue_ : candidates;
  }

  std::unique_ptr<SchedulingPolicy> policy_;
  Cycle carefree_until_ = 0;
  /// Ready without issuing since the last check of fairness, and since the one before.
  WarpMask passed_over_ = 0;
  WarpMask overdue_ = 0;
  Cycle next_check_cycle_ = 0;
  Cycle patience_cycles_ = 0;
  WarpPolicyPart* part_ = nullptr;
  PartScheduler* module_ = nullptr;
  const GpuConfig& config_;
};

}  // namespace warpsim
