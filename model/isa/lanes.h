#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "support/units.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// On a function with loops over all lanes: the loader picks an AVX2 copy where the host has that.
// It picks before ThreadSanitizer has started, which crashes.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WARPSIM_VECTORISED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define WARPSIM_VECTORISED
#endif

namespace warpsim {

/// Bit i stands for lane i.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

/// One 32-bit register across a warp. A 64-bit value is two rows, and a predicate is 0 or 1.
struct alignas(64) Row : std::array<uint32_t, kWarpSize> {};

constexpr LaneMask lane_bit(uint32_t lane) { return LaneMask{1} << lane; }

/// lane_bit as a table, which lets loops over a mask use vector instructions.
inline constexpr Row kLaneBits = [] {
  Row bits{};
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

constexpr LaneMask first_lanes(uint32_t count) {
  return count >= kWarpSize ? kAllLanes : lane_bit(count) - 1;
}

template <class Mask>
constexpr uint32_t lowest(Mask mask) {
  return static_cast<uint32_t>(std::countr_zero(mask));
}

template <class Mask>
constexpr uint32_t count_of(Mask mask) {
  return static_cast<uint32_t>(std::popcount(mask));
}

/// The set bits of a mask as a range of their positions, lowest first.
template <class Mask>
class Bits {
 public:
  constexpr explicit Bits(Mask mask) : mask_(mask) {}
  [[nodiscard]] constexpr Bits begin() const { return *this; }
  [[nodiscard]] constexpr Bits end() const { return Bits(0); }
  constexpr uint32_t operator*() const { return lowest(mask_); }
  constexpr void operator++() { mask_ &= mask_ - 1; }
  constexpr bool operator==(const Bits&) const = default;

 private:
  Mask mask_;
};

/// As a loop over Bits(lanes), but one that the compiler can unroll for a whole warp.
template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  if (lanes == kAllLanes) {
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) visit(lane);
  } else {
    for (const uint32_t lane : Bits(lanes)) visit(lane);
  }
}

/// Asks `test(lane)` of every lane, active or not, so that the loop can use vector instructions.
template <class Test>
LaneMask lanes_where(Test test) {
  LaneMask mask = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane)
    mask |= kLaneBits[lane] & -static_cast<uint32_t>(test(lane));
  return mask;
}

inline LaneMask nonzero_lanes(const Row& row) {
#ifdef __SSE2__
  // Every guard comes here. Saturation keeps a word nonzero while it is packed into a byte.
  const auto zeros_of = [](const __m128i* words) {
    const __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(words[0], words[1]), _mm_packs_epi32(words[2], words[3]));
    return static_cast<LaneMask>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())));
  };
  const auto* words = reinterpret_cast<const __m128i*>(row.data());
  return ~(zeros_of(words) | zeros_of(words + 4) << 16);
#else
  return lanes_where([&row](uint32_t lane) { return row[lane] != 0; });
#endif
}

constexpr uint32_t low_word(uint64_t value) { return static_cast<uint32_t>(value); }
constexpr uint32_t high_word(uint64_t value) { return static_cast<uint32_t>(value >> 32); }
constexpr uint64_t join_words(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

}  // namespace warpsim
