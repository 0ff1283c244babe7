#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"

namespace warpsim {

/// Makes an fma of each add of a product, where ptxas does: neither names a rounding, they are in
/// one basic block, and nothing but such adds uses the product. That changes the result's bits.
void contract_products(Body& body, UniformPool& uniforms);

}  // namespace warpsim
