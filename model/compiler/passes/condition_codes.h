#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Drops a test for zero where the instruction that made the value can set the predicate itself.
void use_condition_codes(Body& body, const UniformPool& uniforms);

}  // namespace warpsim
