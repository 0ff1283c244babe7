#pragma once

#include <cstdint>

#include "cache_access.h"
#include "instruction_info.h"
#include "part.h"
#include "policy.h"

namespace warpsim {

/// A SchedulingPolicy that is a part, and sees more: the cycle, each warp's next instruction, and
/// what its SM's L1 does. The manual is reference/policies.md.
class [[gnu::visibility("default")]] WarpPolicy : public SchedulingPolicy {
 public:
  /// Its scheduler as of the present call. It outlives the policy.
  class View {
   public:
    [[nodiscard]] virtual uint64_t cycle() const = 0;
    /// As of the warp's last on_next_instruction.
    [[nodiscard]] virtual InstructionInfo next_instruction(uint32_t warp) const = 0;

   protected:
    virtual ~View() = default;
  };

  struct Setup {
    Part& part;
    const View& view;
    uint32_t sm = 0;
    /// Which of how many in the SM it serves. They share the L1.
    uint32_t scheduler = 0;
    uint32_t schedulers = 0;
    /// 0 if there is no L1.
    uint32_t l1_lines = 0;
  };

  /// For an access that is not a load by one of this scheduler's warps.
  static constexpr uint32_t kOtherWarp = ~uint32_t{0};

  /// The warp has come to an instruction, or has learnt when that can issue. This is called at
  /// least once before the warp is next ready.
  virtual void on_next_instruction(uint32_t /*warp*/) {}

  /// L1 has looked up a line. Stores and atomics that pass through it are not told.
  virtual void on_cache_access(uint32_t /*warp*/, const CacheAccess& /*access*/, bool /*hit*/) {}
  /// L1 has replaced a line, which is numbered as in CacheAccess.
  virtual void on_eviction(uint64_t /*line*/) {}
};

}  // namespace warpsim
