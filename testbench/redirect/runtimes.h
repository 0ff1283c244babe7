#pragma once

#include <link.h>

#include "redirect/mapped_elf.h"

namespace warpsim {

/// No search path replaces NVIDIA's runtime where it is linked into a program or library, as nvcc
/// does by default, or one of its libraries that is loaded by its full path. Their functions keep
/// their names, so each is made to jump to ours instead. A runtime that is missed is refused at its
/// first use: see cuGetExportTable.
void redirect_runtime(const link_map& object, const MappedElf& file);

}  // namespace warpsim
