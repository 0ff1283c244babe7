#pragma once

#include "check/kernel/grid_state.h"

namespace warpsim {

/// Makes a finding of a fault that stopped the launch, or of a deadlock at barriers. A failed
/// assertion, a trap and a limit are the program's or the user's affair.
void report_ending(CheckedGrid& grid, const Outcome& outcome);

}  // namespace warpsim
