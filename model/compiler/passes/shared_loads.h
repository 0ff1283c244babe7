#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Makes one load of 8 or 16 bytes of those in a block that read neighbouring shared words, where
/// their address is certain to be aligned for that.
void merge_shared_loads(Body& body, const UniformPool& uniforms);

}  // namespace warpsim
