#pragma once

#include "cli/options/run_options.h"

namespace warpsim::cli {

/// Prints the kernels of the targets, or those that `options.kernel.kernel` names, as lowered for
/// the chip. The program is not run.
int print_disassembly(RunOptions options);

}  // namespace warpsim::cli
