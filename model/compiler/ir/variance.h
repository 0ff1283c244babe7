#pragma once

#include <vector>

#include "compiler/ir/body.h"

namespace warpsim {

/// By register: whether the threads of a warp may hold different values in it. It follows data
/// only, so it is the compiler's guess, and no result may depend on it.
std::vector<bool> varying_registers(const Body& body);

}  // namespace warpsim
