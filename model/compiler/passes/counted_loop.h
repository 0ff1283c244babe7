#pragma once

#include <optional>

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// A loop of one block that goes round again while a counter has not reached a bound.
struct CountedLoop {
  /// The value that a trip tests is `counter + addend + offset`, by the registers at its start.
  uint32_t counter = 0;
  std::optional<Operand> addend;
  uint32_t offset = 0;
  /// What each trip adds to the counter. Never 0.
  int32_t step = 0;
  Operand bound;
  /// Going round is certain while the value is on the near side of the bound, in this type.
  Type type = Type::kS32;
  /// It does not go round at the bound itself.
  bool strict = false;
  /// The comparison, whose sources are still intact at the block's end, and its slot with the
  /// value.
  Node test;
  size_t tested_slot = 0;
};

/// `block` must end in a guarded branch to itself.
std::optional<CountedLoop> analyse_loop(const BasicBlock& block, const UniformPool& uniforms);

}  // namespace warpsim
