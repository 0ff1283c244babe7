#pragma once

#include <concepts>

namespace warpsim {

/// `condition ? a : b` for a condition that the host cannot predict. A wrong guess costs it as much
/// as a hundred instructions, and compilers turn `?:` into a branch when they please.
template <std::unsigned_integral T>
constexpr T either(bool condition, T a, T b) {
  return static_cast<T>(b ^ ((a ^ b) & -static_cast<T>(condition)));
}

}  // namespace warpsim
