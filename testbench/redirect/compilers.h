#pragma once

#include <link.h>

#include "redirect/mapped_elf.h"

namespace warpsim {

/// NVRTC and nvJitLink make cubins, which hold their PTX only with -lineinfo. If the object is one
/// of them, every call that takes its options gets that one too.
void keep_ptx_in_cubins(const link_map& object, const MappedElf& file);

}  // namespace warpsim
