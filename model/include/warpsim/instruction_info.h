#pragma once

#include <cstdint>

namespace warpsim {

/// What a policy or an observer is told of a lowered instruction.
struct InstructionInfo {
  enum class Kind : uint8_t {
    kArithmetic,
    kLoad,
    kStore,
    kAtomic,
    kTexture,
    /// Calls, returns and exits too.
    kBranch,
    kBarrier,
    kOther,
  };
  /// kGeneric if its addresses decide. Parameters count as constants.
  enum class Space : uint8_t { kNone, kGeneric, kGlobal, kShared, kLocal, kConstant };

  /// As `warpsim disasm` numbers it.
  uint32_t pc = 0;
  Kind kind{};
  /// Of a load, store or atomic.
  Space space{};
};

}  // namespace warpsim
