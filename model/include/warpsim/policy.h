#pragma once

#include <cstdint>
#include <functional>
#include <memory>

// A warp-scheduling policy of your own. The manual is reference/policies.md.
namespace warpsim {

/// Bit i stands for warp i of one scheduler. A warp's number is free again once it has ended.
using WarpMask = uint64_t;
constexpr WarpMask warp_bit(uint32_t warp) { return WarpMask{1} << warp; }

/// Later versions add fields at the end.
struct PolicySetup {
  /// The parameter sm.policy_argument.
  uint32_t argument = 0;
};

/// Chooses which of one scheduler's warps issues. Each scheduler makes a new one for each launch
/// in which its SM has work. No two policies of one GPU are ever called at once.
class [[gnu::visibility("default")]] SchedulingPolicy {
 public:
  enum class LongWait : uint8_t { kNone, kMemory, kBarrier };

  virtual ~SchedulingPolicy() = default;

  /// Returns one of `ready`, which is not empty, and that warp issues. `held_up` have their
  /// operands too, but lack their unit or are not eligible.
  virtual uint32_t pick(WarpMask ready, WarpMask held_up) = 0;

  /// Warps start oldest first, and not waiting. `block` is the index of theirs in the grid.
  virtual void on_start(uint32_t /*warp*/, uint64_t /*block*/) {}
  virtual void on_end(uint32_t /*warp*/) {}
  /// What the warp waits for has changed.
  virtual void on_long_wait(uint32_t /*warp*/, LongWait /*wait*/) {}

  [[nodiscard]] WarpMask eligible() const { return eligible_; }

 protected:
  /// Keeps all other warps from issuing. Unless every warp is at a barrier, one that is not must be
  /// among `warps` whenever a call returns.
  void set_eligible(WarpMask warps) { eligible_ = warps; }

 private:
  WarpMask eligible_ = ~WarpMask{0};
};

using PolicyFactory = std::function<std::unique_ptr<SchedulingPolicy>(const PolicySetup&)>;

}  // namespace warpsim

/// Makes a shared library's path a value for sm.scheduler. Write it once, outside any namespace,
/// for a class that is constructed from a PolicySetup.
#define WARPSIM_EXPORT_POLICY(Class)                                                          \
  extern "C" [[gnu::visibility("default")]] warpsim::SchedulingPolicy* warpsim_make_policy_1( \
      const warpsim::PolicySetup& setup) {                                                    \
    return new Class(setup);                                                                  \
  }
