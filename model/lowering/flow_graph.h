#pragma once

#include <cstdint>
#include <vector>

#include "lowering/body.h"

namespace warpsim {

/// The blocks that control can pass to. None for a block that ends the function.
std::vector<uint32_t> successors(const Body& body, uint32_t block);

/// Turns a branch to an exit or return into that instruction, so that its lanes leave at once and
/// hold up no join. Also drops code that nothing reaches.
void simplify_branches(Body& body);

/// Sets each branch's `rejoin` to its immediate post-dominator, and its `may_spin`.
void annotate_branches(Body& body);

}  // namespace warpsim
