#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Makes one instruction of two adds, of two steps of logic, or of a comparison and the logic that
/// takes its result. What that leaves unread is for remove_dead_code.
void fuse_operations(Body& body, UniformPool& uniforms);

}  // namespace warpsim
