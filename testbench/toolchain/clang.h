#pragma once

#include "toolchain/invocation.h"

namespace warpsim {

/// compile(), with that clang++ and warpsim's headers.
void compile_with_clang(const std::filesystem::path& clang, const Arguments& sources,
                        const CompileOptions& options, const std::filesystem::path& scratch,
                        const std::filesystem::path& executable);

}  // namespace warpsim
