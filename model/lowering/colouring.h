#pragma once

#include <cstdint>
#include <vector>

#include "lowering/body.h"

namespace warpsim {

/// A colour is a physical register, if there are enough of them.
struct Colouring {
  /// By virtual register. Colours below `predicates` are predicate registers.
  std::vector<uint32_t> colour_of;
  uint32_t predicates = 0;
  uint32_t colours = 0;
};

/// Colours the interference graph, after merging the two sides of every copy that allows it.
/// Predicates that find none of the first `predicates` colours free take ordinary ones.
Colouring colour_registers(const Body& body, uint32_t predicates);

}  // namespace warpsim
