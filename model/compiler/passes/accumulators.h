#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Puts a kCheckAwaited before each node that, on some path, reads the result of a wgmma before its
/// wait. Only the run can tell whether that path is taken.
void check_early_reads(Body& body, UniformPool& uniforms);

}  // namespace warpsim
