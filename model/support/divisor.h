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
    const uint64_t estimate = by.estimate(dividend);
    return estimate + (dividend - estimate * by.value_ >= by.value_ ? 1 : 0);
  }
  friend constexpr uint64_t operator%(uint64_t dividend, const Divisor& by) {
    const uint64_t rest = dividend - by.estimate(dividend) * by.value_;
    return rest >= by.value_ ? rest - by.value_ : rest;
  }

 private:
  /// The quotient, or one less.
  [[nodiscard]] constexpr uint64_t estimate(uint64_t dividend) const {
    return static_cast<uint64_t>(static_cast<__uint128_t>(dividend) * reciprocal_ >> 64);
  }

  uint64_t value_;
  uint64_t reciprocal_;
};

constexpr uint64_t divide_up(uint64_t value, const Divisor& divisor) {
  return (value + divisor.value() - 1) / divisor;
}

}  // namespace warpsim
