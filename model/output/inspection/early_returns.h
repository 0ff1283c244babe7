#pragma once

#include "isa/program.h"
#include "report/analysis/source_lines.h"

namespace warpsim {

/// Whether the kernel's source has a statement and then a bare return, as in `out[i] = 0; return;`.
/// nvcc merges such a store with the kernel's last, and keeps no sign of that in the PTX. It is
/// also true if the source cannot be read.
bool may_store_and_return(const Program& program, SourceLines& sources);

}  // namespace warpsim
