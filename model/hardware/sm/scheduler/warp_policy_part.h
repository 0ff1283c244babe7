#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "hardware/engine/part_site.h"
#include "hardware/memory/policies/cache_choices.h"
#include "hardware/sm/scheduler/checked_policy.h"
#include "warpsim/warp_policy.h"

namespace warpsim {

/// Stands between a scheduler and a user's WarpPolicy, and brings that its further news. It lasts
/// as long as the chip, while the policy is made anew whenever the SM has been idle.
class WarpPolicyPart final : public SchedulingPolicy,
                             public CacheListener,
                             private WarpPolicy::View {
 public:
  /// `replan` is called when the policy has changed which warps are eligible, or has broken its
  /// contract, which it then says in `breach`.
  WarpPolicyPart(ClockDomain& domain, const LoadedPart& part, const GpuConfig& config,
                 PartSite::Where where, std::string& breach, std::function<void()> replan);

  void open();
  void note_next(uint32_t warp, const InstructionInfo& instruction);

  uint32_t pick(WarpMask ready, WarpMask held_up) override;
  void on_start(uint32_t warp, uint64_t block) override;
  void on_end(uint32_t warp) override;
  void on_long_wait(uint32_t warp, LongWait wait) override;

 private:
  void on_access(const CacheAccess& access, bool hit) override;
  void on_eviction(uint64_t line) override;
  [[nodiscard]] uint64_t cycle() const override { return domain_.now(); }
  [[nodiscard]] InstructionInfo next_instruction(uint32_t warp) const override {
    return next_.at(warp);
  }
  void take_note_of_call();

  const ClockDomain& domain_;
  PartSite site_;
  PartSite::Where where_;
  uint32_t schedulers_;
  uint32_t l1_lines_;
  std::string& breach_;
  std::function<void()> replan_;
  std::optional<CheckedPolicy> checked_;
  /// What that holds.
  WarpPolicy* policy_ = nullptr;
  WarpMask live_ = 0;
  std::array<InstructionInfo, kMaxWarpsPerScheduler> next_{};
};

}  // namespace warpsim
