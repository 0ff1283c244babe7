#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Puts a copy that does 4 trips at a time, or else 2, in front of each counted loop of one block,
/// if that copy has at most `limit` nodes. The loop itself does the trips that are left over.
void unroll_loops(Body& body, uint32_t limit, UniformPool& uniforms);

}  // namespace warpsim
