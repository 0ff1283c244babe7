#pragma once

#include "check/kernel/locator.h"

namespace warpsim {

// How undefined values pass between memory and registers, and where they become findings.

/// Reports each of the lanes in which the register is undefined, and then takes it as defined.
/// `use` is what a message calls that.
void require_defined(CheckedGrid& grid, const WarpStep& step, Operand operand, LaneMask lanes,
                     const char* use);
void report_undefined(CheckedGrid& grid, const WarpStep& step, uint32_t lane,
                      const TaintOrigin& origin, const char* use);

/// Whether an access only copies or compares its word, and so may carry padding along.
bool is_copied_whole(const Operation& operation);

// Each of these is for before the access is made. The first two also serve ldmatrix and stmatrix.
void follow_load(CheckedGrid& grid, const WarpStep& step, const Located& located);
void follow_store(CheckedGrid& grid, const WarpStep& step, const Located& located);
void follow_atomic(CheckedGrid& grid, const WarpStep& step, const Located& located);
void follow_printf(CheckedGrid& grid, const WarpStep& step);

/// Of the undefined value at a byte of a lane's access.
TaintOrigin origin_at(CheckedGrid& grid, const WarpStep& step, const Located& located,
                      uint32_t lane, uint32_t byte);

}  // namespace warpsim
