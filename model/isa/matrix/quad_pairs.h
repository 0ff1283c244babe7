#pragma once

#include "isa/lanes.h"
#include "isa/matrix/product.h"

namespace warpsim {

/// mma.m8n8k4 on f16, which the H100 does in single precision without its tensor cores.
void multiply_by_quad_pairs(const MatrixProduct& shape, const Row* sources, Row* results);

}  // namespace warpsim
