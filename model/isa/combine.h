#pragma once

#include <cstdint>

#include "isa/operation.h"

namespace warpsim {

/// What an atomic stores, given the old value and its operands `b` and `c`. Also one step of a
/// warp reduction. Values are zero-extended from the operation's type.
uint64_t combine(const Operation& operation, uint64_t old, uint64_t b, uint64_t c);

/// Whether PTX has this Combine for this type.
bool can_combine(const Operation& operation);
/// The same for a bulk copy.
bool can_reduce_in_bulk(const Operation& operation);

}  // namespace warpsim
