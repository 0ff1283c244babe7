#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Works out once, at the start of the function, what its wmma need that depends only on the lane
/// and on uniforms, as ptxas does. Literals in their addresses move to where an access can add
/// them. False if the function has no wmma.
bool share_fragment_addresses(Body& body, UniformPool& uniforms);

}  // namespace warpsim
