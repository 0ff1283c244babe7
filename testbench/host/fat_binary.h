#pragma once

#include <string>
#include <vector>

namespace warpsim {

/// Whether it is plain PTX text, as clang's route embeds it, and no fat binary at all.
bool holds_bare_ptx(const void* wrapper);

/// The PTX in what a program passes to __cudaRegisterFatBinary: a text for each file that was
/// linked into it. Throws InputError if it is damaged, or holds only machine code.
std::vector<std::string> extract_ptx(const void* wrapper);

}  // namespace warpsim
