#pragma once

#include <link.h>

#include "redirect/mapped_elf.h"

namespace warpsim {

/// If the object is a library of NVIDIA's that warpsim lacks, each of its calls is made to end the
/// program with the call's name.
void refuse_library_calls(const link_map& object, const MappedElf& file);

}  // namespace warpsim
