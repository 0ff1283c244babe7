#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace warpsim {

using std::size_t;

/// A count of shader ("hot") clocks.
using Cycle = uint64_t;
inline constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kWordBytes = 4;
/// The smallest and largest transfers of the memory system.
inline constexpr uint32_t kSectorBytes = 32;
inline constexpr uint32_t kLineBytes = 128;
/// A scheduler keeps its warps in 64-bit masks.
inline constexpr uint32_t kMaxWarpsPerScheduler = 64;

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

/// 0 if there is no whole.
constexpr double share_of(auto part, auto whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace warpsim
