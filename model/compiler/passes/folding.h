#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Makes instructions read what moves, negations and constant offsets started from, and turns
/// multiplies into shifts where it can. What that leaves unread is for remove_dead_code.
void fold_into_operands(Body& body, UniformPool& uniforms);

/// Makes one sum of literals that are added one after another, as unrolling leaves them, and lets a
/// global access add the last itself.
void fold_literal_sums(Body& body, UniformPool& uniforms);

/// Where a block computes a value only to move it into another register, computes it there.
void merge_local_copies(Body& body);

}  // namespace warpsim
