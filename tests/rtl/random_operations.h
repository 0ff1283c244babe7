#pragma once

#include <map>
#include <random>
#include <vector>

#include "rtl/cosim/lock_step.h"

namespace warpsim::test {

/// Seeded warp instructions, of every operation that the decoder gives to the lane, with operands
/// that favour the hard cases.
class RandomOperations {
 public:
  explicit RandomOperations(uint64_t seed);

  /// Starts `check` on a new instruction for all threads, and returns its operation.
  Operation next(rtl::LockStep& check);

  /// By what they make the lane do, so that each of those is drawn as often as any other.
  [[nodiscard]] const std::map<rtl::Op, std::vector<Operation>>& operations() const {
    return operations_;
  }

 private:
  void add_with_each_modifier(Operation operation);
  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(random_() % limit); }
  uint32_t bit_pattern();
  uint32_t float_near(uint32_t exponent);
  void draw_floats(uint32_t thread);
  void draw_integers(uint32_t thread);

  std::mt19937_64 random_;
  std::map<rtl::Op, std::vector<Operation>> operations_;
  std::array<Row, kMaxSources> sources_{};
};

}  // namespace warpsim::test
