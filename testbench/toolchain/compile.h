#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/gpu_config.h"
#include "toolchain/invocation.h"

namespace warpsim {

/// What to compile for: the chip's own architecture, unless it is older than the compilers know.
uint32_t architecture_of(const GpuConfig& config);

bool is_source_file(const std::filesystem::path& path);

/// Builds a program from CUDA, C++ and C files. `executable` is in `scratch`, which is left with
/// scraps too. Throws InputError.
void compile(const std::vector<std::string>& sources, const CompileOptions& options,
             const std::filesystem::path& scratch, const std::filesystem::path& executable);

}  // namespace warpsim
