#pragma once

#include "toolchain/invocation.h"

namespace warpsim {

/// compile(), with that nvcc.
void compile_with_nvcc(const std::filesystem::path& nvcc, const Arguments& sources,
                       const CompileOptions& options, const std::filesystem::path& scratch,
                       const std::filesystem::path& executable);

}  // namespace warpsim
