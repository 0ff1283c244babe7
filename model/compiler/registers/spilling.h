#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Moves the least used values to the frame until at most `limit` are live at once, of those that
/// `competes` marks. A value that is cheap to make again is made again. Registers from
/// `first_reload` on came from an earlier call, and stay. Returns whether it moved any.
bool spill_registers(Body& body, const std::vector<bool>& competes, uint32_t limit,
                     uint32_t first_reload, UniformPool& uniforms);

/// Where more than `limit` values are live, makes the cheap ones again at each use rather than keep
/// them, unless they are used in the deepest loops. PTX hoists many, as if registers were free.
void remake_cheap_values(Body& body, uint32_t limit, UniformPool& uniforms);

}  // namespace warpsim
