#pragma once

#include <cstdint>

// What one kernel may grow to. They bound the memory that lowering takes; docs/reference/limits.md
// lists them.
namespace warpsim {

struct LoweringLimit {
  uint64_t most;
  const char* what;
};

inline constexpr LoweringLimit kInstructionLimit{2'000'000, "machine instructions"};
inline constexpr LoweringLimit kLivenessLimit{100'000'000,
                                              "live values, summed over a function's instructions"};

/// Thrown by a pass. lower() adds which kernel it was.
struct OverLimit {
  LoweringLimit limit;
};

/// Counts what a pass makes, while it makes it.
class LimitedCount {
 public:
  explicit LimitedCount(LoweringLimit limit) : limit_(limit) {}

  void add(uint64_t count) {
    count_ += count;
    if (count_ > limit_.most) throw OverLimit{limit_};
  }

 private:
  LoweringLimit limit_;
  uint64_t count_ = 0;
};

}  // namespace warpsim
