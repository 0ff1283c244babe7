#pragma once

#include <cstdint>

namespace warpsim {

/// A number that is often divided by. A multiplication takes a fraction of a division's time.
class Divisor {
 public:
  /// `value` must not be 0.
  explicit constexpr Divisor(uint64_t value) : value_(value), reciprocal_(UINT64_MAX / value) {}

  [[nodiscard]] constexpr uint64_t value() const { return value_; }

  friend constexpr uint64_t operator/(uint64_t dividend, const Divisor& by) {
    // The reciprocal is rounded down. Adding one makes up for that, unless the dividend is huge.
    if (dividend >= by.reciprocal_) [[unlikely]]
      return dividend / by.value_;
    return static_cast<uint64_t>(static_cast<__uint128_t>(dividend + 1) * by.reciprocal_ >> 64);
  }
  friend constexpr uint64_t operator%(uint64_t dividend, const Divisor& by) {
    return dividend - dividend / by * by.value_;
  }

 private:
  uint64_t value_;
  uint64_t reciprocal_;
};

constexpr uint64_t divide_up(uint64_t value, const Divisor& divisor) {
  return (value + divisor.value() - 1) / divisor;
}

}  // namespace warpsim
