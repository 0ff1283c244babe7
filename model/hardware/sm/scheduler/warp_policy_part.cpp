#include "hardware/sm/scheduler/warp_policy_part.h"

#include <utility>

namespace warpsim {

WarpPolicyPart::WarpPolicyPart(ClockDomain& domain, const LoadedPart& part, const GpuConfig& config,
                               PartSite::Where where, std::string& breach,
                               std::function<void()> replan)
    : domain_(domain),
      site_(domain, part, where),
      where_(where),
      schedulers_(config.sm.schedulers),
      l1_lines_(config.l1.bytes / kLineBytes),
      breach_(breach),
      replan_(std::move(replan)) {
  // So that one which refuses the configuration does so before any launch.
  site_.make<WarpPolicy>(static_cast<View&>(*this), where.sm, where.copy, schedulers_, l1_lines_);
}

void WarpPolicyPart::open() {
  live_ = 0;
  const auto make = [this](const PolicySetup& /*plain*/) {
    auto policy = site_.construct<WarpPolicy>(static_cast<View&>(*this), where_.sm, where_.copy,
                                              schedulers_, l1_lines_);
    policy_ = policy.get();
    return policy;
  };
  checked_.emplace(make, PolicySetup{}, breach_);
  set_eligible(checked_->eligible());
}

void WarpPolicyPart::take_note_of_call() {
  site_.show_signals();
  if (checked_->eligible() == eligible() && breach_.empty()) return;
  set_eligible(checked_->eligible());
  replan_();
}

uint32_t WarpPolicyPart::pick(WarpMask ready, WarpMask held_up) {
  const uint32_t warp = checked_->pick(ready, held_up);
  take_note_of_call();
  return warp;
}

void WarpPolicyPart::on_start(uint32_t warp, uint64_t block) {
  live_ |= warp_bit(warp);
  next_[warp] = {};
  checked_->on_start(warp, block);
  take_note_of_call();
}

void WarpPolicyPart::on_end(uint32_t warp) {
  live_ &= ~warp_bit(warp);
  checked_->on_end(warp);
  take_note_of_call();
}

void WarpPolicyPart::on_long_wait(uint32_t warp, LongWait wait) {
  checked_->on_long_wait(warp, wait);
  take_note_of_call();
}

void WarpPolicyPart::note_next(uint32_t warp, const InstructionInfo& instruction) {
  next_[warp] = instruction;
  checked_->attempt("on_next_instruction", [&] { policy_->on_next_instruction(warp); });
  take_note_of_call();
}

void WarpPolicyPart::on_access(const CacheAccess& access, bool hit) {
  // A warp may end before its last load is looked up.
  const uint32_t warp = access.source / schedulers_;
  const bool is_own = access.source != CacheAccess::kUnknown &&
                      access.source % schedulers_ == where_.copy && (live_ & warp_bit(warp)) != 0;
  checked_->attempt("on_cache_access", [&] {
    policy_->on_cache_access(is_own ? warp : WarpPolicy::kOtherWarp, access, hit);
  });
  take_note_of_call();
}

void WarpPolicyPart::on_eviction(uint64_t line) {
  checked_->attempt("on_eviction", [&] { policy_->on_eviction(line); });
  take_note_of_call();
}

}  // namespace warpsim
